"""Plain paragraphs, from text whose white space is only layout."""

import re
from collections.abc import Iterable

_HAN = "[\u3001-\u303f\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]"
_BREAK_IN_CHINESE = re.compile(f"(?<={_HAN})[ \t]*[\r\n][ \t\r\n]*(?={_HAN})")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\xad\u200b\u2060\ufeff]")


def one_line(text: str) -> str:
    """Chinese has no spaces, so a line break between two of its characters stands for nothing."""
    return " ".join(_BREAK_IN_CHINESE.sub("", _INVISIBLE.sub("", text)).split())


def joined(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map(one_line, paragraphs)))
