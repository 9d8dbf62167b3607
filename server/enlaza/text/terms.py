"""The words of a text, weighted by how rare they are in its language.

Frequencies are those of the language at large, so that no weight depends on a KB or a corpus.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping

from enlaza.document import Language
from enlaza.names.frequency import RARE, alphabetic_language, zipf_frequencies
from enlaza.names.keys import name_words, split_han
from enlaza.names.script import HAN_LANGUAGE, has_han

Terms = Mapping[str, float]

_STOP_WORD = 5.8
_TERM_LENGTH = 6


def truncated(word: str) -> str:
    """A word's first letters, in place of stemming: "presidente" then matches "president"."""
    return word[:_TERM_LENGTH]


def terms(text: str, lang: Language) -> dict[str, float]:
    """TF-IDF weights of unit length."""
    weights: dict[str, float] = {}
    own, latin = zipf_frequencies(lang).get, zipf_frequencies(alphabetic_language(lang)).get
    is_han = has_han(text)
    for word, count in Counter(_words(text) if is_han else name_words(text)).items():
        if (weight := _STOP_WORD - (own if is_han and has_han(word) else latin)(word, RARE)) > 0:
            if count > 1:
                weight *= 1 + math.log(count)
            term = word[:_TERM_LENGTH]
            weights[term] = weights.get(term, 0) + weight
    length = math.hypot(*weights.values())
    return {term: weight / length for term, weight in weights.items()}


def _words(text: str) -> Iterator[str]:
    """Chinese has no spaces, so its words are the pairs of characters that are known as words."""
    for word in name_words(text):
        if not has_han(word):
            yield word
            continue
        parts, known = split_han([word]), zipf_frequencies(HAN_LANGUAGE)
        yield from (part for part in parts if len(part) > 1)
        yield from (pair for pair in map(str.__add__, parts, parts[1:]) if pair in known)
