"""What a collection stores about a document, besides its items."""

import hashlib
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime

import msgspec

from enlaza.document import Language
from enlaza.errors import DocumentTooLargeError, InvalidArgumentError

UNDATED = 0
"""The day of a document with no date. Other days count as `date.toordinal` does."""

METADATA_CHARACTERS = 10_000


class Record(msgspec.Struct, frozen=True):
    """It is stored, so a field may be added with a default, and none may change."""

    id: str
    lang: Language | None = None
    digest: bytes = b""
    """Of its text."""
    unit: str = "CODE_POINT"
    """Of its members' offsets."""
    date: str = ""
    metadata: Mapping[str, str] = {}
    source: str = ""
    packed_text: bytes = b""

    @property
    def day(self) -> int:
        return day_of(self.date) if self.date else UNDATED

    @property
    def text(self) -> str:
        return zlib.decompress(self.packed_text).decode() if self.packed_text else ""


def record_of(
    document_id: str,
    text: str,
    lang: Language | None,
    unit: str = "CODE_POINT",
    date: str = "",
    metadata: Mapping[str, str] | None = None,
    source: str = "",
) -> Record:
    metadata, date, encoded = dict(metadata or {}), date.strip(), text.encode(errors="replace")
    if date:
        day_of(date)
    size = len(source) + sum(len(key) + len(value) for key, value in metadata.items())
    if size > METADATA_CHARACTERS:
        raise DocumentTooLargeError(
            f"the metadata and the source have {size:,} characters, and the limit is "
            f"{METADATA_CHARACTERS:,}; leave some out"
        )
    digest = hashlib.blake2b(encoded, digest_size=16).digest()
    packed = zlib.compress(encoded, 1)
    return Record(document_id, lang, digest, unit, date, metadata, source, packed)


def day_of(written: str) -> int:
    """The day as it is written, whatever the time zone."""
    try:
        return datetime.fromisoformat(written).toordinal()
    except ValueError:
        raise InvalidArgumentError(
            f"{written[:40]!r} is not a date in ISO 8601; write it as 2026-03-14, or as "
            "2026-03-14T09:30:00Z"
        ) from None


def date_of(day: int) -> str:
    return "" if day == UNDATED else date.fromordinal(day).isoformat()


@dataclass(frozen=True, slots=True)
class Period:
    """Its first and last day."""

    first: int = UNDATED
    last: int = date.max.toordinal()

    @classmethod
    def between(cls, since: str, until: str) -> "Period":
        """With either end given, the documents with no date are outside it."""
        if not since and not until:
            return ALWAYS
        period = cls(day_of(since) if since else 1, day_of(until) if until else ALWAYS.last)
        if period.first > period.last:
            raise InvalidArgumentError(f"`since` is {since}, which is after `until`, {until}")
        return period


ALWAYS = Period()
