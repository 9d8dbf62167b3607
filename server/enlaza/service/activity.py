"""Whether the server is working for a call, or only waiting for its client."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass(slots=True, eq=False)
class Activity:
    jobs: int = 0
    last_worked: float = field(default_factory=time.monotonic)

    @property
    def idle_seconds(self) -> float:
        return 0 if self.jobs else time.monotonic() - self.last_worked


current_activity: ContextVar[Activity] = ContextVar("activity")
"""That of the call which started the running task."""


@contextmanager
def working() -> Iterator[None]:
    """The current call, if there is one, is not idle during this block."""
    activity = current_activity.get(None) or Activity()
    activity.jobs += 1
    try:
        yield
    finally:
        activity.jobs -= 1
        activity.last_worked = time.monotonic()
