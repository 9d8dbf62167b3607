"""The small numeric pieces that several stages share."""

from collections.abc import Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Logistic(msgspec.Struct, frozen=True):
    weights: dict[str, float]
    bias: float = 0

    def probabilities(self, rows: Array, names: Sequence[str]) -> Array:
        logits = (rows * [self.weights.get(name, 0) for name in names]).sum(axis=1) + self.bias
        probabilities: Array = 1 / (1 + np.exp(-logits.clip(-30, 30)))
        return probabilities


def softmax(scores: NDArray[np.floating]) -> Array:
    """Of each row."""
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True), dtype=np.float64)
    probabilities: Array = powers / powers.sum(axis=-1, keepdims=True)
    return probabilities
