"""Fitting the NIL classifiers, their thresholds and the `fallback` bound.

They read scores from a ranker that was fitted without the document, as the shipped one will be.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from enlaza.document import Language, Link, Route, Vote
from enlaza.inference.numeric import Array, Logistic
from enlaza.languages import TRANSLATED
from enlaza.link.model import Classifiers
from enlaza.link.nil import NIL_FEATURE_NAMES, NilClassifier, decide, top_candidates
from enlaza.training.linker.examples import Example
from enlaza.training.logistic import fit_logistic
from enlaza.translate.path import is_sure
from enlaza.translate.second_look import SECOND_LOOK_FEATURES, second_look, second_look_rows
from enlaza.translate.vote import vote

Scored = Sequence[tuple[Example, Mapping[Route, Array]]]
_Answered = Sequence[tuple[Example, Mapping[Route, Vote]]]

_PATHS = Route.NATIVE, Route.TRANSLATED
_FIRMNESS = 30
_THRESHOLDS = (0.5, 0.55, 0.6, 0.65)
_WRONG_LINK = 0.3
"""What a wrong link costs beyond a wrong NIL, which costs 1."""
_BOUNDS = (0.8, 0.9, 0.95, 0.98)
_TOLERATED_LOSS = 0.002
"""Of the names that the native path links, the share that may be lost to save translating."""


@dataclass(slots=True)
class Decisions:
    """The parts of a linker's weights that turn a ranker's scores into a link."""

    nil: Classifiers = field(default_factory=dict)
    second_look: Classifiers = field(default_factory=dict)
    fallback_below: float = _BOUNDS[-1]

    def votes(self, example: Example, scores: Mapping[Route, Array]) -> dict[Route, Vote]:
        nil = self.nil[example.lang]
        return {path: decide(nil[path], path, example.paths[path], scores[path]) for path in scores}

    def link(self, lang: Language, votes: Mapping[Route, Vote], bound: float) -> Link | None:
        """As the `fallback` mode gives it."""
        native, translated = votes[Route.NATIVE], votes.get(Route.TRANSLATED)
        if not translated or is_sure(native, bound):
            return native.link
        return vote(*second_look(native, translated, self.second_look[lang]))


def fit_decisions(scored: Scored) -> Decisions:
    fitted, answered = Decisions(), []
    for lang in Language:
        ours = [pair for pair in scored if pair[0].lang is lang and pair[0].view.calibrates]
        paths = _PATHS if lang in TRANSLATED else _PATHS[:1]
        fitted.nil[lang] = {path: _first_look(ours, path) for path in paths}
        if lang in TRANSLATED:
            votes = [(example, fitted.votes(example, scores)) for example, scores in ours]
            fitted.second_look[lang] = {path: _second_look(votes, path) for path in paths}
            answered += [pair for pair in votes if is_sure(pair[1][Route.NATIVE], _BOUNDS[0])]

    def merit(bound: float) -> float:
        links = ((e, fitted.link(e.lang, votes, bound)) for e, votes in answered)
        return sum(e.weight * e.is_answered_by(link) for e, link in links)

    least = merit(_BOUNDS[-1]) - _TOLERATED_LOSS * len(answered)
    fitted.fallback_below = next(bound for bound in _BOUNDS if merit(bound) >= least)
    return fitted


def _first_look(scored: Scored, path: Route) -> NilClassifier:
    judged = []
    for example, scores in scored:
        if example.paths[path].candidates:
            top, rows = top_candidates(example.paths[path], scores[path])
            judged.append((example, rows, example.right_candidates(path)[top].tolist()))
    return _classifier(judged, NIL_FEATURE_NAMES)


def _second_look(answered: _Answered, path: Route) -> NilClassifier:
    (other,) = {*_PATHS} - {path}
    judged = [
        (e, second_look_rows(votes[path], votes[other]), [e.is_right(c.kb_id) for c in candidates])
        for e, votes in answered
        if (candidates := votes[path].candidates)
    ]
    return _classifier(judged, SECOND_LOOK_FEATURES)


def _classifier(
    judged: Sequence[tuple[Example, Array, list[bool]]], names: Sequence[str]
) -> NilClassifier:
    """From each example's top candidates: their rows, and which are right.

    The first of `names` is a log-odds already, which the fit falls back on.
    """
    rows = np.concatenate([np.empty((0, len(names))), *(rows for _, rows, _ in judged)])
    labels = [is_right for _, _, right in judged for is_right in right]
    weights = [example.weight for example, _, right in judged for _ in right]
    logistic = fit_logistic(rows, labels, names, Logistic({names[0]: 1}), _FIRMNESS, weights)
    ends = np.cumsum([len(right) for _, _, right in judged])
    parts = np.split(logistic.probabilities(rows, names), ends[:-1]) if judged else []
    best = [(e, p.max(), right[p.argmax()]) for (e, _, right), p in zip(judged, parts, strict=True)]
    threshold = max(_THRESHOLDS, key=_merit(best))
    linked = [p for e, p, _ in best if p >= threshold for _ in range(e.mentions)]
    return NilClassifier(logistic, threshold, round(float(np.mean(linked or [0.75])), 4))


def _merit(best: Sequence[tuple[Example, float, bool]]) -> Callable[[float], float]:
    def gain(example: Example, is_right: bool) -> float:
        """Of linking the best candidate, against answering NIL."""
        return example.weight * (1 if is_right else -_WRONG_LINK - example.is_right(None))

    return partial(_sum_from, [(p, gain(example, is_right)) for example, p, is_right in best])


def _sum_from(gains: Sequence[tuple[float, float]], threshold: float) -> float:
    return sum(gain for confidence, gain in gains if confidence >= threshold)
