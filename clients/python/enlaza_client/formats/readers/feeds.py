"""RSS and Atom: a document for each entry, with its title and its content."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

import feedparser

from enlaza_client.formats.files import File
from enlaza_client.formats.readers.html import plain_text
from enlaza_client.formats.readers.paragraphs import joined
from enlaza_client.formats.readers.reading import Reading, damaged
from enlaza_client.formats.readers.records import Records
from enlaza_client.inputs import Input


def entries(file: File, reading: Reading, source: str, root: str) -> Iterator[Input]:
    with damaged("a feed"):
        # Given a string, it might take it for an address and fetch that.
        feed = feedparser.parse(
            BytesIO(source.lstrip().encode()),
            response_headers={"content-type": "application/xml; charset=utf-8"},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    # The options that name fields are for the tables that are read along with a feed.
    records = Records(file, Reading(date_order=reading.date_order, repeats=reading.repeats))
    name = _plain(feed.feed.get("title_detail"))
    for number, entry in enumerate(feed.entries, 1):
        title = _plain(entry.get("title_detail"))
        bodies = map(_plain, (*entry.get("content", ()), entry.get("summary_detail")))
        body = next(filter(None, bodies), "")
        record = {
            "id": entry.get("id") or entry.get("link"),
            "text": body if body.startswith(title) else f"{title}\n\n{body}".rstrip(),
            "date": entry.get("published") or dict(entry).get("updated"),
            "title": title,
            "author": entry.get("author"),
            "url": entry.get("link"),
            "feed": name,
        }
        yield records.document(record, "entry", number)
    if f"</{root}" not in source:
        raise ValueError(f"it is cut off, after {len(feed.entries)} entries")


def _plain(detail: Any) -> str:
    if not detail:
        return ""
    if "html" in detail["type"]:
        return plain_text(detail["value"])
    return joined(detail["value"].split("\n\n")) if detail["type"].startswith("text/") else ""
