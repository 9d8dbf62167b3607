"""Places that are written with their region: "Paris, Texas"."""

from itertools import pairwise
from typing import NamedTuple

import regex

from enlaza.document import PLACES, Document, Kind
from enlaza.languages import any_pattern

_COMMA = regex.compile(r", ?")
_AND = regex.compile(f",? {any_pattern(lambda patterns: patterns.conjunction)} ")


class Address(NamedTuple):
    town: str
    region: str
    means_region: bool
    """Which of the two is asked about."""


def regions_of(document: Document) -> dict[int, int]:
    """For each such mention, its region's. "Delaware, Ohio and Iowa" is a list, and has none."""
    mentions = document.mentions
    places = [at for at, m in enumerate(mentions) if m.kind is Kind.NAM and m.type in PLACES]

    def joined(left: int, right: int, by: regex.Pattern[str]) -> bool:
        start, end = mentions[left].end, mentions[right].start
        return start <= end and bool(by.fullmatch(document.text, start, end))

    runs: list[list[int]] = []
    for at in sorted(places, key=lambda at: mentions[at].start):
        if not runs or not joined(runs[-1][-1], at, _COMMA):
            runs.append([])
        runs[-1].append(at)
    return {
        run[0]: run[1]
        for run, following in pairwise([*runs, []])
        if len(run) == 2 and not (len(following) == 1 and joined(run[1], following[0], _AND))
    }
