"""How much of two names' words is shared, whatever their order and the form of a country."""

from collections.abc import Set
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from enlaza.link.background.countries import Countries
from enlaza.link.profiles import Profile
from enlaza.link.query import Query
from enlaza.names.similarity import Folded

_NAMES_COMPARED = 8
_SAME_WORD = 75


class Overlap(NamedTuple):
    unexplained: float = 0
    """The share of the name's words that the candidate lacks."""
    added: float = 0
    """The share of the candidate's words that the name and its story lack."""


def overlap(name: Folded, query: Query, profile: Profile, countries: Countries) -> Overlap:
    """With whichever of the candidate's names leaves the least on either side."""
    ours = countries.gist(name.words)
    around = {*countries.gist(Folded.of(profile.qualifier).words), *profile.countries}
    story = {*query.countries, *query.near_countries}
    options = (
        Overlap(_missing(ours, theirs | around), _missing(theirs, ours | story))
        for other in profile.names_like(name)[:_NAMES_COMPARED]
        for theirs in [countries.gist(other.words)]
    )
    return min(options, key=sum, default=Overlap(1, 1))


def _missing(words: Set[str], others: Set[str]) -> float:
    """A word that is only spelt differently counts in part."""
    lost = (min((_gap(word, other) for other in others), default=1) for word in words - others)
    return round(sum(lost) / (len(words) or 1), 6)


@lru_cache(100_000)
def _gap(word: str, other: str) -> float:
    alike = ratio(word, other, score_cutoff=_SAME_WORD)
    return 1 - alike / 100
