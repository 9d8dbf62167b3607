"""The linker's fitted weights: one ranker, and a NIL classifier for each language and path."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from enlaza.document import Language, Route
from enlaza.link.features import FEATURE_NAMES

Array = NDArray[np.float64]

NIL_FEATURE_NAMES = [*FEATURE_NAMES, "ranker_share"]


class Linear(msgspec.Struct, frozen=True):
    weights: dict[str, float]
    bias: float = 0

    def score(self, values: Array, names: Sequence[str]) -> Array:
        sums: Array = (values * [self.weights[name] for name in names]).sum(axis=1)
        return sums + self.bias


class NilClassifier(msgspec.Struct, frozen=True):
    """The probability that a candidate is the referent (Monahan et al. 2011, section 4.3)."""

    logit: Linear
    threshold: float
    mean_confidence: float
    """Over the training mentions that it links."""

    def confidences(self, features: Array, scores: Array) -> Array:
        logits = self.logit.score(nil_features(features, scores), NIL_FEATURE_NAMES)
        probabilities: Array = 1 / (1 + np.exp(-logits))
        return probabilities


class LinkerModel(msgspec.Struct, frozen=True):
    version: str
    ranker: Linear
    nil: dict[Language, dict[Route, NilClassifier]]
    fallback_below: float
    """The native confidence under which the `fallback` mode asks for a translation."""


def nil_features(features: Array, scores: Array) -> Array:
    shares = np.exp(scores - scores.max())
    return np.column_stack([features, shares / shares.sum()])


def read_model(path: Path) -> LinkerModel:
    return msgspec.json.decode(path.read_bytes(), type=LinkerModel)
