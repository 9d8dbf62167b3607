"""TAC's query files, which up to 2014 held the mentions that a tab file links."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from enlaza_client.formats.files import FormatError, opened

_LETTER = "[0-9A-Za-zÀ-ÿ_]"


class Query(NamedTuple):
    document_id: str
    name: str | None
    span: tuple[int, int] | None
    """None up to 2011, when a query was only a name and a document."""


def read_queries(tab_files: Sequence[Path]) -> dict[str, Query]:
    """The queries beside these files. An earlier file's win, and those with its own name most."""
    queries: dict[str, Query] = {}
    for tab in reversed(tab_files):
        own = tab.with_suffix(".xml")
        for path in [own] if own.exists() else sorted(tab.parent.glob("*.xml")):
            with opened(path) as file:
                if "<kbpentlink" in file.opening or "<query " in file.opening:
                    queries |= _queries(path, file.content())
    return queries


def _queries(path: Path, content: bytes) -> dict[str, Query]:
    try:
        return {
            query.attrib["id"]: Query(
                query.findtext("docid", "").strip(),
                query.findtext("name"),
                None if start is None else (int(start), int(query.findtext("end", "")) + 1),
            )
            for query in ElementTree.fromstring(content).iter("query")
            for start in [query.findtext("beg")]
        }
    except (ElementTree.ParseError, KeyError, ValueError) as error:
        raise FormatError(f"{path} is not a TAC query file: {error}") from error


def first_span(name: str, text: str) -> tuple[int, int]:
    """Where a name first stands: as whole words if it ever does, and else in any case or word."""
    letters = r"\s*".join(map(re.escape, "".join(name.split()))).replace("&", "&(?:amp;)?")
    whole = f"(?<!{_LETTER}){letters}(?!{_LETTER})"
    for pattern in (whole, f"(?i){whole}", letters):
        if found := re.search(pattern, text):
            return found.span()
    raise ValueError(f"its source document does not have the name {name!r}")
