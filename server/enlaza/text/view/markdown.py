"""The marks of Markdown, and those that quote a mail.

Markdown's parsers give no offsets within a line, and would read any text as Markdown.
"""

from collections.abc import Iterator

import regex

from enlaza.text.view.edits import BREAK, Edit

_QUOTED = regex.compile(r"(?m)^(?: {0,3}>(?![=\d]|[._]?<))++ ?|^")
_LINE_MARK = regex.compile(
    r"(?m)^[ \t]*+(?:"
    r"(?:#{2,6}|#(?! \p{Ll})) ++(?P<heading>[^\n]*+)"
    r"|[-=*_|:][-=*_|: ]{2,}+$"  # A rule, or what underlines a heading or a table's head.
    r"|(?:```|~~~)[\w+-]*+$"
    r"|[-*+•·▪◦‣●■] ++(?:\[[ xX]\] )?"
    r")"
)
_LINK = regex.compile(
    r"!?\[(?P<label>(?:[^\[\]]|\[[^\[\]]*+\])*+)\]"
    r"""\((?=[^\s()]*?[/.#:])(?:[^\s()]|\([^\s()]*+\))++(?: "[^"\n]*+")?\)"""
)
# One star between Han characters hides part of a name, as in 王*明, and so may two: 张**和李**.
_EMPHASIS = regex.compile(
    r"(?<![\p{Latin}\d*])(\*\*\*?)(?![\s、，]|[和与及]\p{Han}\*)([^*]++)(?<!\s)\1(?![\p{Latin}\d*])"
    r"|(?<![\w*])(\*)(?!\s)([^*]++)(?<!\s)\*(?![\w*])"
    r"|(?<![\w@#/])(__?)(?!\s|\p{Ll}++_)([^_]++)(?<!\s)\5(?!\w)"
    r"|(?<![\p{Latin}\d~])(~~)(?=\w)([^~\n]++)(?<!\s)~~(?!~)"
    r"|(?<![\p{Latin}\d`])(`)(?!\s)([^`\n]++)(?<!\s)`(?![\p{Latin}\d`])"
)
_LONGEST_EMPHASIS = 500


def quotation_marks(text: str) -> Iterator[Edit]:
    """Lines that are quoted equally deep may be one wrapped sentence, and others are not."""
    if ">" not in text:
        return
    before = 0
    for marks in _QUOTED.finditer(text):
        start, end, depth = *marks.span(), marks[0].count(">")
        if start and depth != before:
            yield start - 1, start, f"\n{BREAK}"
        if depth:
            yield start, end, ""
        before = depth


def line_marks(text: str) -> Iterator[Edit]:
    for mark in _LINE_MARK.finditer(text):
        if heading := (mark["heading"] or "").rstrip():
            start = mark.start("heading")
            yield mark.start(), start, BREAK
            unmarked = heading.rstrip("#")
            end = start + len(unmarked if unmarked.endswith(" ") else heading)
            if end < len(text):
                yield end, min(mark.end() + 1, len(text)), f"{BREAK}\n"
        else:
            yield mark.start(), mark.end(), BREAK


def links(text: str) -> Iterator[Edit]:
    """Only the label stays."""
    if "](" in text:
        for link in _LINK.finditer(text):
            yield from _all_but(link, "label")


def emphasis(text: str) -> Iterator[Edit]:
    if any(mark in text for mark in "*_~`"):
        for found in _EMPHASIS.finditer(text):
            if len(found[0]) <= _LONGEST_EMPHASIS and "\n\n" not in found[0]:
                yield from _all_but(found, found.lastindex or 0)


def _all_but(found: regex.Match[str], group: str | int) -> Iterator[Edit]:
    yield found.start(), found.start(group), ""
    yield found.end(group), found.end(), ""
