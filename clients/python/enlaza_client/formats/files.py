"""Opening the files that users give, plain or compressed."""

import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import msgspec
from xopen import xopen

_COMPRESSED = {".gz", ".bz2", ".xz", ".zst"}


class FormatError(Exception):
    """A file cannot be read. The message names it, and the line where there is one."""


def extension(path: Path) -> str:
    """The suffix that tells a file's format: ".jsonl" for "news.JSONL.gz"."""
    plain = path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path
    return plain.suffix.lower()


@contextmanager
def open_text(path: Path, errors: str = "strict") -> Iterator[TextIO]:
    """Open UTF-8 text. Line ends stay as they are, since offsets count them. "-" is stdin."""
    try:
        with xopen(str(path), encoding="utf-8-sig", errors=errors, newline="", threads=0) as file:
            yield file
    except UnicodeDecodeError as error:
        raise FormatError(f"{path} is not UTF-8; save it as UTF-8") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise FormatError(f"cannot read {path}: {error}") from error


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            yield number, line.rstrip("\r\n")


@contextmanager
def at_line(path: Path, number: int) -> Iterator[None]:
    """Turn a parser's complaint into an error that says where it is."""
    try:
        yield
    except (ValueError, msgspec.DecodeError) as error:
        raise FormatError(f"{path}, line {number}: {error}") from error
