"""Drawing unlabelled sentences, for a teacher to label."""

import random
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import regex

from enlaza.recognize.words import Words, WordSplitter
from enlaza.text.sentences import split_sentences
from enlaza.training.gold import as_document
from enlaza_client.formats.labelled import read_labelled

LONGEST = 160
"""Pieces. Attention's cost grows with the square of a sentence's length."""
_SHORTEST = 6
_MAY_HOLD_A_NAME = regex.compile(r"\p{Han}|\w.*\p{Lu}")
_KEEP_NAMELESS = 0.3
_CASES: list[Callable[[str], str]] = [str, str.lower, str.upper, str.title]
_CASE_SHARES = [92, 4, 1, 3]


def draw_texts(
    pieces: Mapping[Path, int], splitter: WordSplitter, rng: random.Random
) -> Iterator[Words]:
    """Take up to so many word pieces from each file, and change the case of a few sentences."""
    for path, room in pieces.items():
        documents = [as_document(labelled) for labelled in read_labelled(path)]
        lines = [(line, one.lang) for one in documents for line in one.text.splitlines()]
        rng.shuffle(lines)
        for sentence in (one.text for line, lang in lines for one in split_sentences(line, lang)):
            if _MAY_HOLD_A_NAME.search(sentence) or rng.random() < _KEEP_NAMELESS:
                words = splitter.split(rng.choices(_CASES, _CASE_SHARES)[0](sentence))
                if _SHORTEST <= len(words.pieces) <= LONGEST:
                    yield words
                    if (room := room - len(words.pieces)) <= 0:
                        break
