"""Counts over items, which a collection keeps up to date as items come and go."""

from collections import Counter

Tally = Counter[tuple[str, str]]
"""A whole number for each heading and value, so that subtracting undoes adding exactly."""


def under(heading: str, tally: Tally) -> Counter[str]:
    return Counter({value: count for (own, value), count in tally.items() if own == heading})
