"""The evidence for a candidate (Monahan et al. 2011, section 4.2; Mendes et al. 2017, 2.3).

A feature's name is what explanations show, and what `--without` takes. None depends on the size
or scale of the KB.
"""

import math
from collections.abc import Callable, Collection, Sequence

import numpy as np
from rapidfuzz.distance import Prefix
from rapidfuzz.fuzz import ratio

from enlaza.document import PLACES, EntityType, Language
from enlaza.inference.numeric import Array
from enlaza.kb.names import LANGUAGE_BITS, LISTED, Source
from enlaza.link.candidates.candidate import Fuzziness, type_cost
from enlaza.link.candidates.completion import completion
from enlaza.link.features.evidence import Evidence
from enlaza.link.query import Origin
from enlaza.names.frequency import zipf_frequency
from enlaza.names.keys import name_key
from enlaza.names.script import has_han
from enlaza.names.similarity import bigrams
from enlaza.names.similarity import dice as dice_of
from enlaza.names.sounds import pinyin as romanised
from enlaza.names.sounds import sound
from enlaza.text.terms import Terms, truncated

Feature = Callable[[Evidence], float]

UNKNOWN = -1.0
FEATURES: list[Feature] = []
MONOTONE: set[str] = set()
"""The features whose higher values can never count against a candidate."""


def feature(function: Feature) -> Feature:
    FEATURES.append(function)
    return function


def monotone(function: Feature) -> Feature:
    MONOTONE.add(function.__name__)
    return feature(function)


# The prior


@monotone
def link_probability(e: Evidence) -> float:
    return e.candidate.link_probability


@monotone
def first_pass(e: Evidence) -> float:
    return e.candidate.first_pass


@feature
def popularity(e: Evidence) -> float:
    """1 for rank 100,000, and 1 more for each tenfold step up.

    A rank stays the same when a KB is trimmed or grown.
    """
    return min(max(6 - math.log10(e.profile.rank), 0), 4) if e.profile.rank else UNKNOWN


@feature
def rivals(e: Evidence) -> float:
    """How many candidates fit the name about as well, or better."""
    return sum(rival.cost < e.candidate.cost + 1 for rival in e.rivals) - 1


# How the candidate was found


@monotone
def label(e: Evidence) -> float:
    """Whether the name is its label, or all of that before a comma: "Washington, D.C."."""
    start = e.profile.entity.label.partition(",")[0]
    return (
        e.candidate.source == Source.LABEL or start.casefold() == e.candidate.name.text.casefold()
    )


@monotone
def listed(e: Evidence) -> float:
    """Whether the KB has the query's best name for it, give or take a legal form."""
    exact = e.candidate.fuzziness is Fuzziness.EXACT and not shorter_name(e)
    but_for_legal_form = e.candidate.source == Source.SHORTENED and e.dice == 1
    return exact and (bool(e.candidate.source & LISTED) or but_for_legal_form)


@feature
def redirect(e: Evidence) -> float:
    return e.candidate.source in (Source.REDIRECT, Source.DISAMBIGUATION)


@feature
def surname(e: Evidence) -> float:
    return e.candidate.source == Source.SURNAME


@feature
def fuzziness(e: Evidence) -> float:
    return e.candidate.fuzziness


@monotone
def fit(e: Evidence) -> float:
    """How well name and type fit, by the first pass's costs."""
    return -e.candidate.cost


@monotone
def source_count(e: Evidence) -> float:
    return e.candidate.ways + max((e.candidate.match.sources & LISTED).bit_count() - 1, 0)


@feature
def shorter_name(e: Evidence) -> float:
    """Whether only a later, more ambiguous name of the chain found it."""
    return e.candidate.name.origin is Origin.TEXT and e.candidate.name not in e.query.best_names()


@feature
def other_language(e: Evidence) -> float:
    languages = e.candidate.match.languages
    return bool(languages) and not languages & LANGUAGE_BITS[e.query.lang]


# The two names


