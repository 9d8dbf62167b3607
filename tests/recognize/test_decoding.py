"""Decoding, checked against a count of every valid tagging."""

from collections import Counter

import numpy as np
import pytest

from enlaza.document import EntityType, Kind
from enlaza.recognize import decoding
from enlaza.recognize.decoding import Lattice
from enlaza.recognize.tags import (
    BEGIN,
    END,
    INSIDE,
    KINDS,
    OUTSIDE,
    SINGLE,
    TAG_COUNT,
    TYPES,
    positions,
    tag,
)


def scored(*words):
    """Each word is a dictionary of its likely tags' scores."""
    scores = np.full((len(words), TAG_COUNT), -40, dtype=np.float32)
    for row, word in zip(scores, words, strict=True):
        row[list(word)] = list(word.values())
    return scores


def name(position, type_=EntityType.ORG):
    return tag(Kind.NAM, type_, position)


def best(scores, line_starts=()):
    spans = Lattice(scores, [0, *line_starts]).spans()
    return [(spans.firsts[at], spans.lasts[at]) for at in spans.best]


def taggings(scores, first=0):
    """Every valid tagging as its spans and its odds."""
    if first == len(scores):
        yield (), 1.0
        return
    for spans, odds in taggings(scores, first + 1):
        yield spans, odds * np.exp(scores[first, OUTSIDE])
    for last in range(first, len(scores)):
        words, places = range(first, last + 1), np.array(positions(last + 1 - first))
        for kind in KINDS:
            own = sum(np.exp(scores[words, tag(kind, t, BEGIN) + places].sum()) for t in TYPES)
            for spans, odds in taggings(scores, last + 1):
                yield ((first, last, KINDS.index(kind)), *spans), odds * own


@pytest.mark.parametrize("seed", range(3))
def test_probabilities_and_the_best_tagging_are_those_of_all_valid_taggings(seed, monkeypatch):
    monkeypatch.setattr(decoding, "_TEMPERATURE", 1)
    monkeypatch.setattr(decoding, "_PLAUSIBLE_SPAN", -np.inf)
    scores = np.random.default_rng(seed).normal(size=(5, TAG_COUNT)).astype(np.float32)
    scores[:, OUTSIDE] += 2
    every = dict(taggings(scores))
    expected = Counter()
    for spans, odds in every.items():
        expected.update(dict.fromkeys(spans, odds / sum(every.values())))

    found = Lattice(scores, [0]).spans()
    spans = list(zip(found.firsts, found.lasts, found.kinds, strict=True))
    assert dict(zip(spans, found.probabilities, strict=True)) == pytest.approx(expected, abs=1e-4)
    assert tuple(spans[at] for at in found.best) == max(every, key=every.get)


def test_a_sequence_that_no_spans_could_give_is_repaired():
    middle = {name(INSIDE, EntityType.PER): 3, name(INSIDE): 0, OUTSIDE: 0}
    words = {OUTSIDE: 5}, {name(BEGIN): 5, OUTSIDE: 0}, middle, {name(END): 5, OUTSIDE: 0}
    assert best(scored(*words)) == [(1, 3)]


def test_a_name_never_crosses_a_line_break():
    scores = scored(*({name(at): 9, name(SINGLE): 4, OUTSIDE: 0} for at in (BEGIN, END)))
    assert best(scores) == [(0, 1)]
    assert best(scores, line_starts=[1]) == [(0, 0), (1, 1)]


def test_a_name_is_found_when_only_its_type_is_in_doubt():
    word = {OUTSIDE: 0.3} | {name(SINGLE, type_): 0 for type_ in (EntityType.PER, EntityType.ORG)}
    assert best(scored(word)) == [(0, 0)]
    only = np.array([0])
    (types,) = Lattice(scored(word), [0]).types(only, only, only)
    assert types == pytest.approx([0.5, 0.5, 0, 0, 0])
