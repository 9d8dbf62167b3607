"""From a labelled sentence to the tags that each of its words may have.

A word gets the set of tags that its labellers cannot tell apart, and the loss sums over that set.
"""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from enlaza.document import EntityType, Kind
from enlaza.recognize import tags
from enlaza.recognize.words import Words, WordSplitter
from enlaza.training.tagger.corpora import LabelledSentence, Opinion

_NOMINAL_TAGS = slice(tags.tag(Kind.NOM, EntityType.PER, tags.BEGIN), None)


@dataclass(frozen=True, slots=True)
class Example:
    words: Words
    allowed: NDArray[np.bool_]
    """Words by tags."""


def encode(sentence: LabelledSentence, splitter: WordSplitter) -> Example:
    """Allow the tags with the most votes: of two labellers, what they share, or else either's."""
    words = splitter.split(sentence.text)
    votes = np.sum([_allowed(opinion, words) for opinion in sentence.opinions], axis=0)
    return Example(words, votes == votes.max(axis=1, keepdims=True))


def _allowed(opinion: Opinion, words: Words) -> NDArray[np.bool_]:
    starts, ends = [start for start, _ in words.spans], [end for _, end in words.spans]
    allowed = np.zeros((len(words.spans), tags.TAG_COUNT), dtype=np.bool_)
    allowed[:, tags.OUTSIDE] = True
    allowed[:, _NOMINAL_TAGS] = not opinion.nominals
    for label in opinion.labels:
        first, stop = bisect_right(ends, label.start), bisect_left(starts, label.end)
        if not label.doubtful:
            allowed[first:stop] = False
        for word, position in zip(range(first, stop), tags.positions(stop - first), strict=False):
            allowed[word, [tags.tag(label.kind, type_, position) for type_ in label.types]] = True
    return allowed
