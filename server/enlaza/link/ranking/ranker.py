"""What the two rankers have in common. A score is a candidate's log-odds against NIL."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Protocol

import numpy as np

from enlaza.inference.numeric import Array
from enlaza.link.features.featurizer import FeatureRows


class Ranker(Protocol):
    def score(self, featurized: Sequence[FeatureRows]) -> Array:
        """One score for each candidate of each query, end to end."""


def ranked(ranker: Ranker, featurized: Sequence[FeatureRows]) -> list[Array]:
    """The scores of each query's candidates."""
    starts = [0, *accumulate(len(one.features) for one in featurized)]
    scores = ranker.score(featurized) if starts[-1] else np.empty(0)
    return [scores[start:end] for start, end in pairwise(starts)]
