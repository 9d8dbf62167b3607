"""Tags and character references, of HTML and XML.

A parser would also take "a <b and c> d" for a tag, since it knows that its input is HTML.
"""

from collections.abc import Iterator
from html import unescape
from html.entities import html5

import regex

from enlaza.text.view.edits import BREAK, PARAGRAPH, Edit, replacing

_NAME = r"[A-Za-z][A-Za-z0-9:_.-]*+"
_VALUE = r"""\s*+=\s*+(?P<value>"[^"]*+"|'[^']*+'|[^\s<>]++)"""
_MARKUP = regex.compile(
    rf"<(?:(?P<closing>/)?(?P<name>{_NAME})"
    rf"""(?P<attribute>(?:\s++|(?<=["']))[A-Za-z_:@][\w:.-]*+(?:{_VALUE})?+){{0,60}}+"""
    r"\s*+(?P<empty>/)?>|(?P<comment>!--)|!\[CDATA\[|(?:!(?i:doctype)|\?xml|!\[)[^<>]*+>)|\]\]>"
)
_CLOSING = regex.compile(rf"</({_NAME})\s*+>")
_WRAP = regex.compile(r"(?<!\w-)\n")  # After a hyphen it may break a word, which is judged later.
_REFERENCE = regex.compile(
    r"&(?:#[0-9]{1,7};|#[xX][0-9A-Fa-f]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};|nbsp)"
)

_INLINE = frozenset(
    "a abbr b bdi bdo big cite code del dfn em font i ins kbd mark nobr q s samp small span strike "
    "strong time tt u var wbr".split()
)
_PARAGRAPHS = frozenset("p h1 h2 h3 h4 h5 h6 title headline blockquote".split())
# Within these, the source's line ends are only spaces.
_FLOWING = (_PARAGRAPHS | {"li", "td", "th", "dd", "dt"}) - {"blockquote"}
_UNSEEN = frozenset({"script", "style"})
_NEEDS_NO_CLOSING = frozenset(
    "b body br dd div dt em head hr html i li ol p span strong table td th tr u ul wbr".split()
)


def tags(text: str) -> Iterator[Edit]:
    if "<" not in text:
        return
    last_closing = {found[1].lower(): found.start() for found in _CLOSING.finditer(text)}
    last_comment_end, has_cdata = text.rfind("-->"), "<![CDATA[" in text
    at, end, flowing, closed_at = 0, 0, False, -1
    while found := _MARKUP.search(text, end):
        (start, end), name = found.span(), (found["name"] or "").lower()
        is_closed = last_closing.get(name, -1) >= end
        if (
            (name and not (is_closed or _is_plainly_a_tag(found, name)))
            or (found["comment"] and last_comment_end < end)
            or (found[0] == "]]>" and not has_cdata)
        ):
            continue
        if flowing:
            yield from ((wrap.start(), wrap.end(), " ") for wrap in _WRAP.finditer(text, at, start))
        opens = not (found["closing"] or found["empty"])
        if found["comment"]:
            end = text.index("-->", end) + len("-->")
        elif name in _UNSEEN and opens and is_closed:
            closings = _CLOSING.finditer(text, end)
            end = next(closing.end() for closing in closings if closing[1].lower() == name)
        if name and name not in _INLINE:
            flowing = name in _FLOWING and opens and is_closed if name != "br" else flowing
            yield start, end, PARAGRAPH if name in _PARAGRAPHS else BREAK
        else:
            # Links or labels side by side are a menu, while editors also cut words into spans.
            is_next_item = (
                start == closed_at and opens and (name == "a" or text[end : end + 1].isupper())
            )
            yield start, end, BREAK if is_next_item else ""
        at, closed_at = end, end if found["closing"] else -1


def references(text: str) -> Iterator[Edit]:
    if "&" in text:
        yield from replacing(_REFERENCE, text, _decoded)


def _is_plainly_a_tag(found: regex.Match[str], name: str) -> bool:
    if found["closing"] or found["empty"] or found["value"]:
        return True
    return name in _NEEDS_NO_CLOSING and not found["attribute"]


def _decoded(reference: str) -> str:
    name = reference[1:]
    return unescape(reference) if name.startswith("#") or name in html5 else reference
