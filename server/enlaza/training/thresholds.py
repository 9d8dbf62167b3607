"""Choosing each path's NIL threshold, and the `fallback` bound, by what the vote then does."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from enlaza.document import Language, Route, Vote
from enlaza.link.linker import decide
from enlaza.link.model import Linear, NilClassifier
from enlaza.training.linking_examples import Example
from enlaza.translate.vote import vote

_GRID = [step / 20 for step in range(6, 20)]
_ALWAYS = 2.0

Classifiers = dict[Language, dict[Route, NilClassifier]]
_Answered = Sequence[tuple[Example, dict[Route, Vote]]]
"""Examples with each path's best candidate, however unlikely it is."""


def fit_thresholds(
    examples: Sequence[Example], ranker: Linear, logits: Mapping[tuple[Language, Route], Linear]
) -> tuple[Classifiers, float]:
    def best(example: Example, path: Route) -> Vote:
        return decide(
            ranker, NilClassifier(logits[example.lang, path], 0, 0), path, example.paths[path]
        )

    answered = [
        (example, {path: best(example, path) for path in example.paths}) for example in examples
    ]
    nil: Classifiers = {lang: {} for lang in Language}
    # Native first: the translated threshold is the one that serves the vote best.
    for lang, path in sorted(logits, key=lambda group: group[1] is Route.TRANSLATED):
        ours = [pair for pair in answered if pair[0].lang is lang]
        options = [NilClassifier(logits[lang, path], at, _mean(ours, path, at)) for at in _GRID]
        rights = [_right(ours, {lang: nil[lang] | {path: option}}, _ALWAYS) for option in options]
        nil[lang][path] = options[rights.index(max(rights))]
    return nil, max(_GRID, key=lambda bound: _right(answered, nil, bound))


def _mean(answered: _Answered, path: Route, threshold: float) -> float:
    """The mean confidence over the mentions that a path links."""
    links = [v[path].link for example, v in answered if path in v for _ in range(example.mentions)]
    confidences = [link.confidence for link in links if link and link.confidence >= threshold]
    return round(fmean(confidences or [threshold]), 4)


def _right(answered: _Answered, nil: Classifiers, fallback_below: float) -> int:
    right = 0
    for example, best in answered:
        classifiers = nil[example.lang]
        votes = {path: _cut(best[path], classifiers[path]) for path in best if path in classifiers}
        native = votes[Route.NATIVE]
        is_sure = native.link and native.link.confidence >= fallback_below
        link = vote(native, None if is_sure else votes.get(Route.TRANSLATED))
        right += example.is_right(link.kb_id if link else None)
    return right


def _cut(best: Vote, nil: NilClassifier) -> Vote:
    if not best.link or best.link.confidence < nil.threshold:
        return Vote(best.path, best.name)
    return replace(best, normalized_confidence=best.link.confidence - nil.mean_confidence)
