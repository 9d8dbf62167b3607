"""Lookup keys for names. The text itself is never normalised."""

import unicodedata
from collections.abc import Iterable
from functools import cache

import regex
from opencc import OpenCC

from enlaza.names.script import has_han

_SILENT = regex.compile(r"[\p{M}\p{Cf}.'’]+")
_WORD = regex.compile(r"[\p{L}\p{N}]+")
_PART = regex.compile(r"\p{Han}|\P{Han}+")
# Letters with a stroke, and ligatures, which Unicode does not decompose.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_ASCII_FOLD = {code: " " for code in range(128) if not chr(code).isalnum()} | {
    ord(silent): "" for silent in ".'"
}


@cache
def _converter(configuration: str) -> OpenCC:
    return OpenCC(configuration)


def simplified(text: str) -> str:
    """Write Traditional characters as Simplified ones, keeping every offset."""
    if not has_han(text):
        return text
    # OpenCC takes C strings, which end at a NUL.
    return "\0".join(_converter("t2s").convert(part) for part in text.split("\0"))


def mainland(name: str) -> str:
    """Also replace Taiwanese vocabulary (歐巴馬 → 奥巴马), which can change the length."""
    return str(_converter("tw2sp").convert(name)) if has_han(name) else name


def name_words(name: str) -> list[str]:
    """Split a name into words, folding case, width, accents and Chinese script."""
    if name.isascii():  # A fast path, which most names take.
        return name.lower().translate(_ASCII_FOLD).split()
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKC", name).casefold())
    return _WORD.findall(simplified(_SILENT.sub("", folded).translate(_PLAIN_LETTERS)))


def name_key(name: str) -> str:
    """Fold a name so that "U.S." and "US", or "Wal-Mart" and "Walmart", are one key."""
    return "".join(name_words(name))


def split_han(words: Iterable[str]) -> list[str]:
    """Make each Han character a word of its own."""
    return [part for word in words for part in (_PART.findall(word) if has_han(word) else [word])]