@monotone
def dice(e: Evidence) -> float:
    return e.dice


@monotone
def label_dice(e: Evidence) -> float:
    """The Dice coefficient of the name and the candidate's label alone."""
    theirs = e.profile.label(e.query.lang) or e.profile.label(Language.EN)
    return dice_of(bigrams(e.name.key), bigrams(theirs.key)) if theirs else 0


@monotone
def acronym_similarity(e: Evidence) -> float:
    return (
        bool(e.candidate.match.sources & Source.ACRONYM)
        and e.candidate.fuzziness is Fuzziness.EXACT
    )


@monotone
def same_stem(e: Evidence) -> float:
    return e.name.bare_key == e.closest.bare_key


@monotone
def sound_similarity(e: Evidence) -> float:
    if not e.name.is_han:
        return sound(e.name.key) == sound(e.closest.key)
    ours = romanised(e.name.key)
    return max((ratio(ours, theirs) for theirs in e.profile.readings), default=0) / 100


@monotone
def same_spelling(e: Evidence) -> float:
    """Whether the name matched before folding too: "Peña" is not "pena"."""
    return e.candidate.name.text in e.profile.spellings


@monotone
def words_found(e: Evidence) -> float:
    """The share of the name's words that the candidate's has, with rare ones counting more."""
    if e.dice == 1:
        return 1
    weights = [max(7 - zipf, 0.1) for zipf in e.zipf]
    pairs = zip(e.name.words, weights, strict=True)
    return sum(weight for word, weight in pairs if word in e.closest.words) / (sum(weights) or 1)


@feature
def words_added(e: Evidence) -> float:
    return len({*e.closest.words} - {*e.name.words})


@monotone
def completed_by_document(e: Evidence) -> float:
    return completion(e.name, e.profile, e.passage.terms, e.query.lang)


@monotone
def like_given_name(e: Evidence) -> float:
    """For people with one surname, how alike the rest starts: "Bernie" and "Bernard"."""
    if min(len(e.name.words), len(e.closest.words)) < 2 or not same_end(e):
        return 0
    return min(Prefix.similarity(e.name.words[0], e.closest.words[0]), 4)


@feature
def same_start(e: Evidence) -> float:
    return e.name.words[:1] == e.closest.words[:1]


@feature
def same_end(e: Evidence) -> float:
    return e.name.words[-1:] == e.closest.words[-1:]


# The mention alone


@feature
def name_length(e: Evidence) -> float:
    """In letters. A Han character says about as much as three."""
    return len(e.name.key) * (3 if e.name.is_han else 1)


@feature
def word_count(e: Evidence) -> float:
    return len(e.name.words) * (0.4 if e.name.is_han else 1)


@feature
def common_name(e: Evidence) -> float:
    """How common its rarest word is."""
    return UNKNOWN if e.name.is_han else min(e.zipf, default=UNKNOWN)


@feature
def capitals(e: Evidence) -> float:
    return (e.query.original or e.query).names[0].text.isupper()


# Types


@feature
def person(e: Evidence) -> float:
    return e.query.type is EntityType.PER


@feature
def organization(e: Evidence) -> float:
    return e.query.type is EntityType.ORG


@monotone
def type_agreement(e: Evidence) -> float:
    return -type_cost(e.query.type, e.profile.entity.type)


@feature
def place_candidate(e: Evidence) -> float:
    return e.profile.entity.type in PLACES


@feature
def concept_candidate(e: Evidence) -> float:
    """If it is no person, body or place, how common its name is: "Second", "house music"."""
    english = e.profile.entity.type in (None, "OTHER") and e.profile.label(Language.EN)
    return min((zipf_frequency(w, Language.EN) for w in english.words), default=0) if english else 0


# Context


@monotone
def link_similarity(e: Evidence) -> float:
    return e.graph.link_similarity


@monotone
def link_combo(e: Evidence) -> float:
    return (e.graph.link_similarity + e.candidate.link_probability) / 2


@monotone
def cooccurrence(e: Evidence) -> float:
    return e.graph.cooccurrence


