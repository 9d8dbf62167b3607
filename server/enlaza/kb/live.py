"""A KB that follows its folder, so that a running server sees changes and rebuilds."""

import logging
import time
from pathlib import Path

from enlaza.errors import KnowledgeBaseError
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.manifest import MANIFEST

log = logging.getLogger(__name__)

_RETRY_SECONDS = 0.5
_RETRY_FACTOR = 20
"""A large KB that stays damaged is checked for at most one part in so many of the time."""


class LiveKb:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        self._stamp = self._read_stamp()
        self._kb = KnowledgeBase(folder)
        self._retry_at: float | None = None

    def __call__(self) -> KnowledgeBase:
        """The latest version that could be opened. Whoever holds an earlier one keeps it whole."""
        stamp, now = self._read_stamp(), time.monotonic()
        is_new = stamp != self._stamp
        if is_new or (self._retry_at is not None and now >= self._retry_at):
            self._stamp, self._retry_at = stamp, None
            try:
                self._kb = KnowledgeBase(self._folder)
                log.info("Using version %s of the KB.", self._kb.manifest.fingerprint)
            except (KnowledgeBaseError, OSError) as error:
                # It may be half copied, and the rest will not change its manifest.
                spent = time.monotonic() - now
                self._retry_at = now + max(_RETRY_SECONDS, _RETRY_FACTOR * spent)
                if is_new:
                    log.warning("Keeping the KB as it was, until the new one is whole: %s", error)
        return self._kb

    def _read_stamp(self) -> tuple[int, int] | None:
        try:
            status = (self._folder / MANIFEST).stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns
