"""One request at a time and no faster than Wikimedia allows, among all who share a cache."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from enlaza.kb.sources.wikimedia.etiquette import INTERVAL

_POLL = 0.02
_LONGEST_QUEUE = 120
"""Seconds. Only a process that has been stopped in its turn makes the others wait so long."""
_LONGEST_PAUSE = 3_600


class Turns:
    def __init__(self, folder: Path) -> None:
        self._lock, self._next = folder / "turn.lock", folder / "next-turn"

    @contextmanager
    def turn(self) -> Iterator[None]:
        time.sleep(2 * _POLL)  # Or else this process would take every turn.
        with FileLock(self._lock).acquire(_LONGEST_QUEUE, _POLL):
            yield

    def delay(self) -> float:
        """Seconds until the next request may start. This and `postpone` are for one's own turn."""
        with suppress(FileNotFoundError, ValueError):
            seconds = float(self._next.read_text()) - time.time()
            if 0 < seconds <= _LONGEST_PAUSE:  # More means that the clock was set back.
                return seconds
        return 0

    def postpone(self, seconds: float = INTERVAL) -> None:
        self._next.write_text(str(time.time() + min(max(seconds, INTERVAL), _LONGEST_PAUSE)))
