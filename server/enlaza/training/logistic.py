"""Logistic regression that falls back on given weights where the data is thin."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import expit

from enlaza.inference.numeric import Array, Logistic


def fit_logistic(
    rows: ArrayLike,
    labels: ArrayLike,
    names: Sequence[str],
    prior: Logistic,
    firmness: float,
    weights: ArrayLike = 1,
    signs: Mapping[str, int] | None = None,
) -> Logistic:
    """`firmness` is the precision of a Gaussian prior, in examples. `signs` bound some weights."""
    right = np.asarray(labels, dtype=np.float64)
    values = np.reshape(rows, (len(right), len(names)))
    values = np.column_stack([values, np.ones(len(right))])
    start = np.array([*(prior.weights.get(name, 0) for name in names), prior.bias], dtype=float)

    def loss(fitted: Array) -> tuple[float, Array]:
        logits, moved = values @ fitted, fitted - start
        misfit = (np.logaddexp(0, logits) - right * logits) * weights
        slope = ((expit(logits) - right) * weights) @ values
        return misfit.sum() + firmness * moved @ moved / 2, slope + firmness * moved

    by_sign = {1: (0, None), -1: (None, 0), 0: (None, None)}
    bounds = [by_sign[(signs or {}).get(name, 0)] for name in (*names, "")]
    found = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds)
    *fitted, bias = found.x.round(4).tolist()
    return Logistic(dict(zip(names, fitted, strict=True)), bias)
