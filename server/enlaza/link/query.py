"""What the linker is asked."""

from collections.abc import Mapping
from dataclasses import dataclass

from enlaza.document import EntityType, Language
from enlaza.link.coreference import Chain


@dataclass(frozen=True, slots=True)
class Query:
    """One entity to find."""

    names: Mapping[str, float]
    """Each name to look up, with how far it can be trusted, from 0 to 1. The best comes first."""
    type: EntityType | None
    lang: Language
    """The language that the names are in."""


def native_query(chain: Chain, lang: Language) -> Query:
    return Query(dict.fromkeys(chain.names, 1.0), chain.type, lang)
