"""Comparing two names."""

from collections.abc import Set
from functools import cached_property, lru_cache

import msgspec

from enlaza.names.keys import name_words, split_han
from enlaza.names.script import has_han
from enlaza.names.variants import bare_key


class Folded(msgspec.Struct, frozen=True, dict=True):
    """A name, ready to be compared."""

    key: str
    words: tuple[str, ...]
    """A Han character counts as a word."""
    is_han: bool = False

    @staticmethod
    @lru_cache(50_000)
    def of(name: str) -> "Folded":
        words = name_words(name)
        is_han = has_han(key := "".join(words))
        return Folded(key, tuple(split_han(words) if is_han else words), is_han)

    @cached_property
    def bare_key(self) -> str:
        return bare_key([*self.words])


@lru_cache(2_000)
def bigrams(key: str) -> frozenset[str]:
    return frozenset(map(str.__add__, f"^{key}", f"{key}$"))


def dice(ours: Set[str], theirs: Set[str]) -> float:
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))
