"""Work that pauses between windows, so that a scheduler can interleave documents.

A stage is a generator that yields whenever it has done a bounded amount of work, and returns its
result. Stages compose with `yield from`. Work that nobody advances any more costs nothing.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")

Steps = Generator[None, None, T]


def finish(steps: Steps[T]) -> T:
    """Run all the steps now, on this thread."""
    try:
        while True:
            next(steps)
    except StopIteration as stop:
        result: T = stop.value
        return result


def chunks(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def map_in_steps(function: Callable[[T], U], items: Sequence[T], size: int) -> Steps[list[U]]:
    """Apply a function to every item, pausing after each `size` of them."""
    results: list[U] = []
    for chunk in chunks(items, size):
        results += map(function, chunk)
        yield
    return results
