"""Where this process's time goes, for the server's metrics and the benchmark."""

import time
from collections import defaultdict
from typing import TypeVar

from enlaza.steps import Steps

T = TypeVar("T")

stage_seconds: defaultdict[str, float] = defaultdict(float)


def timed(stage: str, steps: Steps[T]) -> Steps[T]:
    """Count the time within the steps, and not that between them."""
    while True:
        start = time.perf_counter()
        try:
            pause = next(steps)
        except StopIteration as stop:
            result: T = stop.value
            return result
        finally:
            stage_seconds[stage] += time.perf_counter() - start
        yield pause
