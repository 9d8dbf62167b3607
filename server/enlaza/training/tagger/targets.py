"""From a labelled sentence to the tags that each of its words may have, and the loss on them.

A word gets the set of tags that its corpus cannot tell apart, and the loss sums over that set.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from enlaza.categories import CATEGORIES
from enlaza.document import Kind
from enlaza.recognize import tags
from enlaza.recognize.words import Words, WordSplitter
from enlaza.training.tagger.network import Network, scores_by_word
from enlaza.training.tagger.sentences import Label, LabelledSentence

_CATEGORY_WEIGHT = 0.5


@dataclass(frozen=True, slots=True)
class Example:
    words: Words
    allowed: NDArray[np.bool_]
    """Words by tags."""
    names: list[tuple[range, list[bool]]]
    """Each name's words, and the categories that it may have."""


def encode(sentence: LabelledSentence, splitter: WordSplitter) -> Example:
    words = splitter.split(sentence.text)
    allowed = np.zeros((len(words.spans), tags.TAG_COUNT), dtype=np.bool_)
    allowed[:, tags.OUTSIDE] = True
    allowed[:, tags.NOMINAL_TAGS] = not sentence.nominals
    names = []
    for label in sentence.labels:
        if inside := words.overlapping(label.start, label.end):
            _allow(allowed[inside.start : inside.stop], label)
            if label.kind is Kind.NAM and not (label.doubtful or label.loose):
                fits = [
                    c is label.category if label.category else c.type in label.types
                    for c in CATEGORIES
                ]
                names.append((inside, fits))
    return Example(words, allowed, names)


def _allow(rows: NDArray[np.bool_], label: Label) -> None:
    firsts = np.array([tags.tag(label.kind, type_, tags.BEGIN) for type_ in label.types])
    if not label.doubtful:
        rows[:] = False
    if label.loose:
        rows[:, (firsts[:, None] + np.arange(4)).ravel()] = True
        rows[:-1, tags.OUTSIDE] = True
    else:
        for row, position in zip(rows, tags.positions(len(rows)), strict=True):
            row[firsts + position] = True


def labelled_loss(network: Network, examples: Sequence[Example]) -> Tensor:
    """The negative log of the probability that the allowed tags and categories have, a word."""
    scores = scores_by_word(network, [example.words for example in examples])
    allowed = torch.from_numpy(np.concatenate([example.allowed for example in examples]))
    loss = _surprise(scores[:, : tags.TAG_COUNT], allowed)

    fits = [fit for example in examples for _, fit in example.names]
    means, name, first = torch.zeros(len(fits), len(scores)), 0, 0
    for example in examples:
        for inside, _ in example.names:
            means[name, first + inside.start : first + inside.stop] = 1 / len(inside)
            name += 1
        first += len(example.allowed)
    if fits:
        by_name = means @ scores[:, tags.TAG_COUNT :]
        loss = loss + _CATEGORY_WEIGHT * _surprise(by_name, torch.tensor(fits))
    return loss / len(scores)


def _surprise(scores: Tensor, allowed: Tensor) -> Tensor:
    return (scores.logsumexp(-1) - scores.masked_fill(~allowed, -torch.inf).logsumexp(-1)).sum()
