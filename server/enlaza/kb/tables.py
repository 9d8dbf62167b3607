"""The two memory-mapped shapes that a compiled KB is made of."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from marisa_trie import Trie
from numpy.typing import NDArray


def mapped(path: Path) -> NDArray[Any]:
    # A plain view slices several times faster than the memmap subclass.
    return np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))


class Lists:
    """A list of values for each number from zero up."""

    def __init__(self, stem: Path) -> None:
        self._starts = mapped(stem.with_suffix(".starts.npy"))
        self._values = mapped(stem.with_suffix(".values.npy"))

    def __getitem__(self, number: int) -> NDArray[Any]:
        return self._values[self._starts[number] : self._starts[number + 1]]

    @staticmethod
    def write(stem: Path, lengths: NDArray[Any], values: NDArray[Any]) -> None:
        np.save(stem.with_suffix(".starts.npy"), np.concatenate(([0], np.cumsum(lengths))))
        np.save(stem.with_suffix(".values.npy"), values)


class Postings:
    """A list of values for each string."""

    def __init__(self, stem: Path) -> None:
        self._keys = Trie().mmap(str(stem.with_suffix(".marisa")))
        self._lists = Lists(stem)

    def __getitem__(self, key: str) -> NDArray[Any]:
        number = self._keys.get(key)
        return self._lists[0][:0] if number is None else self._lists[number]

    @staticmethod
    def write(stem: Path, keys: Sequence[str], values: NDArray[Any], rank: NDArray[Any]) -> None:
        """Store `values[i]` under `keys[i]`. Within a key, the lowest `rank` comes first."""
        trie = Trie(keys)
        trie.save(str(stem.with_suffix(".marisa")))
        numbers = np.fromiter(map(trie.key_id, keys), dtype=np.uint32, count=len(keys))
        Lists.write(stem, np.bincount(numbers), values[np.lexsort((rank, numbers))])
