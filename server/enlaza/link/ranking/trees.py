"""The default ranker."""

from collections.abc import Sequence
from functools import cached_property

import msgspec
import numpy as np
from numpy.typing import NDArray

from enlaza.inference.numeric import Array
from enlaza.link.features.featurizer import FeatureRows

DEPTH = 7


class Trees(msgspec.Struct, frozen=True, dict=True, tag="features"):
    """Boosted trees over the features alone, as in summa1 and LCC.

    Each is complete, with its nodes in heap order. LightGBM fits them; running them here spares a
    server its OpenMP library.
    """

    features: list[list[int]]
    thresholds: list[list[float]]
    leaves: list[list[float]]

    @cached_property
    def _arrays(self) -> tuple[NDArray[np.intp], Array, Array]:
        return np.array(self.features, np.intp), np.array(self.thresholds), np.array(self.leaves)

    def score(self, featurized: Sequence[FeatureRows]) -> Array:
        rows = np.concatenate([one.features for one in featurized])
        features, thresholds, leaves = self._arrays
        inner, trees = 2**DEPTH - 1, np.arange(len(leaves))
        row_starts = np.arange(len(rows))[:, None] * rows.shape[1]
        nodes = np.zeros((len(rows), len(trees)), np.intp)
        for _ in range(DEPTH):
            at = nodes + trees * inner
            nodes += nodes + 1 + (rows.take(row_starts + features.take(at)) > thresholds.take(at))
        scores: Array = leaves.take(nodes - inner + trees * (inner + 1)).sum(axis=1)
        return scores
