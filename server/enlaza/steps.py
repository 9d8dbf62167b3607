"""Work that pauses between windows, so that a scheduler can interleave documents.

A stage is a generator that yields whenever it has done a bounded amount of work, and returns its
result. Stages compose with `yield from`. Work that nobody advances any more costs nothing.
Work that waits for another thread yields the seconds for which it has nothing to do.
"""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")
U = TypeVar("U")

Steps = Generator[Any, None, T]
"""It yields None or seconds. Under a narrower type, mypy would refuse a bare `yield`."""

_POLL = 0.02


def finish(steps: Steps[T]) -> T:
    """Run all the steps now, on this thread."""
    try:
        while True:
            if pause := next(steps):
                time.sleep(pause)
    except StopIteration as stop:
        result: T = stop.value
        return result


def awaited(future: Future[T]) -> Steps[T]:
    """Let other work run until it is done. If this work is dropped, so is the future."""
    try:
        while not future.done():
            yield _POLL
        return future.result()
    finally:
        future.cancel()


def chunks(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def map_in_steps(function: Callable[[T], U], items: Sequence[T], size: int) -> Steps[list[U]]:
    """Apply a function to every item, pausing after each `size` of them."""
    results: list[U] = []
    for chunk in chunks(items, size):
        results += map(function, chunk)
        yield
    return results
