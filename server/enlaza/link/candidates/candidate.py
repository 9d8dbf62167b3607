"""A candidate, and the first pass's cost for how loosely it matches the name."""

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from enlaza.document import PLACES, EntityType
from enlaza.kb.entity import Entity
from enlaza.kb.index import Match
from enlaza.kb.names import Source
from enlaza.link.profiles import Profile
from enlaza.link.query import Name, Origin, Query


class Fuzziness(IntEnum):
    EXACT = 0
    VARIANT = 1
    COMPLETED = 2
    ALL_WORDS = 3
    MISSPELT = 4
    MOST_WORDS = 5
    WELL_KNOWN = 6
    """Only the list of well-known entities has the name."""


# The first pass, which only shortlists and supplies context. Its costs are in nats.
_FUZZINESS_COSTS = (0, 1, 1.2, 3.5, 3, 6, 0.5)
_SOURCE_COSTS: dict[int, float] = {
    Source.LABEL: 0,
    Source.ALIAS: 0.3,
    Source.REDIRECT: 0.8,
    Source.ANCHOR: 0.3,
    Source.DISAMBIGUATION: 1.5,
    Source.SHORTENED: 0.5,
    Source.SURNAME: 1.5,
    Source.ACRONYM: 2.5,
}


class Standing(NamedTuple):
    """A candidate's place among the well-known entities that bear the name."""

    row: Entity | None = None
    share: float = 0
    """Of the weight of all of them, by fame, country and category."""
    fit: float = 0
    sureness: float = 0
    """That the candidate is the row's entity."""


@dataclass(slots=True)
class Candidate:
    """A candidate, and the best way in which it was found."""

    profile: Profile
    name: Name
    fuzziness: Fuzziness
    match: Match
    link_probability: float
    """Its share of the anchors or, without them, of the popularity of all that its search found."""
    cost: float
    ways: int = 1
    first_pass: float = 0
    """Its log-odds on the name, the type and the prior alone."""
    standing: Standing = Standing()  # noqa: RUF009 (it is a tuple)
    is_clear: bool = False
    """Whether it is well known, and fits the name, the category and the country."""
    listed_claim: float = 0
    """How strongly all well-known entities together claim the name, from 0 to 1."""

    @property
    def source(self) -> int:
        """The best of the sources that list the name, or 0 after a search by words."""
        return self.match.sources & -self.match.sources


def search_cost(query: Query, name: Name, fuzziness: Fuzziness) -> float:
    return _FUZZINESS_COSTS[fuzziness] + _name_cost(name, query)


def source_cost(match: Match) -> float:
    return _SOURCE_COSTS.get(match.sources & -match.sources, 0)


def type_cost(ours: EntityType | None, theirs: str | None) -> float:
    """Recognisers confuse organisations with places far more often than either with people."""
    if not ours or not theirs or ours == theirs:
        return 0 if ours == theirs else 0.7
    if ours in PLACES and theirs in PLACES:
        return 0.4
    if ours is EntityType.ORG and theirs == "OTHER":  # KBs type governments and media so.
        return 0.9
    return 3 if EntityType.PER in (ours, theirs) else 1.8


def _name_cost(name: Name, query: Query) -> float:
    if name.origin is Origin.TEXT:
        return 0 if name in query.best_names() else 2.5
    return 0 if name.origin is Origin.ATTESTED else min(-0.7 * math.log(name.trust + 1e-9), 6)
