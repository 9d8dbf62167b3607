"""How documents are to be read, and what all the readers share."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from enlaza_client.formats.files import File
from enlaza_client.inputs import id_of_text
from enlaza_client.values import Document

log = logging.getLogger(__name__)

InputFormat = Literal[
    "text", "jsonl", "json", "csv", "xlsx", "parquet", "html", "xml", "tac", "pdf", "docx"
]
DateOrder = Literal["dmy", "mdy"]


class Extracted(Document, frozen=True):
    """A document whose text the user cannot look up by its id, so that output must carry it."""


@dataclass(frozen=True, slots=True)
class Reading:
    """A field that is None is found by its usual names, and one that is "" is not read."""

    format: InputFormat | None = None
    encoding: str | None = None
    text_fields: Sequence[str] = ()
    id_field: str | None = None
    lang_field: str | None = None
    date_field: str | None = None
    date_order: DateOrder | None = None
    given_mentions: bool = False
    needs_dates: bool = False
    """Whether an ambiguous date fails its document. Otherwise it stays as metadata."""
    repeats: Counter[str] | None = field(default_factory=Counter)
    """How often each derived id was given. With None, a repeated text repeats its id."""

    def derived_id(self, text: str) -> str:
        id_ = id_of_text(text)
        if self.repeats is None:
            return id_
        self.repeats[id_] += 1
        return id_ if self.repeats[id_] == 1 else f"{id_}-{self.repeats[id_]}"


def whole_file(
    file: File,
    reading: Reading,
    text: str,
    date: str | None = None,
    metadata: Mapping[str, str | None] | None = None,
) -> Extracted:
    """The one document of a file, whose id is the file's path."""
    id_ = reading.derived_id(text) if file.name == "-" else file.name
    known = {name: value for name, value in (metadata or {}).items() if value}
    return Extracted(id_, text, date=date, metadata=known or None)


@contextmanager
def damaged(kind: str) -> Iterator[None]:
    """The libraries for binary formats raise all kinds of errors for a damaged file."""
    try:
        yield
    except Exception as error:
        raise ValueError(f"it is damaged, has a password, or is not {kind} ({error})") from error
