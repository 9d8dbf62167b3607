"""XML: a feed, a page, one of TAC's documents, or else one document with all its text."""

import re
from collections.abc import Iterator

from lxml import etree

from enlaza_client.formats import tac_sources
from enlaza_client.formats.files import File
from enlaza_client.formats.readers import html
from enlaza_client.formats.readers.markup import BLOCKS, Element, name_of, parse, text_of
from enlaza_client.formats.readers.reading import Reading, whole_file
from enlaza_client.inputs import Input

_COMMENT_OR_TAG = re.compile(r"(?s)<!--.*?(?:-->|\Z)|<([^\W\d][\w.:-]*)")
_INLINE = frozenset("a b em emph hi i italic bold span strong sub sup u".split())
_IN_A_FEED = {"rss": "<channel", "feed": "/atom", "rdf": "/rss/"}


def read(file: File, reading: Reading) -> Iterator[Input]:
    source = file.text()
    root = next((found[1] for found in _COMMENT_OR_TAG.finditer(source) if found[1]), "")
    kind = root.rpartition(":")[2].lower()
    if tac_sources.is_source(root, source):
        yield tac_sources.source_document(file.path, source)
    elif kind == "html":
        yield html.page(file, reading, source)
    elif kind in _IN_A_FEED and _is_feed(kind, source):
        from enlaza_client.formats.readers import feeds

        _parse(source, is_lenient=True)  # For its limits, which the feed's parser lacks.
        yield from feeds.entries(file, reading, source, root)
    else:
        element = _parse(source)
        yield whole_file(file, reading, "" if element is None else _text(element))


def _is_feed(kind: str, source: str) -> bool:
    return _IN_A_FEED[kind] in source[:10_000].lower() or (kind == "feed" and "<entry" in source)


def _parse(source: str, is_lenient: bool = False) -> Element | None:
    """No other file is opened, whatever the document's entities and its DTD refer to."""
    parser = etree.XMLParser(encoding="utf-8", resolve_entities="internal", recover=is_lenient)  # type: ignore[arg-type]
    return parse(re.sub(r"\A(\s+)(<\?xml[^>]*>)", r"\2\1", source), parser)


def _text(root: Element) -> str:
    """An element is part of a sentence if there is text beside it, and else a paragraph."""
    in_sentences: set[Element] = set()
    for parent in filter(len, root.iter("*")):
        texts = parent.text, *(child.tail for child in parent)
        is_phrase = parent.getparent() in in_sentences and name_of(parent) not in BLOCKS
        if is_phrase or any(text and text.strip() for text in texts):
            in_sentences.add(parent)
        for child in parent.iterchildren("*") if parent in in_sentences else ():
            # Two parts of a name, or two words around a line break, must not run together.
            touches = not child.tail and child.getnext() is not None
            if name_of(child) not in _INLINE and (touches or not (child.text or len(child))):
                child.tail = f"\n{child.tail or ''}"

    def is_block(element: Element) -> bool:
        name = name_of(element)
        if name in _INLINE or name in BLOCKS:
            return name in BLOCKS
        return element.getparent() not in in_sentences

    return text_of(root, is_block, lambda element: name_of(element) in ("script", "style"))
