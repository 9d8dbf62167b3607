"""Results and labelled documents as JSON Lines."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from enlaza_client.formats.files import at_line, numbered_lines
from enlaza_client.formats.readers.reading import Extracted
from enlaza_client.labels import Labelled, checked
from enlaza_client.values import Document, Mention, Result

EXTENSIONS = {".jsonl", ".ndjson", ".json"}


def parse_record(line: str) -> dict[str, Any]:
    """A document's line, whatever the case of its keys, and with nulls left out."""
    record = _tidy(msgspec.json.decode(line, type=dict))
    if type(record.get("id")) is int:
        record["id"] = str(record["id"])
    if isinstance(mentions := record.get("mentions"), list):
        record["mentions"] = [_tidy(m) if isinstance(m, dict) else m for m in mentions]
    return record


def _tidy(record: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in record.items() if value is not None}


def read_labelled(path: Path) -> Iterator[Labelled]:
    for number, line in numbered_lines(path):
        if line.strip():
            with at_line(path, number):
                yield checked(msgspec.convert(parse_record(line), Labelled, strict=False))


def result_line(document: Document, result: Result) -> str:
    return msgspec.json.encode(result_record(document, result)).decode() + "\n"


def result_record(document: Document, result: Result) -> dict[str, Any]:
    if result.error:
        return {"id": result.id, "error": result.error}
    optional = {"warnings": result.warnings, "date": document.date, "metadata": document.metadata}
    return {
        "id": result.id,
        "lang": result.lang,
        **({"text": document.text} if isinstance(document, Extracted) else {}),
        "mentions": [*map(_fields, result.mentions)],
        "kb_fingerprint": result.kb_fingerprint,
        **{name: value for name, value in optional.items() if value},
    }


def _fields(mention: Mention) -> dict[str, Any]:
    fields = msgspec.structs.asdict(mention)
    for name in ("votes", "attributes"):
        if not fields[name]:
            del fields[name]
    return fields
