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

AFTER_THE_OTHERS = 0.0
"""The pause of work that could go on at once, but gains if other work catches up first."""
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


def together(group: dict[T, Steps[U]], deliver: Callable[[T, U], object]) -> Steps[None]:
    """Advance a group's work side by side, so that it reaches each model at the same time.

    Work leaves the group when its result is delivered. Taking it out earlier cancels it.
    """
    pauses: dict[T, float | None] = {}
    while group:
        if not (ready := [key for key in group if pauses.get(key) is None]):
            yield min(pauses[key] or 0 for key in group)
            ready = [*group]
        for key in filter(group.__contains__, ready):
            try:
                pauses[key] = next(group[key])
            except StopIteration as stop:
                del group[key]
                deliver(key, stop.value)
            yield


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
