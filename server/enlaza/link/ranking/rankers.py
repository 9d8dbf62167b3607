"""The two rankers. A score is a candidate's log-odds against NIL."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Protocol

import msgspec
import numpy as np
from numpy.typing import NDArray

from enlaza.inference.numeric import Array
from enlaza.link.features.featurizer import FeatureRows

DEPTH = 4


class Ranker(Protocol):
    def score(self, featurized: Sequence[FeatureRows]) -> Array:
        """One score for each candidate of each query, end to end."""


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


class Network(msgspec.Struct, frozen=True, dict=True, tag="neural"):
    """A perceptron over the text, context and entity vectors and the features, as in summa4."""

    weights: dict[str, list[list[float]]]

    @cached_property
    def _arrays(self) -> dict[str, Array]:
        return {name: np.array(values) for name, values in self.weights.items()}

    def score(self, featurized: Sequence[FeatureRows]) -> Array:
        rows = np.concatenate([one.features for one in featurized])
        scores: Array = forward(np, self._arrays, rows, *vector_rows(featurized))
        return scores


def vector_rows(featurized: Sequence[FeatureRows]) -> list[NDArray[np.float32]]:
    """The text's, the context's and the entity's vector, for each candidate."""
    vectors = [one.vectors for one in featurized if one.vectors]
    rows = [(v.text, v.context, entity) for v in vectors for entity in v.entities]
    return [np.array(column) for column in zip(*rows, strict=True)]


def forward(
    xp: Any, w: Mapping[str, Any], features: Any, text: Any, context: Any, entity: Any
) -> Any:
    """The network, for `xp` being numpy in service and torch in training."""

    def layer(name: str, values: Any) -> Any:
        return xp.einsum("ni,io->no", values, w[name]) + w[f"{name}_bias"]

    dots = xp.stack([(text * entity).sum(1), (context * entity).sum(1), (entity**2).sum(1)], 1)
    small_text, small_context, small_entity = (layer("vectors", v) for v in (text, context, entity))
    parts = [
        layer("features", (features - w["mean"]) / w["spread"]).clip(0),
        4 * dots,
        small_text * small_entity,
        small_context * small_entity,
    ]
    return layer("output", layer("hidden", xp.concatenate(parts, 1)).clip(0))[:, 0]
