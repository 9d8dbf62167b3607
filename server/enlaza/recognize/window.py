"""The words of a window's sentences, numbered as one sequence."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from enlaza.document import Span
from enlaza.recognize.words import Words
from enlaza.text.sentences import Sentence


class WindowWords:
    def __init__(self, split: Sequence[tuple[Sentence, Words]]) -> None:
        self._split = split
        self._firsts = [0, *accumulate(len(words.spans) for _, words in split[:-1])]
        self.line_starts = [
            first + word
            for first, (_, words) in zip(self._firsts, split, strict=True)
            for word in (0, *words.line_starts)
        ]
        """The words that start a sentence or a line."""

    def offsets(self, first: int, last: int) -> tuple[int, int] | None:
        """Where some words stand in the document. None if another part of it answers for them."""
        at = bisect_right(self._firsts, first) - 1
        (sentence, words), before = self._split[at], self._firsts[at]
        start = sentence.start + words.spans[first - before][0]
        end = sentence.start + words.spans[last - before][1]
        return (start, end) if start in sentence.owns else None

    def ends(self, span: Span) -> tuple[int, int] | None:
        """A span's first and last word, in the sentence where it starts."""
        for before, (sentence, words) in zip(self._firsts, self._split, strict=True):
            if span.start in sentence.owns:
                inside = words.overlapping(span.start - sentence.start, span.end - sentence.start)
                return (before + inside[0], before + inside[-1]) if inside else None
        return None

    def text(self, word: int, start: int, end: int) -> str:
        """What the sentence of this word has between two offsets of the document."""
        sentence, _ = self._split[bisect_right(self._firsts, word) - 1]
        return sentence.text[start - sentence.start : end - sentence.start]
