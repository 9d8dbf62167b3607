"""Features that say that the name is someone or something else's."""

import math

import numpy as np
from rapidfuzz.fuzz import ratio

from enlaza.categories import CATEGORIES, Category, are_akin
from enlaza.document import EntityType, Language
from enlaza.link.features.evidence import Evidence
from enlaza.link.features.registry import UNKNOWN, feature, monotone
from enlaza.names.frequency import zipf_frequency
from enlaza.names.variants import other_forms

_SAME_FIELD = np.array(
    [[are_akin(one, other) for other in CATEGORIES] for one in CATEGORIES], float
)


@feature
def name_unexplained(e: Evidence) -> float:
    """The share of the name that the candidate's names and countries lack: "Dam" in "Mosul Dam"."""
    return e.overlap.unexplained


@feature
def candidate_unexplained(e: Evidence) -> float:
    """The share of the candidate's nearest name that neither the name nor the story has."""
    return e.overlap.added


@feature
def other_given_name(e: Evidence) -> float:
    """For two full names of people, how unlike the first words are."""
    ours, theirs = e.name.words, e.closest.words
    if e.query.type is not EntityType.PER or e.name.is_han or min(len(ours), len(theirs)) < 2:
        return UNKNOWN
    is_same = theirs[0] in ours or any(one in theirs for one in (ours[0], *other_forms(ours[0])))
    return 0 if is_same else 1 - ratio(ours[0], theirs[0]) / 100


@feature
def claimed_by_others(e: Evidence) -> float:
    """How strongly other well-known entities claim the name, whether or not the KB has them."""
    return max(e.candidate.listed_claim - e.candidate.standing.share * e.candidate.standing.fit, 0)


@monotone
def category_agreement(e: Evidence) -> float:
    """The probability that the tagger and the KB mean the same category."""
    ours = e.query.categories
    return UNKNOWN if ours is None else float(ours @ e.profile.categories[:-1])


@feature
def category_certainty(e: Evidence) -> float:
    """How sure both sides are of their categories. A disagreement says little otherwise."""
    return e.profile.category_certainty * e.category_certainty


@feature
def described_otherwise(e: Evidence) -> float:
    """If a noun beside the name says what it is, how surely that is not the candidate's field."""
    ours = e.query.categories
    if ours is None or not e.query.is_described:
        return UNKNOWN
    return e.profile.category_certainty * (
        1 - float(ours @ _SAME_FIELD @ e.profile.categories[:-1])
    )


@feature
def private_person(e: Evidence) -> float:
    return e.query.category_probability(Category.PRIVATE)


@feature
def concept(e: Evidence) -> float:
    """The probability that the candidate is a concept, a work or an event."""
    return float(e.profile.categories[-1])


@monotone
def name_country(e: Evidence) -> float:
    """1 if the name has the candidate's country in it, and -1 if it has only another."""
    if not e.name_countries or not e.profile.countries:
        return 0
    return -1 if e.name_countries.isdisjoint(e.profile.countries) else 1


@feature
def common_given_name(e: Evidence) -> float:
    """With the next, a sign of how many people bear such a name."""
    is_full = e.query.type is EntityType.PER and not e.name.is_han and len(e.zipf) > 1
    return e.zipf[0] if is_full else UNKNOWN


@feature
def common_surname(e: Evidence) -> float:
    words = e.name.words
    return UNKNOWN if e.name.is_han or not words else zipf_frequency(words[-1], Language.EN)


@feature
def prose(e: Evidence) -> float:
    """How much ordinary text is around the name. A list says little about who is meant."""
    return math.log1p(e.words_around)
