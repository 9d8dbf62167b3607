"""Features of the translation that found a candidate."""

import math

from enlaza.document import Language
from enlaza.link.features.evidence import Evidence
from enlaza.link.features.registry import UNKNOWN, feature, monotone
from enlaza.link.query import Origin
from enlaza.names.keys import name_key
from enlaza.names.script import has_han
from enlaza.names.similarity import Folded, bigrams
from enlaza.names.similarity import dice as dice_of
from enlaza.names.sounds import pinyin as romanised
from enlaza.names.sounds import sound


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
def composed(e: Evidence) -> float:
    return e.candidate.name.origin is Origin.COMPOSED


@feature
def rescored(e: Evidence) -> float:
    return e.candidate.name.origin is Origin.RESCORED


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


@feature
def translation_length(e: Evidence) -> float:
    """The translation's words for each of the original's. Few mean that a part was dropped."""
    if not e.query.original:
        return UNKNOWN
    name = Folded.of(e.query.original.names[0].text)
    return len(e.name.words) / max(len(name.words) / (2.2 if name.is_han else 1), 1)


@feature
def from_han(e: Evidence) -> float:
    """The characters of the original, if it is in Han script."""
    name = Folded.of(e.query.original.names[0].text) if e.query.original else None
    return len(name.key) if name and name.is_han else 0


@monotone
def pinyin_found(e: Evidence) -> float:
    """How many of a Han original's characters are in the candidate's English label as pinyin."""
    name, label = (
        Folded.of((e.query.original or e.query).names[0].text),
        e.profile.label(Language.EN),
    )
    if not name.is_han or not label:
        return UNKNOWN
    syllables, words = [*map(romanised, name.words)], {*label.words}
    runs = ((at, at + size) for size in (1, 2, 3) for at in range(len(syllables) - size + 1))
    return len(
        {
            at
            for start, end in runs
            if "".join(syllables[start:end]) in words
            for at in range(start, end)
        }
    )
