"""Documents from text files and JSON Lines."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from enlaza_client.calls import Input
from enlaza_client.formats.files import FormatError, extension, open_text
from enlaza_client.values import Document, Span, invalid

JSON_LINES = {".jsonl", ".ndjson", ".json"}


class _Line(msgspec.Struct):
    id: str | int
    text: str
    lang: str | None = None
    mentions: Any = None


class _Given(msgspec.Struct):
    start: int
    end: int
    type: str | None = None
    kind: str | None = None


def read_documents(path: Path, given_mentions: bool = False) -> Iterator[Input]:
    """Yield a file's documents. What cannot be read becomes a failed result, and the rest go on.

    JSON Lines (also "-", for standard input) hold a document a line. Any other file is one.
    """
    try:
        if extension(path) in JSON_LINES or str(path) == "-":
            yield from _read_lines(path, given_mentions)
        elif given_mentions:
            raise FormatError(f"{path} is plain text, which cannot give mentions; use JSON Lines")
        else:
            with open_text(path) as file:
                text = file.read()
            yield Document(str(path), text)
    except FormatError as error:
        yield invalid(str(path), str(error))


def _read_lines(path: Path, given_mentions: bool) -> Iterator[Input]:
    # Bad bytes become surrogates, so that they fail their own line and no other.
    with open_text(path, errors="surrogateescape") as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                try:
                    yield _document(line, given_mentions)
                except UnicodeError:
                    yield invalid(f"{path}:{number}", f"{path}, line {number} is not UTF-8")
                except (msgspec.DecodeError, ValueError) as error:
                    yield invalid(f"{path}:{number}", f"{path}, line {number}: {error}")


def lower_keys(record: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in record.items()}


def _document(line: str, given_mentions: bool) -> Document:
    parsed = msgspec.convert(lower_keys(msgspec.json.decode(line, type=dict)), _Line)
    spans = None
    if given_mentions:
        if parsed.mentions is None:
            raise ValueError('it has no "mentions" to link; give a list, even an empty one')
        given = msgspec.convert(parsed.mentions, list[dict[str, Any]])
        spans = [_span(msgspec.convert(lower_keys(m), _Given, strict=False)) for m in given]
    return Document(str(parsed.id), parsed.text, parsed.lang, spans)


def _span(given: _Given) -> Span:
    type_ = (given.type or "").upper()
    fields = {
        "start": given.start,
        "end": given.end,
        # Gold files use these two for what they do not narrow down to one of our types.
        "type": None if type_ in ("", "PLACE", "OTHER") else type_,
        "kind": (given.kind or "NAM").upper(),
    }
    return msgspec.convert(fields, Span)
