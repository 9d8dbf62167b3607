"""Standard input that can say whether more has arrived, since its writer may wait for answers."""

import io
import os
import sys
from select import select
from typing import Any

_CHUNK_BYTES = 2**16
_BLANK = b" \t\r\n\0"


class WatchedStdin(io.RawIOBase):
    """It takes the place of `sys.stdin`, and gives out a line at a time, so no buffer hides any."""

    def __init__(self) -> None:
        self._descriptor = sys.stdin.fileno()
        self._arrived = io.BytesIO()
        self._text_end = 0
        self._is_at_the_start = True
        sys.stdin = io.TextIOWrapper(io.BufferedReader(self))

    def has_more(self) -> bool:
        is_buffered = self._arrived.tell() < self._text_end
        return is_buffered or bool(select([self._descriptor], [], [], 0)[0])

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not (part := self._arrived.readline(len(buffer))):
            chunk = os.read(self._descriptor, _CHUNK_BYTES)
            self._arrived, self._text_end = io.BytesIO(chunk), len(chunk.rstrip(_BLANK))
            # A format is told by more than its first line.
            read = self._arrived.read if self._is_at_the_start else self._arrived.readline
            part, self._is_at_the_start = read(len(buffer)), False
        buffer[: len(part)] = part
        return len(part)
