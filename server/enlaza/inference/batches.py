"""Batching sequences of unequal length."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def by_token_budget(items: Iterable[T], length: Callable[[T], int], budget: int) -> list[list[T]]:
    """Group items of like length, so that little of a batch is padding."""
    batches: list[list[T]] = []
    for item in sorted(items, key=length):
        if not batches or length(item) * (len(batches[-1]) + 1) > budget:
            batches.append([])
        batches[-1].append(item)
    return batches
