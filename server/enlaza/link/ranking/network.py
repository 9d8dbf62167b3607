"""The neural ranker."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from enlaza.inference.numeric import Array
from enlaza.link.features.featurizer import FeatureRows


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
