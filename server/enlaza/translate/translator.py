"""What the translated path asks of a translator."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from enlaza.inference.shipped import ModelInfo
from enlaza.link.profiles import Profiles
from enlaza.link.query import Name, Query
from enlaza.steps import Steps


@dataclass(frozen=True, slots=True)
class English:
    names: tuple[Name, ...]
    """The best comes first. None at all means that the translation failed, or lost the mention."""
    sentence: str = ""


class Translator(Protocol):
    info: ModelInfo
    names_a_step: int

    def translate(
        self, queries: Sequence[Query], text: str, profiles: Profiles
    ) -> Steps[list[English]]:
        """Translate queries from the document with this text, for linking to this KB."""
