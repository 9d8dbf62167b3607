"""HTML: the text that a reader sees, without the site's menus."""

import re
from collections.abc import Iterator
from contextlib import suppress

from lxml import etree

from enlaza_client.formats.files import File
from enlaza_client.formats.readers.dates import AmbiguousDateError, iso_date
from enlaza_client.formats.readers.markup import BLOCKS, Element, name_of, parse, text_of
from enlaza_client.formats.readers.paragraphs import one_line
from enlaza_client.formats.readers.reading import Reading, whole_file
from enlaza_client.inputs import Input

_NOT_TEXT = frozenset(
    """audio button canvas datalist iframe math nav noscript object rp rt script select style svg
    template textarea title video""".split()
)
_SITE_ROLES = {"navigation", "search", "contentinfo"}
_UNDISPLAYED = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
_DATES = "article:published_time", "datepublished", "date", "dc.date", "pubdate"
# The parser would drop what follows an end, which a browser shows. Old pages leave hundreds of
# fonts open, which would pass for deep nesting.
_IGNORED = re.compile(r"(?i)</(?:body|html)\s*>|</?font\b[^<>]*>")


def read(file: File, reading: Reading) -> Iterator[Input]:
    yield page(file, reading, file.text())


def page(file: File, reading: Reading, source: str) -> Input:
    if (root := _parse(source)) is None:
        return whole_file(file, reading, "")
    text, title = _visible(root), one_line(root.findtext("head/title") or "")
    if title not in text:
        text = f"{title}\n\n{text}".rstrip()
    said = {
        (meta.get("property") or meta.get("itemprop") or meta.get("name") or "").lower(): content
        for meta in root.iter("meta")
        if (content := meta.get("content"))
    }
    date = None
    with suppress(AmbiguousDateError):
        date = next(filter(None, (iso_date(said[name]) for name in _DATES if name in said)), None)
    metadata = {"title": title, "author": said.get("author"), "url": said.get("og:url")}
    return whole_file(file, reading, text, date, metadata)


def plain_text(source: str) -> str:
    if "<" not in source and "&" not in source:
        return one_line(source)
    root = _parse(source)
    return "" if root is None else _visible(root)


def _parse(source: str) -> Element | None:
    # A saved page can hold its images as very long attributes.
    return parse(_IGNORED.sub("", source), etree.HTMLParser(encoding="utf-8", huge_tree=True))


def _visible(root: Element) -> str:
    return text_of(root, lambda element: name_of(element) in BLOCKS, _is_hidden)


def _is_hidden(element: Element) -> bool:
    if element.tag in _NOT_TEXT:
        return True
    if element.tag == "footer":  # An article's own footer is part of it, and a site's is not.
        return next(element.iterancestors("article", "main", "blockquote"), None) is None
    attributes = element.attrib
    return (
        bool(attributes)
        and element.tag != "body"  # Some pages hide it until a script has run.
        and (
            "hidden" in attributes
            or attributes.get("role") in _SITE_ROLES
            or bool(_UNDISPLAYED.search(attributes.get("style", "")))
        )
    )
