"""How much of two names' words is shared, whatever their order and the form of a country."""

from collections.abc import Set
from typing import NamedTuple

from rapidfuzz.fuzz import ratio
from rapidfuzz.process import extractOne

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
    explained, best = ours | story, Overlap(1, 1)
    for at, other in enumerate(profile.names_like(name)[:_NAMES_COMPARED]):
        theirs = countries.gist(other.words)
        unexplained = _missing(ours, theirs | around)
        if not at or unexplained < sum(best):
            option = Overlap(unexplained, _missing(theirs, explained))
            best = min(best, option, key=sum) if at else option
    return best


def _missing(words: Set[str], others: Set[str]) -> float:
    """A word that is only spelt differently counts in part."""
    lost = 0.0
    for word in words - others:
        nearest = extractOne(word, others, scorer=ratio, score_cutoff=_SAME_WORD)
        lost += 1 - nearest[1] / 100 if nearest else 1
    return round(lost / len(words), 6) if lost else 0
