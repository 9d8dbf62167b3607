"""The cells of tables that are written as plain text."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from enlaza.names.script import has_han
from enlaza.text.view.edits import BREAK, Edit

# In prose a space follows each of these.
_TIGHT_SEPARATOR = regex.compile(r"[,;](?<=\D.)\S|[,;][^\s\d]")
_QUOTED_OR_SEPARATOR = {
    separator: regex.compile(rf'(?<=^|{separator})"(?:[^"]|"")*+"(*SKIP)(*FAIL)|{separator}')
    for separator in ";,"
}
_PROSE = regex.compile(r"[。！？]|[.!?][\"”]?$")
_LINE = regex.compile(r"[^\n]+")
_WIDE_GAP = regex.compile(r"(?<=\S)  ++(?=\S)")


def separated_values(text: str) -> Iterator[Edit]:
    """A row has no space after its separators, and as many as a row next to it, or several.

    Chinese never has such a space, so there only the row next to it counts.
    """
    if not _TIGHT_SEPARATOR.search(text):
        return
    lines = [*_LINE.finditer(text)]
    found = [_separators(line[0]) for line in lines]
    for at, (line, places) in enumerate(zip(lines, found, strict=True)):
        if not places:
            continue
        beside = [n for n in (at - 1, at + 1) if 0 <= n < len(lines)]
        rows = [line, *(lines[n] for n in beside if len(found[n]) == len(places))]
        is_regular = len(rows) > 1 or (len(places) > 1 and not has_han(line[0]))
        if is_regular and not all(_PROSE.search(row[0]) for row in rows):
            yield from ((line.start() + place, line.start() + place + 1, BREAK) for place in places)
            if line.end() < len(text):
                yield line.end(), line.end() + 1, f"{BREAK}\n"


def aligned_columns(text: str) -> Iterator[Edit]:
    """Runs of spaces that end in the same column in two lines. Two may be only justified text."""
    if "   " not in text:
        return
    gaps = [
        {gap.end() - line.start(): gap.span() for gap in _WIDE_GAP.finditer(text, *line.span())}
        for line in _LINE.finditer(text)
    ]
    between_cells = set()
    for upper, lower in pairwise(gaps):
        for column in upper.keys() & lower.keys():
            if any(end - start > 2 for start, end in (upper[column], lower[column])):
                between_cells |= {upper[column], lower[column]}
    yield from ((start, end, "\t") for start, end in sorted(between_cells))


def _separators(line: str) -> list[int]:
    """Where a line's cells would be separated, if it were a row."""
    for pattern in _QUOTED_OR_SEPARATOR.values():
        places = [found.start() for found in pattern.finditer(line)]
        in_numbers = all(
            line[at - 1 : at].isdigit() and line[at + 1 : at + 2].isdigit() for at in places
        )
        if not in_numbers and not any(line[at + 1 : at + 2] == " " for at in places):
            return places if places != [len(line) - 1] else []
    return []