@monotone
def coherence(e: Evidence) -> float:
    return e.graph.coherence


@feature
def context_size(e: Evidence) -> float:
    return e.graph.context


@feature
def known_links(e: Evidence) -> float:
    """Sharing no link counts for little against an entity that has few."""
    return math.log1p(min(e.profile.neighbours[1], 200))


@monotone
def larger_entity_span(e: Evidence) -> float:
    """Whether it goes with the name next to it, by its title or a link: "Springfield, Illinois"."""
    known = name_key(e.profile.qualifier) if e.passage.beside else ""
    titled = any(len(other.key) > 2 and other.key in known for other in e.passage.beside)
    return titled or e.graph.linked_beside


@monotone
def other_names(e: Evidence) -> float:
    """Whether the document calls it by another name too."""
    keys = {name.key for name in e.profile.names_like(e.name)} - {
        e.name.key,
        name_key(e.candidate.name.text),
    }
    return max(not keys.isdisjoint(e.passage.name_keys), e.graph.first_elsewhere)


def _similarity(e: Evidence, theirs: Terms) -> float:
    own = {truncated(word) for word in (*e.name.words, *e.closest.words)}
    shared = [w for term, w in theirs.items() if term not in own and term in e.passage.terms]
    return sum(weight**2 for weight in shared) if theirs else UNKNOWN


@feature
def search_similarity(e: Evidence) -> float:
    """How much of its text or description the document repeats."""
    return _similarity(e, e.profile.terms)


@feature
def qualifier_similarity(e: Evidence) -> float:
    return _similarity(e, e.profile.qualifier_terms)


# Translations


@feature
def translation_trust(e: Evidence) -> float:
    name = e.candidate.name
    return 1 if not e.query.original else math.log(name.trust + 1e-9)


@monotone
def translation_lead(e: Evidence) -> float:
    best = max(name.trust for name in e.query.names)
    return math.log((e.candidate.name.trust + 1e-9) / (best + 1e-9))


@monotone
def attested(e: Evidence) -> float:
    return e.candidate.name.origin is Origin.ATTESTED


@feature
def pinyin(e: Evidence) -> float:
    return e.candidate.name.origin is Origin.PINYIN


@feature
def original_similarity(e: Evidence) -> float:
    """If the KB names it in the document's language too, how like the untranslated name that is."""
    original = e.query.original
    theirs = e.profile.label(original.lang) if original else None
    if not original or not theirs:
        return UNKNOWN
    ours = name_key(original.names[0].text)
    if not has_han(ours):
        return dice_of(bigrams(ours), bigrams(theirs.key))
    return len({*map(sound, ours)} & {*map(sound, theirs.key)}) / len({*map(sound, ours)})


# These also get a `_lead` feature: the gap between the candidate and its best rival.
_COMPARED = [
    first_pass,
    fit,
    popularity,
    cooccurrence,
    link_similarity,
    larger_entity_span,
    completed_by_document,
    original_similarity,
]
_LEADS = [FEATURES.index(function) for function in _COMPARED]
_OWN_NAMES = [function.__name__ for function in FEATURES]
FEATURE_NAMES = [*_OWN_NAMES, *(f"{function.__name__}_lead" for function in _COMPARED)]
MONOTONE.update(FEATURE_NAMES[len(FEATURES) :])


def describe(evidence: Sequence[Evidence], without: Collection[str] = ()) -> Array:
    """The features of one query's candidates, a row for each."""
    values = np.array([[f(e) for f in FEATURES] for e in evidence], dtype=np.float64)
    values = values.reshape(len(evidence), len(FEATURES))
    values[:, [name in without for name in _OWN_NAMES]] = 0
    compared = values[:, _LEADS]
    if len(evidence) < 2:
        return np.hstack([values, np.full_like(compared, 10)])
    second, best = np.sort(compared, axis=0)[-2:]
    return np.hstack([values, compared - np.where(compared == best, second, best)])
