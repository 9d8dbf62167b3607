"""Fitting either ranker, by a softmax over a query's candidates and NIL, which scores 0."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enlaza.inference.numeric import Array
from enlaza.link.features.definitions import FEATURE_NAMES, MONOTONE
from enlaza.link.features.featurizer import FeatureRows
from enlaza.link.ranking.network import Network, forward, vector_rows
from enlaza.link.ranking.trees import DEPTH, Trees
from enlaza.steps import chunks
from enlaza.training.linker.examples import Example

_TREES, _FURTHER_TREES = 320, 60
_FROM_SCRATCH = {"learning_rate": 0.2, "lambda_l2": 4, "min_sum_hessian_in_leaf": 0.5}
"""These, the depth and the random splits had the lowest loss on the training files' folds."""
_FURTHER = {"learning_rate": 0.1, "lambda_l2": 10, "min_sum_hessian_in_leaf": 2}
"""More cautious, since a user has far fewer examples."""
_NEVER = 1e30
_EPOCHS, _QUERIES_A_BATCH = 6, 128
_SHAPES = {"vectors": 8, "features": 48, "hidden": 32}
_VECTOR_DROPOUT = 0.3


@dataclass(frozen=True, slots=True)
class _Lists:
    """Queries with candidates. The arrays have a value for each candidate, end to end."""

    featurized: Sequence[FeatureRows]
    query: NDArray[np.intp]
    target: Array
    """The right candidates share 1. Where there is none, NIL has it."""
    weight: Array

    @staticmethod
    def of(examples: Sequence[Example]) -> "_Lists":
        seen = [(e, path) for e in examples for path in e.paths if e.paths[path].candidates]
        right = [example.right_candidates(path) for example, path in seen]
        query = np.repeat(np.arange(len(seen)), [*map(len, right)])
        target = np.concatenate([[], *(one / max(one.sum(), 1) for one in right)])
        weight = np.array([example.weight for example, _ in seen])[query]
        return _Lists([example.paths[path] for example, path in seen], query, target, weight)

    def slope(self, scores: Array) -> tuple[Array, Array]:
        """The loss's first and second derivative by each score."""
        odds = np.exp(scores.clip(-30, 30))
        shares = odds / (1 + np.bincount(self.query, odds))[self.query]
        return self.weight * (shares - self.target), self.weight * (shares * (1 - shares) + 1e-6)


def fit_trees(examples: Sequence[Example], start: Trees | None) -> Trees:
    import lightgbm

    lists, fitted = _Lists.of(examples), start or Trees([], [], [])
    if not lists.featurized:
        return fitted
    first = [fitted.score(chunk) for chunk in chunks(lists.featurized, 1_000)] if start else None
    settings = {
        "objective": lambda scores, _: lists.slope(scores),
        **(_FURTHER if start else _FROM_SCRATCH),
        "max_depth": DEPTH,
        "num_leaves": 2**DEPTH,
        "extra_trees": True,
        "feature_fraction": 0.9,
        "feature_pre_filter": False,
        "max_bin": 63,
        "monotone_constraints": [int(name in MONOTONE) for name in FEATURE_NAMES],
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbose": -1,
    }
    rows = np.concatenate([one.features for one in lists.featurized])
    data = lightgbm.Dataset(rows, lists.target, init_score=first and np.concatenate(first))
    booster = lightgbm.train(settings, data, _FURTHER_TREES if start else _TREES)
    trees = [_complete(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
    features, thresholds, leaves = map(list, zip(*trees, strict=True))
    return Trees(fitted.features + features, fitted.thresholds + thresholds, fitted.leaves + leaves)


def _complete(root: dict[str, Any]) -> tuple[list[int], list[float], list[float]]:
    """A tree's features, thresholds and leaves in heap order. An early leaf fills its subtree."""
    features, thresholds, level = [], [], [root]
    for _ in range(DEPTH):
        features += [node.get("split_feature", 0) for node in level]
        thresholds += [round(node.get("threshold", _NEVER), 6) for node in level]
        level = [node.get(side, node) for node in level for side in ("left_child", "right_child")]
    return features, thresholds, [round(node["leaf_value"], 4) for node in level]


def fit_network(examples: Sequence[Example], start: Network | None) -> Network:
    import torch

    torch.manual_seed(1)
    rng = np.random.default_rng(1)
    order = [examples[at] for at in rng.permutation(len(examples))]
    batches = [b for chunk in chunks(order, _QUERIES_A_BATCH) if (b := _Lists.of(chunk)).featurized]
    rows = [np.concatenate([one.features for one in batch.featurized]) for batch in batches]
    given = start.weights if start else _untrained(np.concatenate(rows), batches[0], rng)
    weights = {name: torch.tensor(np.array(v), dtype=torch.float32) for name, v in given.items()}
    trained = [w.requires_grad_() for name, w in weights.items() if name not in ("mean", "spread")]
    optimizer = torch.optim.AdamW(trained, weight_decay=0.1)
    steps = [at for _ in range(_EPOCHS) for at in rng.permutation(len(batches))]
    for step, at in enumerate(steps):
        optimizer.param_groups[0]["lr"] = (1e-3 if start else 6e-3) * (1 - step / len(steps))
        text, context, entity = map(torch.from_numpy, vector_rows(batches[at].featurized))
        kept = torch.rand(len(entity), 1) > _VECTOR_DROPOUT
        scores = forward(
            torch, weights, torch.tensor(rows[at]).float(), text, context, entity * kept
        )
        scores.backward(torch.from_numpy(batches[at].slope(scores.detach().numpy())[0]).float())
        optimizer.step()
        optimizer.zero_grad()
    return Network({n: w.detach().double().numpy().round(4).tolist() for n, w in weights.items()})


def _untrained(rows: Array, batch: _Lists, rng: np.random.Generator) -> dict[str, Any]:
    width = vector_rows(batch.featurized)[0].shape[1]
    joined = _SHAPES["features"] + 3 + 2 * _SHAPES["vectors"]
    inputs = {
        "vectors": width,
        "features": rows.shape[1],
        "hidden": joined,
        "output": _SHAPES["hidden"],
    }
    weights = {"mean": [rows.mean(axis=0)], "spread": [rows.std(axis=0) + 0.1]}
    for name, size in inputs.items():
        weights[name] = [*rng.normal(0, size**-0.5, (size, _SHAPES.get(name, 1)))]
        weights[f"{name}_bias"] = [np.zeros(_SHAPES.get(name, 1))]
    return weights
