"""Lookup keys for names. The text itself is never normalised."""

import unicodedata
from collections.abc import Iterable
from functools import cache

import regex
from opencc import OpenCC

from enlaza.names.script import has_han

_SILENT = regex.compile(r"[\p{M}\p{Cf}.'’]+")
_SEPARATOR = regex.compile(r"[^\p{L}\p{N}]")
_PART = regex.compile(r"\p{Han}|\P{Han}+")
# Letters with a stroke, and ligatures, which Unicode does not decompose.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_REMEMBERED_BELOW = 0x10000


class _Folding(dict[int, str | None]):
    """For `str.translate`: each character folded, or a space if it is no part of a word.

    A silent one is None, since an empty string would keep `translate` off its fast path.
    """

    def __missing__(self, code: int) -> str | None:
        plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKC", chr(code)).casefold())
        folded = _SEPARATOR.sub(" ", _SILENT.sub("", plain).translate(_PLAIN_LETTERS)) or None
        if code < _REMEMBERED_BELOW:
            self[code] = folded
        return folded


_FOLDING = _Folding()


@cache
def _converter(configuration: str) -> OpenCC:
    return OpenCC(configuration)


def simplified(text: str) -> str:
    """Write Traditional characters as Simplified ones, keeping every offset."""
    if not has_han(text):
        return text
    # OpenCC takes C strings, which end at a NUL.
    return "\0".join(map(_converter("t2s").convert, text.split("\0")))


def mainland(name: str) -> str:
    """Also replace Taiwanese vocabulary (歐巴馬 → 奥巴马), which can change the length."""
    return str(_converter("tw2sp").convert(name)) if has_han(name) else name


def name_words(name: str) -> list[str]:
    """Split a name into words, folding case, width, accents and Chinese script."""
    return simplified(name.translate(_FOLDING)).split()


def name_key(name: str) -> str:
    """Fold a name so that "U.S." and "US", or "Wal-Mart" and "Walmart", are one key."""
    return "".join(name_words(name))


def split_han(words: Iterable[str]) -> list[str]:
    """Make each Han character a word of its own."""
    return [part for word in words for part in (_PART.findall(word) if has_han(word) else [word])]
