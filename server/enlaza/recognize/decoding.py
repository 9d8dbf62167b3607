"""From the scores of each word's tags to spans: the best tagging, and each span's probability.

A valid tagging is a set of spans that do not overlap, and its odds are the product of theirs. So
the sum over taggings and the best one are both found as in weighted interval scheduling. Only the
few spans that start and end at plausible words take part, which keeps it cheap.
"""

from collections.abc import Sequence
from math import exp, log, log1p
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from enlaza.inference.numeric import Array, softmax
from enlaza.recognize.tags import BEGIN, END, INSIDE, KINDS, OUTSIDE, SINGLE, TYPES

Indices = NDArray[np.intp]

_PLAUSIBLE_WORD, _PLAUSIBLE_SPAN = 0.001, log(0.0002)
# Softens the odds of spans, which count the same evidence at each word. Fitted on held-out news.
_TEMPERATURE = 2.0


class Spans(NamedTuple):
    """Spans of words, in the order of their last words."""

    firsts: Indices
    lasts: Indices
    kinds: Indices
    """Places in `KINDS`."""
    probabilities: Array
    best: list[int]
    """Which of them make the best tagging, in order."""


class Lattice:
    """The taggings of some words. No span holds both one of `line_starts` and the word before."""

    def __init__(self, scores: NDArray[np.float32], line_starts: Sequence[int]) -> None:
        self._line_starts = line_starts
        # Words go last, since numpy is slow along a short axis.
        by_tag = np.array(scores.T, dtype=np.float64, order="C")
        odds = by_tag[1:] - by_tag[OUTSIDE]
        self._odds = odds.reshape(len(KINDS), len(TYPES), 4, -1)
        self._inside = self._odds[:, :, INSIDE].cumsum(axis=-1)

    def spans(self) -> Spans:
        firsts, lasts, kinds, odds = self._plausible()
        # How many spans end before each one, and, counting from the right, start after it.
        before = lasts.searchsorted(firsts)
        from_right = (-firsts).argsort(kind="stable")
        after = (-firsts[from_right]).searchsorted(-lasts)
        tempered = odds / _TEMPERATURE
        left = _sums(tempered, before)
        right = _sums(tempered[from_right], after[from_right])
        probabilities = np.exp(np.minimum(left[before] + tempered + right[after] - left[-1], 0))
        return Spans(firsts, lasts, kinds, probabilities, _best(odds.tolist(), before.tolist()))

    def types(self, firsts: Indices, lasts: Indices, kinds: Indices) -> Array:
        """For words that are known to be one mention, the probability of each type."""
        # A name's words all tell the same thing, so their evidence is averaged and not summed.
        return softmax(self._log_odds(firsts, lasts, kinds) / (lasts - firsts + 1)[:, None])

    def _log_odds(self, firsts: Indices, lasts: Indices, kinds: Indices) -> Array:
        """For each span and type, against all of its words being outside."""
        opening, closing = self._odds[kinds, :, :, firsts], self._odds[kinds, :, END, lasts]
        between = self._inside[kinds, :, lasts - 1] - self._inside[kinds, :, firsts]
        several = opening[..., BEGIN] + between + closing
        odds: Array = np.where((firsts == lasts)[:, None], opening[..., SINGLE], several)
        return odds

    def _plausible(self) -> tuple[Indices, Indices, Indices, Array]:
        """The spans that are worth weighing, with their log odds."""
        by_position = np.exp(self._odds).sum(axis=1)
        by_kind = by_position.sum(axis=1)
        total = 1 + by_kind.sum(axis=0)
        least = _PLAUSIBLE_WORD * total
        marked = by_kind > least
        # A span stays within a run of marked words on one line.
        starts_run = np.ones((len(KINDS), len(total) + 1), dtype=np.bool_)
        starts_run[:, 1:-1] = ~(marked[:, 1:] & marked[:, :-1])
        starts_run[:, self._line_starts] = True
        runs = starts_run.cumsum().reshape(starts_run.shape)
        opens = starts_run[:, :-1] | (by_position[:, BEGIN] + by_position[:, SINGLE] > least)
        closes = starts_run[:, 1:] | (by_position[:, END] + by_position[:, SINGLE] > least)
        first_kinds, firsts = (marked & opens).nonzero()
        lasts, kinds = (marked & closes).T.nonzero()
        same_run = runs[kinds, lasts, None] == runs[first_kinds, firsts]
        ends, starts = (same_run & (firsts <= lasts[:, None])).nonzero()
        firsts, lasts, kinds = firsts[starts], lasts[ends], kinds[ends]
        odds = np.logaddexp.reduce(self._log_odds(firsts, lasts, kinds), axis=1)
        # Against every tag that its words could have, valid or not.
        totals = np.concatenate([[0], np.log(total).cumsum()])
        likely = odds - (totals[lasts + 1] - totals[firsts]) > _PLAUSIBLE_SPAN
        kept = likely | (starts_run[kinds, firsts] & starts_run[kinds, lasts + 1])
        return firsts[kept], lasts[kept], kinds[kept], odds[kept]


def _sums(odds: Array, before: Indices) -> Array:
    """For each n, the log of the summed odds of the taggings that use only the first n spans."""
    sums, without = [0.0], 0.0
    for its_odds, earlier in zip(odds.tolist(), before.tolist(), strict=True):
        with_it = sums[earlier] + its_odds
        without = max(without, with_it) + log1p(exp(-abs(without - with_it)))
        sums.append(without)
    return np.array(sums)


def _best(odds: list[float], before: list[int]) -> list[int]:
    highest = [0.0]
    for its_odds, earlier in zip(odds, before, strict=True):
        highest.append(max(highest[-1], highest[earlier] + its_odds))
    best, count = [], len(odds)
    while count:
        count -= 1
        if highest[count + 1] > highest[count]:
            best.append(count)
            count = before[count]
    return best[::-1]
