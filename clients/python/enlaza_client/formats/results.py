"""Writing results in any format. A table always goes to standard output."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import starmap
from pathlib import Path
from typing import BinaryIO, Literal

from xopen import xopen

from enlaza_client.formats import csv, jsonl, tac
from enlaza_client.formats.files import COMPRESSED, extension
from enlaza_client.formats.readers.reading import Extracted
from enlaza_client.values import Document, Result

log = logging.getLogger(__name__)

Format = Literal["table", "jsonl", "csv", "tac", "nif", "html", "parquet"]

_BY_SUFFIX: dict[str, Format] = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    ".csv": "csv",
    ".parquet": "parquet",
    **dict.fromkeys((".html", ".htm"), "html"),
    **dict.fromkeys((".ttl", ".nif"), "nif"),
    **dict.fromkeys((".tab", ".tac"), "tac"),
}


def format_of(out: Path) -> Format:
    if (suffix := extension(out)) and suffix not in _BY_SUFFIX:
        raise ValueError(
            f"cannot tell a format from the suffix {suffix} of --out; end it in one of "
            f"{', '.join(_BY_SUFFIX)}, or give --format"
        )
    return _BY_SUFFIX.get(suffix, "jsonl")


@contextmanager
def replacing(out: Path) -> Iterator[BinaryIO]:
    """The file appears whole, or stays as it was. A suffix such as .gz compresses it."""
    if out.exists() and not out.is_file():  # A pipe or a device must not be renamed over.
        with out.open("wb") as stream:
            yield stream
        return
    if not out.parent.is_dir():
        raise FileNotFoundError(f"cannot write {out}, since there is no folder {out.parent}")
    partial = Path(f"{out}.partial" + out.suffix.lower() * (out.suffix.lower() in COMPRESSED))
    try:
        with xopen(str(partial), "wb", threads=0) as file:
            yield file
        partial.replace(out)
    finally:
        partial.unlink(missing_ok=True)


def write_results(
    annotated: Iterable[tuple[Document, Result]], format_: Format, out: BinaryIO
) -> None:
    """Write each result as it comes. CSV, TAC and NIF have no place for a failed document."""
    parts: Iterable[str] = ()
    match format_:  # The imports are here because each is slow, and only one is needed.
        case "table":
            from enlaza_client.formats.table import print_result

            for _, result in annotated:
                print_result(result)
        case "jsonl":
            parts = starmap(jsonl.result_line, annotated)
        case "csv":
            parts = csv.result_rows(annotated)
        case "tac":
            parts = tac.result_lines(_without_texts(annotated))
        case "nif":
            from enlaza_client.formats.nif import result_turtle

            parts = (result_turtle(d.text, result) for d, result in annotated if not result.error)
        case "html":
            from enlaza_client.formats.html import results_page

            parts = [results_page((document.text, result) for document, result in annotated)]
        case "parquet":
            from enlaza_client.formats.parquet import write_parquet

            write_parquet(starmap(jsonl.result_record, annotated), out)
    for part in parts:
        out.write(part.encode())
        out.flush()


def _without_texts(annotated: Iterable[tuple[Document, Result]]) -> Iterator[Result]:
    has_warned = False
    for document, result in annotated:
        if isinstance(document, Extracted) and not has_warned:
            log.warning("The offsets refer to extracted text, which only --format jsonl shows.")
            has_warned = True
        yield result
