"""Reading hand-marked text: an item a line, with names as `[name|category]`."""

from collections.abc import Iterator
from pathlib import Path

import regex

from enlaza.categories import Category
from enlaza.document import Language
from enlaza.errors import ModelError
from enlaza.training.tagger.sentences import Label, Part, joined

_NAME = regex.compile(r"\[([^][|]+)\|([^][|]+)\]")
_BREAK = regex.compile(r"\\[nt]|\t")


def read_written(path: Path) -> Iterator[tuple[str, Language, list[Label]]]:
    """The file's name starts with its language. A tab is a line break, as the tagger sees it."""
    code = path.stem.partition("-")[0].lower()
    if code not in list(Language):
        raise ModelError(f"{path}: start its name with its language, as in en-contracts.txt")
    try:
        lines = path.read_text("utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise ModelError(f"{path} is not UTF-8; save it as that") from error
    for number, line in enumerate(lines, 1):
        try:
            text, labels = joined(_parts(_BREAK.sub("\n", line.strip())))
        except ValueError as error:
            raise ModelError(f"{path}, line {number}: {error}") from error
        if text:
            yield text, Language(code), labels


def _parts(line: str) -> Iterator[Part]:
    pieces = _NAME.split(line)
    for at in range(0, len(pieces), 3):
        yield pieces[at]
        if marked := pieces[at + 1 : at + 3]:
            yield marked[0], Category(marked[1].strip().lower())
