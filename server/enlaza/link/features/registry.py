"""Marking a function as a feature. Its name is what explanations show and `--without` takes."""

from collections.abc import Callable

from enlaza.link.features.evidence import Evidence

Feature = Callable[[Evidence], float]

UNKNOWN = -1.0
FEATURES: list[Feature] = []
MONOTONE: set[str] = set()
"""The features whose higher values can never count against a candidate."""


def feature(function: Feature) -> Feature:
    FEATURES.append(function)
    return function


def monotone(function: Feature) -> Feature:
    MONOTONE.add(function.__name__)
    return feature(function)
