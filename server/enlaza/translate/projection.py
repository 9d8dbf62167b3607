"""Finding a mention again in the translation of its sentence.

Translators are not trained to keep markers or to align words, so the mention's own translations
are searched for.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import regex
from rapidfuzz import fuzz

from enlaza.names.keys import name_words

_WORD = regex.compile(
    r"[\p{L}\p{N}][\p{L}\p{N}\p{M}&.’'-]*?(?=(?:['’]s)?[.’'-]*(?![\p{L}\p{N}\p{M}&.’'-]))"
)
_LEAST_ALIKE = 68
_LONGEST = 9
_SLACK = 2


def projected(sentence: str, translations: Iterable[str]) -> str | None:
    """The capitalised stretch of the sentence that is most like one of these, if any is."""
    wanted = [words for words in map(name_words, translations) if words]
    best, found = float(_LEAST_ALIKE), None
    for text, is_whole in _stretches(sentence):
        words = name_words(text)
        for rank, theirs in enumerate(wanted):
            if abs(len(words) - len(theirs)) <= _SLACK:
                alike = max(
                    fuzz.ratio("".join(words), "".join(theirs)),
                    fuzz.token_sort_ratio(" ".join(words), " ".join(theirs)) - 5,
                )
                if (score := alike - 0.5 * rank + 4 * is_whole) > best:
                    best, found = score, text
    return found


def _stretches(sentence: str) -> Iterator[tuple[str, bool]]:
    """Runs of words that start and end with a capital, and whether no capital adjoins each."""
    words = [*_WORD.finditer(sentence)]
    capital = [not word[0].islower() and not word[0].isdigit() for word in words]
    joined = [sentence[a.end() : b.start()] in (" ", ". ") for a, b in pairwise(words)]
    # Whether each word runs on into a capital, and a last False for the word before the first.
    runs_on = [j and a and b for j, (a, b) in zip(joined, pairwise(capital), strict=True)] + [False]
    for first in filter(capital.__getitem__, range(len(words))):
        for last in range(first, min(first + _LONGEST, len(words))):
            if capital[last]:
                is_whole = not runs_on[first - 1] and not runs_on[last]
                yield sentence[words[first].start() : words[last].end()], is_whole
            if last == len(joined) or not joined[last]:
                break
