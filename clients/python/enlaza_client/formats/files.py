"""Opening the files that users give, plain or compressed."""

import codecs
import io
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
from xopen import xopen

from enlaza_client.formats import limits

COMPRESSED = {".gz", ".bz2", ".xz", ".zst"}

_START_BYTES = 4096
_CHUNK_BYTES = 2**20
# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_UNDECODABLE = "\udcff"
# Bad bytes become a character that no text has, so that they fail their own line and no other.
codecs.register_error("enlaza", lambda error: (_UNDECODABLE, error.end))
_LINE_END = re.compile(r"\r\n?|\n")


class FormatError(Exception):
    """A file cannot be read. The message names it, and the line where there is one."""


def extension(path: Path) -> str:
    """The suffix that tells a file's format: ".jsonl" for "news.JSONL.gz"."""
    plain = path.with_suffix("") if path.suffix.lower() in COMPRESSED else path
    return plain.suffix.lower()


def name_of(path: Path) -> str:
    """A path as valid Unicode, whatever bytes it has."""
    return str(path).encode(errors="surrogateescape").decode(errors="backslashreplace")


class File:
    """An open file, to be read once: as bytes, as text or line by line.

    A BOM decides its encoding. Line ends stay as they are, since offsets count them.
    """

    def __init__(self, path: Path, stream: io.BufferedReader, encoding: str | None) -> None:
        self.path, self.name, self.stream = path, name_of(path), stream
        self.start = stream.peek(_START_BYTES)[:_START_BYTES]
        named = codecs.lookup(encoding or "utf-8").name
        unmarked = f"{named}-le" if named in ("utf-16", "utf-32") else named
        self._encoding = next((e for m, e in _MARKS.items() if self.start.startswith(m)), unmarked)

    @property
    def opening(self) -> str:
        """How the text starts, after any white space."""
        return self.start.decode(self._encoding, "replace").lstrip()

    def content(self, limit: int = limits.FILE_BYTES) -> bytes:
        content = self.stream.read(limit + 1)
        limits.check_size(len(content), limit)
        return content

    def text(self, limit: int = limits.DOCUMENT_BYTES) -> str:
        self._check_is_text()
        text = self.content(limit).decode(self._encoding, "enlaza")
        self.check_decoded(text)
        return text

    def lines(self, limit: int = limits.DOCUMENT_BYTES) -> Iterator[str]:
        """The lines with their ends. Pass them to `check_decoded` before use."""
        self._check_is_text()
        file = io.TextIOWrapper(self.stream, self._encoding, "enlaza", newline="")
        try:
            for number, line in enumerate(iter(partial(file.readline, limit + 1), ""), 1):
                if len(line) > limit:
                    limits.check_size(len(line), limit, f"line {number}")
                yield line
        finally:
            if not file.closed:
                file.detach()  # Or it would close standard input.

    def check_decoded(self, text: str, first_line: int = 1) -> None:
        if (at := text.find(_UNDECODABLE)) >= 0:
            raise FormatError(
                f"{self.name}, line {first_line + len(_LINE_END.findall(text, 0, at))} is not "
                f"{self._encoding.removesuffix('-sig').upper()}; save the file as UTF-8, or name "
                "its encoding, as in `annotate --encoding cp1252` or `--encoding gb18030`"
            )

    def _check_is_text(self) -> None:
        if self.opening.count("\0") > 1:  # One may be a stray.
            raise FormatError(
                f"{self.name}, line {self.opening.partition(chr(0))[0].count(chr(10)) + 1} has "
                "zero bytes, so this is a binary file of a kind that cannot be read, or else "
                "UTF-16 without a BOM, which takes `annotate --encoding utf-16-le`"
            )


@contextmanager
def opened(path: Path, encoding: str | None = None) -> Iterator[File]:
    """Open a file, or standard input for "-". A reader's ValueError gets the file's name."""
    try:
        with ExitStack() as stack:
            stream: Any = sys.stdin.buffer
            if str(path) != "-":
                stream = stack.enter_context(path.open("rb"))
            if path.suffix.lower() in COMPRESSED:
                _check_expansion(stream)
                stream = stack.enter_context(io.BufferedReader(_Unpacked(stream), _CHUNK_BYTES))
            yield File(path, stream, encoding)
    except (OSError, ValueError) as error:
        raise FormatError(f"cannot read {name_of(path)}: {error}") from error


class _Unpacked(io.RawIOBase):
    """A compressed file's content. Each library that xopen may choose has its own errors."""

    def __init__(self, packed: BinaryIO) -> None:
        packed.seek(0)
        self._file = xopen(packed, "rb", threads=0)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            chunk = self._file.read(len(buffer))
        except Exception as error:
            raise OSError(f"it does not unpack ({error})") from error
        buffer[: len(chunk)] = chunk
        return len(chunk)


def _check_expansion(packed: BinaryIO) -> None:
    """Judge by the first megabyte, so that a large file is not unpacked twice."""
    unpacked, size = _Unpacked(packed), 0
    while packed.tell() <= _CHUNK_BYTES and (chunk := unpacked.read(_CHUNK_BYTES)):
        size += len(chunk)
        limits.check_expansion(size, packed.tell())


def read_text(path: Path, limit: int = limits.FILE_BYTES) -> str:
    with opened(path) as file:
        return file.text(limit)


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    with opened(path) as file:
        for number, line in enumerate(file.lines(), 1):
            file.check_decoded(line, number)
            yield number, line.rstrip("\r\n")


@contextmanager
def at_line(path: Path, number: int) -> Iterator[None]:
    """Turn a parser's complaint into an error that says where it is."""
    try:
        yield
    except (ValueError, msgspec.DecodeError) as error:
        raise FormatError(f"{path}, line {number}: {error}") from error
    except RecursionError:
        raise FormatError(f"{path}, line {number}: {limits.TOO_DEEP}") from None
