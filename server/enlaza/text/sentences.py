"""Cutting a text into sentences, and sentences into windows of bounded work."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex
import sentencex

from enlaza.document import Language
from enlaza.languages import RULES

MAX_SENTENCE = 500
"""Characters. A character makes at most one word piece, and the encoder takes 512 pieces."""
# Two sentences read as one cost nothing, but a cut in "St. Paul" loses the name.
_INITIALS = regex.compile(r"(?<=\b\p{Lu}\p{L}?\. ?)")


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence, or one of the overlapping parts of a very long one."""

    start: int
    text: str
    owns: range
    """Only mentions that start in this range are taken from it. The rest is context."""


Window = tuple[Sentence, ...]


def split_sentences(text: str, lang: Language, longest: int = MAX_SENTENCE) -> Iterator[Sentence]:
    start = 0
    for found in sentencex.get_sentence_boundaries(lang, text):
        end = found["end_index"]
        if end < len(text) and _INITIALS.match(text, end):
            continue
        if text[start:end].strip():
            yield from _parts(text, start, end, longest)
        start = end
    if text[start:].strip():
        yield from _parts(text, start, len(text), longest)


def _parts(text: str, start: int, end: int, longest: int) -> Iterator[Sentence]:
    overlap = longest // 5
    step = longest if end - start <= longest else longest - 2 * overlap
    for own in range(start, end, step):
        left, right = max(start, own - overlap), min(end, own + step + overlap)
        yield Sentence(left, text[left:right], range(own, min(end, own + step)))


def split_windows(text: str, lang: Language) -> list[Window]:
    """Group a text's sentences into the units that the service schedules."""
    windows: list[list[Sentence]] = []
    room = 0
    for sentence in split_sentences(text, lang, RULES[lang].longest_sentence):
        if len(sentence.text) > room:
            windows.append([])
            room = RULES[lang].window
        windows[-1].append(sentence)
        room -= len(sentence.text)
    return [tuple(window) for window in windows]
