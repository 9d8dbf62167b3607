"""The evidence for a candidate (Monahan et al. 2011, section 4.2).

A feature's name is what explanations show. None depends on the size or scale of the KB.
"""

import math
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from enlaza.document import PLACES, EntityType
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.names import LANGUAGE_BITS, Source, listed_names
from enlaza.link.candidates import Found
from enlaza.link.query import Query
from enlaza.text.keys import name_words


@dataclass(frozen=True, slots=True)
class Evidence:
    kb: KnowledgeBase
    query: Query
    found: Found
    rivals: Sequence[Found]
    """All the query's candidates, this one among them."""
    context: Set[int]
    """The rows of the likeliest candidates of the document's names."""


def prior(e: Evidence) -> float:
    """Its share of the name's anchors or, in a KB without them, of its rivals' popularity."""
    if total := sum(rival.match.anchors for rival in e.rivals):
        return e.found.match.anchors / total
    total = sum(rival.facts.popularity for rival in e.rivals)
    return e.found.facts.popularity / total if total else 1 / len(e.rivals)


def log_prior(e: Evidence) -> float:
    return math.log(prior(e) + 0.01)


def popularity(e: Evidence) -> float:
    """1 for rank 100,000, and 1 more for each tenfold step up, from 0 to 3.5.

    A rank stays the same when a KB is trimmed or grown, and all of a small KB counts as well known.
    """
    return min(max(6 - math.log10(e.found.facts.rank), 0), 3.5)


def _from(e: Evidence, *sources: Source) -> bool:
    """Whether the best source of the matched name is one of these."""
    bits = e.found.match.sources
    return bits & -bits in sources


def label(e: Evidence) -> float:
    return _from(e, Source.LABEL)


def alias(e: Evidence) -> float:
    return _from(e, Source.ALIAS, Source.ANCHOR)


def redirect(e: Evidence) -> float:
    return _from(e, Source.REDIRECT, Source.DISAMBIGUATION)


def surname(e: Evidence) -> float:
    return _from(e, Source.SURNAME)


def acronym(e: Evidence) -> float:
    letters = e.found.name.replace(".", "")
    return bool(e.found.match.sources & Source.ACRONYM) and letters.isupper()


def shortened(e: Evidence) -> float:
    return e.found.shortened


def shorter_name(e: Evidence) -> float:
    """Whether only a later, more ambiguous name of the query found it."""
    return e.found.name_rank > 0


def name_trust(e: Evidence) -> float:
    return math.log(e.query.names[e.found.name] + 0.001)


def same_spelling(e: Evidence) -> float:
    """Whether the name matched before folding too: "Peña" is not "pena"."""
    return any(name == e.found.name for name, _, _ in listed_names(e.found.entity))


def same_language(e: Evidence) -> float:
    return bool(e.found.match.languages & LANGUAGE_BITS[e.query.lang])


def several_words(e: Evidence) -> float:
    return len(name_words(e.found.name)) > 1


def type_agreement(e: Evidence) -> float:
    ours, theirs = e.query.type, e.found.facts.type
    return 1 if ours and ours == theirs else 0.7 * (ours in PLACES and theirs in PLACES)


def type_conflict(e: Evidence) -> float:
    return bool(e.query.type and e.found.facts.type) and not type_agreement(e)


def person_conflict(e: Evidence) -> float:
    """Recognisers confuse organisations with places far more often than either with people."""
    return type_conflict(e) and EntityType.PER in (e.query.type, e.found.facts.type)


def lone_personal_name(e: Evidence) -> float:
    """A person called by one name alone is seldom the KB's person of that name."""
    return e.query.type is EntityType.PER and not several_words(e)


def coherence(e: Evidence) -> float:
    """How many of the document's other likely entities it shares a link with."""
    rivals = {rival.match.row for rival in e.rivals}
    linked = e.context & set(e.kb.neighbours(e.found.match.row).tolist())
    return math.log1p(len(linked - rivals))


FEATURES: tuple[Callable[[Evidence], float], ...] = (
    prior,
    log_prior,
    popularity,
    label,
    alias,
    redirect,
    surname,
    acronym,
    shortened,
    shorter_name,
    name_trust,
    same_spelling,
    same_language,
    several_words,
    type_agreement,
    type_conflict,
    person_conflict,
    lone_personal_name,
    coherence,
)
FEATURE_NAMES = [feature.__name__ for feature in FEATURES]


def describe(
    kb: KnowledgeBase, query: Query, candidates: Sequence[Found], context: Set[int]
) -> NDArray[np.float64]:
    """The candidates' features, a row for each."""
    evidence = [Evidence(kb, query, found, candidates, context) for found in candidates]
    values = [[feature(e) for feature in FEATURES] for e in evidence]
    return np.array(values, dtype=np.float64).reshape(len(candidates), len(FEATURES))
