"""Before the vote, each path judges its candidates again, knowing the other's.

The vote prefers any KB id to NIL, so a weak link has to be withdrawn by the path that made it.
"""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from enlaza.document import Route, Vote
from enlaza.inference.numeric import Array
from enlaza.link.nil import NilClassifier

SECOND_LOOK_FEATURES = [
    "own_odds",
    "other_odds",
    "other_lacks_it",
    "other_prefers",
    "other_is_empty",
]
_LEAST = 0.002


def second_look(
    native: Vote, translated: Vote, classifiers: Mapping[Route, NilClassifier]
) -> tuple[Vote, Vote]:
    return _again(native, translated, classifiers), _again(translated, native, classifiers)


def second_look_rows(own: Vote, other: Vote) -> Array:
    theirs = {candidate.kb_id: candidate.confidence for candidate in other.candidates}
    rows = [
        (
            _log_odds(one.confidence),
            _log_odds(theirs[one.kb_id]) if one.kb_id in theirs else 0,
            one.kb_id not in theirs,
            -math.log(
                1 + _LEAST - max((p for id_, p in theirs.items() if id_ != one.kb_id), default=0)
            ),
            not theirs,
        )
        for one in own.candidates
    ]
    return np.reshape(np.array(rows, np.float64), (len(rows), len(SECOND_LOOK_FEATURES)))


def _again(own: Vote, other: Vote, classifiers: Mapping[Route, NilClassifier]) -> Vote:
    classifier, rows = classifiers[own.path], second_look_rows(own, other)
    confidences = classifier.logistic.probabilities(rows, SECOND_LOOK_FEATURES).round(4).tolist()
    candidates = [
        replace(c, confidence=p) for c, p in zip(own.candidates, confidences, strict=True)
    ]
    return classifier.vote(own.path, own.name, candidates)


def _log_odds(probability: float) -> float:
    return math.log((probability + _LEAST) / (1 - probability + _LEAST))
