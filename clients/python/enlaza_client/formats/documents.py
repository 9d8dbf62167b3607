"""Documents from files and folders of any kind that has a reader."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path

from enlaza_client.formats import tac_sources
from enlaza_client.formats.files import File, FormatError, extension, name_of, opened
from enlaza_client.formats.readers.reading import InputFormat, Reading, log, whole_file
from enlaza_client.inputs import Input
from enlaza_client.values import Document, invalid

_SUFFIXES: dict[InputFormat, str] = {
    "text": ".txt .text .md .markdown .rst",
    "jsonl": ".jsonl .ndjson",
    "json": ".json",
    "csv": ".csv .tsv",
    "xlsx": ".xlsx .xlsm",
    "parquet": ".parquet",
    "html": ".html .htm .xhtml",
    "xml": ".xml .rss .atom .rdf",
    "tac": ".sgm .sgml",
    "pdf": ".pdf",
    "docx": ".docx",
}
_BY_SUFFIX = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_BY_OPENING: dict[InputFormat, re.Pattern[str]] = {
    "json": re.compile(r'\{\s*"|\[\s*(?:\{|"[^\n]*"\s*(?:,|\]\s*\Z|\n)|\]?\s*\Z)'),
    "html": re.compile(r"(?i)<(?:!doctype\s+html|html)\b"),
    "xml": re.compile(r"<(?:\?xml|rss|feed)\b"),
}
_WITH_FIELDS = "jsonl", "json", "csv", "xlsx", "parquet"
_SHOWN = 5

_Reader = Callable[[File, Reading], Iterable[Input]]


def find_files(paths: Iterable[Path]) -> list[Path]:
    """The files among these paths, and the documents anywhere inside the folders, in order."""
    return [file for path in paths for file in (_inside(path) if path.is_dir() else [path])]


def read_documents(path: Path, reading: Reading | None = None) -> Iterator[Input]:
    """Yield a file's documents. What cannot be read becomes a failed result, and the rest go on.

    "-" is standard input.
    """
    reading = reading or Reading()
    is_empty = True
    try:
        with opened(path, reading.encoding) as file:
            for one in _read(file, reading.format or _format(file), reading):
                is_empty = False
                yield one
        if is_empty:
            log.warning("%s holds no documents.", name_of(path))
    except FormatError as error:
        yield invalid(name_of(path), str(error))


def _format(file: File) -> InputFormat:
    if file.start.startswith(b"%PDF-"):
        return "pdf"
    if known := _BY_SUFFIX.get(extension(file.path)):
        return known
    if file.name == "-" and file.opening[:1] in ("", "{"):
        return "json"
    return next((kind for kind, start in _BY_OPENING.items() if start.match(file.opening)), "text")


def _read(file: File, format_: InputFormat, reading: Reading) -> Iterator[Input]:
    if reading.given_mentions and format_ not in _WITH_FIELDS:
        raise FormatError(f"{file.name} cannot give mentions; use JSON Lines")
    if format_ == "text":
        text = file.text()
        yield whole_file(file, reading, text) if file.name == "-" else Document(file.name, text)
    elif format_ == "tac":
        yield tac_sources.source_document(file.path, file.text())
    else:
        yield from _with_library(file, format_, reading)


def _with_library(file: File, format_: InputFormat, reading: Reading) -> Iterator[Input]:
    """Each reader is imported when it is needed, since the libraries are slow to import."""
    try:
        reader = import_module(f"enlaza_client.formats.readers.{format_.replace('jsonl', 'json')}")
        read: _Reader = reader.read_lines if format_ == "jsonl" else reader.read
        yield from read(file, reading)
    except ModuleNotFoundError as error:
        raise FormatError(
            f"reading {file.name} needs {error.name}; run `pip install 'enlaza-client[files]'`"
        ) from error


def _inside(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise error

    files: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        # Word and Excel keep a "~$" file beside one that is open.
        files += (Path(parent, name) for name in names if not name.startswith((".", "~$")))
    is_read = {f: f.is_file() and extension(f) in (*_BY_SUFFIX, "") for f in sorted(files)}
    if others := [name_of(file) for file, read in is_read.items() if not read]:
        shown = ", ".join(others[:_SHOWN]) + (", …" if others[_SHOWN:] else "")
        log.warning("Files of unknown kinds are left out (%d): %s", len(others), shown)
    if not any(is_read.values()):
        raise FormatError(f"the folder {name_of(folder)} has no file of a kind that can be read")
    return [file for file, read in is_read.items() if read]
