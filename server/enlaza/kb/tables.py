"""The one shape that a compiled KB is made of: a list of values for each 64-bit key.

A table is three flat files: the sorted keys, where each one's values start, and the values.
"""

import mmap
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from xxhash import xxh3_64_intdigest

Rows = NDArray[Any]

KEY = np.dtype("<u8")
PARTS = 256
"""A table is sorted in this many parts, so that memory holds only one."""
_BUFFERED = 150_000
_MANY = 200
"""From about this many values, `_places` is faster than numpy's search."""


def key_of(text: str) -> int:
    """Two of 100 million texts share a key once in 4,000 KBs, and then only share candidates."""
    return xxh3_64_intdigest(text.encode())


def part_of(key: Any) -> Any:
    return key >> 56


def mapped(path: Path, dtype: DTypeLike) -> Rows:
    if not path.stat().st_size:
        return np.empty(0, dtype)
    with path.open("rb") as file:
        return np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), dtype)


def append(path: Path, content: bytes | bytearray) -> None:
    with path.open("ab") as file:
        file.write(content)


class Table:
    def __init__(self, stem: Path, dtype: DTypeLike) -> None:
        self.keys = mapped(stem.with_suffix(".keys"), KEY)
        self._values = mapped(stem.with_suffix(".values"), dtype)
        # For one key at a time, these are several times as fast as arrays.
        self._keys = self.keys.data.cast("B").cast("Q")
        self._starts = mapped(stem.with_suffix(".starts"), KEY).data.cast("B").cast("Q")

    def __getitem__(self, key: int) -> Rows:
        at = bisect_left(self._keys, key)
        if at == len(self._keys) or self._keys[at] != key:
            return self._values[:0]
        return self._values[self._starts[at] : self._starts[at + 1]]


def among(wanted: Rows, ordered: Rows) -> NDArray[np.bool_]:
    """Which of the wanted values a sorted array holds, without reading all of it."""
    if not len(ordered):
        return np.zeros(len(wanted), dtype=np.bool_)
    at = _places(wanted, ordered) if len(wanted) > _MANY else ordered.searchsorted(wanted)
    found: NDArray[np.bool_] = ordered[at % len(ordered)] == wanted
    return found


def _places(wanted: Rows, ordered: Rows) -> Rows:
    """Binary searches in step, so that they wait for memory together and not in turn."""
    at, size = np.zeros(len(wanted), np.intp), len(ordered)
    while half := size // 2:
        at += half * (ordered[at + half] <= wanted)
        size -= half
    return at


def write_table(stem: Path, parts: Iterable[tuple[Rows, Rows, bytes]]) -> None:
    """Join parts in key order. Each has its keys, their numbers of values, and the values."""
    paths = [stem.with_suffix(suffix) for suffix in (".keys", ".starts", ".values")]
    for path, content in zip(paths, (b"", bytes(KEY.itemsize), b""), strict=True):
        path.write_bytes(content)
    total = 0
    for keys, counts, values in parts:
        ends = total + np.cumsum(counts)
        contents = keys.astype(KEY).tobytes(), ends.astype(KEY).tobytes(), values
        for path, content in zip(paths, contents, strict=True):
            append(path, content)
        total += int(counts.sum())


class TableBuilder:
    """Takes rows of a key and a value's fields, in any order and any number."""

    def __init__(
        self, stem: Path, dtype: np.dtype[Any], order: Callable[[Rows], Sequence[Rows]]
    ) -> None:
        """`order` gives the columns to sort one key's values by, the weightiest first."""
        self._stem, self._dtype, self._order = stem, dtype, order
        self._row = np.dtype([("key", KEY), *dtype.descr])
        self._rows: list[tuple[Any, ...]] = []

    def add(self, rows: Iterable[tuple[Any, ...]]) -> None:
        self._rows += rows
        if len(self._rows) > _BUFFERED:
            self._spill()

    def write(self) -> None:
        self._spill()
        write_table(self._stem, self._sorted_parts())

    def _spill(self) -> None:
        rows = np.array(self._rows, self._row)
        self._rows.clear()
        parts = part_of(rows["key"]).astype(np.uint8)
        for part in np.unique(parts):
            append(self._stem.with_suffix(f".{part}"), rows[parts == part].tobytes())

    def _sorted_parts(self) -> Iterator[tuple[Rows, Rows, bytes]]:
        for part in range(PARTS):
            if (path := self._stem.with_suffix(f".{part}")).exists():
                rows = np.fromfile(path, self._row)
                path.unlink()
                rows = rows[np.lexsort([rows["key"], *self._order(rows)][::-1])]
                values = rows[list(self._dtype.names or ())].astype(self._dtype)
                yield *np.unique(rows["key"], return_counts=True), values.tobytes()
