"""Characters that have a plainer form or none, and addresses on the internet."""

import unicodedata
from collections.abc import Iterator

import regex

from enlaza.text.view.edits import BREAK, Edit, replacing

_LINE_END = regex.compile(r"\r\n?")
_ODD = regex.compile(
    r"\xad\n *|[\p{Cf}\v\f\r\x1c-\x1f\x85\u2029\xa0\u1680\u2000-\u200a\u202f\u205f\u3000"
    # Hyphens, ligatures, full-width forms, and the mathematical letters that posts use as bold.
    r"\u2010\u2011\ufb00-\ufb06＆０-９Ａ-Ｚａ-ｚ\U0001d400-\U0001d7ff]"
)
_IN_URL = r"[[!-~\p{Latin}]--[<>\"()\[\]]]"
_URL = regex.compile(
    # Chinese goes on with no space after a URL, so Han characters count only as a whole part of it.
    rf"(?V1i)(?:(?:https?|ftp)://|(?<![a-z0-9])www\.)"
    rf"(?:{_IN_URL}|\({_IN_URL}*+\)|(?<=[/=])\p{{Han}}++)+(?<![.,;:!?'])"
)
_URL_SIGN = regex.compile(r"://|[wW]\.")
_IN_MAILBOX = r"[\p{Latin}0-9._%+-]"
_EMAIL = regex.compile(
    rf"(?<!{_IN_MAILBOX})(?:mailto:)?{_IN_MAILBOX}++@[A-Za-z0-9-]++(?:\.[A-Za-z0-9-]++)++"
)
_ADDRESS = regex.compile(f"{_URL.pattern}|{_EMAIL.pattern}")


def line_ends(text: str) -> Iterator[Edit]:
    if "\r" in text:
        yield from replacing(_LINE_END, text, "\n")


def plain_forms(text: str) -> Iterator[Edit]:
    return replacing(_ODD, text, _plain)


def addresses(text: str) -> Iterator[Edit]:
    """A break takes the place of each, so that the names on its two sides stay apart."""
    if "@" in text:
        yield from replacing(_ADDRESS, text, BREAK)
    elif _URL_SIGN.search(text):
        yield from replacing(_URL, text, BREAK)


def _plain(odd: str) -> str:
    category = unicodedata.category(odd[0])
    if category == "Cf":
        return ""
    if odd.isspace():
        return " " if category == "Zs" else BREAK
    return "-" if category == "Pd" else unicodedata.normalize("NFKC", odd)
