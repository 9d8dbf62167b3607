"""Documents from text files, TAC source documents and JSON Lines."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from enlaza_client.formats import jsonl, tac
from enlaza_client.formats.files import FormatError, extension, open_text
from enlaza_client.inputs import Input
from enlaza_client.values import Document, Span, invalid


class _Line(msgspec.Struct):
    id: str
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

    JSON Lines (also "-", for standard input) hold a document a line. Any other file is one
    document: a TAC source document if it is XML, and else plain text.
    """
    try:
        if extension(path) in jsonl.EXTENSIONS or str(path) == "-":
            yield from _read_lines(path, given_mentions)
        elif given_mentions:
            raise FormatError(f"{path} cannot give mentions; use JSON Lines")
        elif extension(path) in tac.SOURCE_EXTENSIONS:
            yield Document(tac.source_id(path), tac.without_markup(tac.read_source(path)))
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


def _document(line: str, given_mentions: bool) -> Document:
    parsed = msgspec.convert(jsonl.parse_record(line), _Line)
    spans = None
    if given_mentions:
        if parsed.mentions is None:
            raise ValueError('it has no "mentions" to link; give a list, even an empty one')
        spans = [*map(_span, msgspec.convert(parsed.mentions, list[_Given], strict=False))]
    return Document(parsed.id, parsed.text, parsed.lang, spans)


def _span(given: _Given) -> Span:
    type_ = (given.type or "").strip().upper()
    fields = {
        "start": given.start,
        "end": given.end,
        # Gold files use these two for what they do not narrow down to one of our types.
        "type": None if type_ in ("", "PLACE", "OTHER") else type_,
        "kind": (given.kind or "NAM").strip().upper(),
    }
    return msgspec.convert(fields, Span)
