"""Features of the name, and of how like the candidate's it is."""

from rapidfuzz.distance import Prefix
from rapidfuzz.fuzz import ratio

from enlaza.document import Language
from enlaza.kb.names import Source
from enlaza.link.candidates.candidate import Fuzziness
from enlaza.link.features.completion import completion
from enlaza.link.features.evidence import Evidence
from enlaza.link.features.registry import UNKNOWN, feature, monotone
from enlaza.names.similarity import Folded, bigrams
from enlaza.names.similarity import dice as dice_of
from enlaza.names.sounds import pinyin as romanised
from enlaza.names.sounds import sound
from enlaza.text.terms import truncated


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
    return 0 if e.dice == 1 else completion(e.name, e.profile, e.passage.terms, e.query.lang)


@monotone
def label_in_document(e: Evidence) -> float:
    """The document's weight for the most telling word that the candidate's label adds."""
    added = {*Folded.of(e.profile.entity.label).words}.difference(e.name.words)
    return max((e.passage.terms.get(truncated(word), 0) for word in added), default=0)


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
