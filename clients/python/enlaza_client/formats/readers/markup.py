"""Parsing HTML and XML safely, and the text of an element."""

import re
from collections.abc import Callable
from typing import Any

from lxml import etree

from enlaza_client.formats import limits
from enlaza_client.formats.readers.paragraphs import joined

BLOCKS = frozenset(
    """address article aside blockquote body br caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu ol p pre section
    summary table td th title tr ul""".split()
)
"""The elements of HTML that start a new line."""

Element = Any


def parse(text: str, parser: Any) -> Element | None:
    """The root, or None if there is none. The text's own declaration of an encoding is ignored."""
    try:
        root = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        _check_limits(parser)
        if not text.strip():
            return None
        raise ValueError(f"it is not well-formed: {error.msg}") from error
    _check_limits(parser)
    return root


def _check_limits(parser: Any) -> None:
    """At one of its limits, a lenient parser stops and keeps what it has."""
    for entry in parser.error_log.filter_from_fatals():
        if "depth" in entry.message:
            raise ValueError(limits.TOO_DEEP)
        if entry.type_name == "ERR_RESOURCE_LIMIT":
            raise ValueError("one of its texts or entities is larger than the parser's limit")


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2].lower()


def text_of(
    root: Element, is_block: Callable[[Element], bool], is_hidden: Callable[[Element], bool]
) -> str:
    """A paragraph for each block."""
    paragraphs: list[list[str]] = [[]]

    def add(element: Element, is_preformatted: bool, depth: int) -> None:
        if depth > limits.NESTING:
            raise ValueError(limits.TOO_DEEP)

        def write(text: str) -> None:
            first, *others = re.split(r"\n\s*\n", text) if is_preformatted else [text]
            paragraphs[-1].append(first)
            paragraphs.extend([other] for other in others)

        write(element.text or "")
        for child in element:
            if isinstance(child.tag, str) and not is_hidden(child):
                if stands_alone := is_block(child):
                    paragraphs.append([])
                add(child, is_preformatted or name_of(child) == "pre", depth + 1)
                if stands_alone:
                    paragraphs.append([])
            write(child.tail or "")

    add(root, False, 1)
    return joined(map("".join, paragraphs))
