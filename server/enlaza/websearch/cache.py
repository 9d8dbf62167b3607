"""The hits of earlier searches, on disk. A name is stored only as a hash."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from enlaza.kb.sources.wikimedia.workspace import write_whole
from enlaza.websearch.hits import Hit

_KEPT_FOR = 7 * 24 * 3_600
"""Seconds. Someone who is new in the news soon has an article."""


class HitCache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, url: str, name: str) -> list[Hit] | None:
        path = self._path(url, name)
        with suppress(OSError, msgspec.DecodeError):
            if _is_fresh(path):
                return msgspec.json.decode(path.read_bytes(), type=list[Hit])
        return None

    def put(self, url: str, name: str, hits: list[Hit]) -> None:
        """Each write also clears what has expired beside it, so the cache does not keep growing."""
        write_whole(path := self._path(url, name), msgspec.json.encode(hits))
        for other in path.parent.iterdir():
            if not _is_fresh(other):
                other.unlink()

    def _path(self, url: str, name: str) -> Path:
        digest = hashlib.sha256(msgspec.json.encode([url, name])).hexdigest()
        return self._folder / digest[:2] / digest


def _is_fresh(path: Path) -> bool:
    return time.time() - path.stat().st_mtime < _KEPT_FOR
