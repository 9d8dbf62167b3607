"""Fitting the NIL classifiers, their thresholds and the `fallback` bound.

They read scores from a ranker that was fitted without the document, as the shipped one will be.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from enlaza.document import Language, Route, Vote
from enlaza.inference.numeric import Array, Logistic
from enlaza.link.linker import decide
from enlaza.link.nil import NIL_FEATURE_NAMES, NilClassifier, top_candidates
from enlaza.training.linker.examples import Example
from enlaza.training.logistic import fit_logistic
from enlaza.translate.path import is_sure
from enlaza.translate.vote import vote

Classifiers = dict[Language, dict[Route, NilClassifier]]
Scored = Sequence[tuple[Example, Mapping[Route, Array]]]
_Answered = Sequence[tuple[Example, dict[Route, Vote]]]
"""Examples with each path's best candidate, however unlikely it is."""

_TRUST_THE_RANKER = Logistic({"ranker_odds": 1})
_FIRMNESS = 30
_THRESHOLDS = np.arange(0.45, 0.81, 0.05).round(2).tolist()
_USUAL = {Route.NATIVE: 0.45, Route.TRANSLATED: 0.55}
_PULL = 0.8
"""How much more of the names a threshold must get right, by its squared distance from the usual."""
_BOUNDS = (0.7, 0.8, 0.9, 0.95)
_ALWAYS = 2.0
_TOLERATED_LOSS = 0.001


def fit_nil(scored: Scored) -> tuple[Classifiers, float]:
    nil: Classifiers = {}
    answered: list[tuple[Example, dict[Route, Vote]]] = []
    for lang in Language:
        # Native first: the translated threshold is the one that serves the vote best.
        paths = [Route.NATIVE] if lang is Language.EN else [Route.NATIVE, Route.TRANSLATED]
        ours = [pair for pair in scored if pair[0].lang is lang]
        eager = {path: NilClassifier(_logistic(ours, path), 0, 0) for path in paths}
        best = [
            (e, {p: decide(eager[p], p, e.paths[p], scores[p]) for p in paths})
            for e, scores in ours
        ]
        nil[lang] = {}
        for path in paths:
            options = [
                NilClassifier(eager[path].logistic, at, _mean(best, path, at)) for at in _THRESHOLDS
            ]
            merits = [
                _right(best, {lang: nil[lang] | {path: option}}, _ALWAYS)
                - _PULL * max(len(best), _FIRMNESS) * (option.threshold - _USUAL[path]) ** 2
                for option in options
            ]
            nil[lang][path] = options[int(np.argmax(merits))]
        answered += best if lang is not Language.EN else []
    least = _right(answered, nil, _ALWAYS) - _TOLERATED_LOSS * len(answered)
    return nil, next((b for b in _BOUNDS if _right(answered, nil, b) >= least), _BOUNDS[-1])


def _logistic(scored: Scored, path: Route) -> Logistic:
    rows, labels, weights = [], [], []
    for example, scores in scored:
        if example.paths[path].candidates:
            top, values = top_candidates(example.paths[path].features, scores[path])
            rows += values.tolist()
            labels += example.right_candidates(path)[top].tolist()
            weights += [example.weight] * len(top)
    return fit_logistic(rows, labels, NIL_FEATURE_NAMES, _TRUST_THE_RANKER, _FIRMNESS, weights)


def _mean(answered: _Answered, path: Route, threshold: float) -> float:
    """The mean confidence over the mentions that a path links."""
    nil = NilClassifier(_TRUST_THE_RANKER, threshold, 0)
    links = [
        _cut(votes[path], nil).link for example, votes in answered for _ in range(example.mentions)
    ]
    confidences = [link.confidence for link in links if link]
    return round(float(np.mean(confidences or [(1 + threshold) / 2])), 4)


def _right(answered: _Answered, nil: Classifiers, fallback_below: float) -> float:
    right = 0.0
    for example, best in answered:
        votes = {path: _cut(best[path], one) for path, one in nil[example.lang].items()}
        native = votes[Route.NATIVE]
        link = vote(
            native, None if is_sure(native, fallback_below) else votes.get(Route.TRANSLATED)
        )
        right += example.weight * ((link.kb_id if link else None) in example.right_ids)
    return right


def _cut(best: Vote, nil: NilClassifier) -> Vote:
    if not best.link or not nil.accepts(best.candidates):
        return Vote(best.path, best.name)
    return replace(best, normalized_confidence=best.link.confidence - nil.mean_confidence)
