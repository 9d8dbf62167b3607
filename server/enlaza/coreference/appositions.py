"""A noun that stands beside a name and says what it is: "the chancellor, Ann Lee"."""

from itertools import pairwise

import regex

from enlaza.document import Document, Kind, Mention
from enlaza.languages import any_pattern

_ARTICLE = any_pattern(lambda patterns: patterns.article)
_OPENING = regex.compile(rf", (?:{_ARTICLE} (?:[\w'’-]+ ){{0,4}}|(?:[\w'’-]+ )?)")
_CLOSING = regex.compile(
    rf" {any_pattern(lambda patterns: patterns.complement)}\b|(?: \p{{Ll}}+)?,|[.;]|$"
)


def are_apposed(text: str, nominal: Mention, name: Mention) -> bool:
    if nominal.type is not name.type:
        return False
    if nominal.end <= name.start:
        gap = text[nominal.end : min(name.start, nominal.end + 3)]
        return gap in ("", " ") or (gap == ", " and text[name.end : name.end + 1] in ",.")
    is_opened = name.end <= nominal.start and _OPENING.fullmatch(text, name.end, nominal.start)
    return bool(is_opened and _CLOSING.match(text, nominal.end))


def appositions(document: Document) -> list[tuple[int, int]]:
    """Each name and a noun in apposition to it, by their places among the mentions."""
    ordered = sorted(enumerate(document.mentions), key=lambda pair: pair[1].start)
    return [
        (name_at, nominal_at)
        for pair in pairwise(ordered)
        for (name_at, name), (nominal_at, nominal) in (pair, pair[::-1])
        if (name.kind, nominal.kind) == (Kind.NAM, Kind.NOM)
        and are_apposed(document.text, nominal, name)
    ]


def described_names(document: Document) -> set[int]:
    """Where among its mentions the names are that have a noun in apposition."""
    return {name for name, _ in appositions(document)}
