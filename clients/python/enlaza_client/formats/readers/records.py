"""From a record, such as a table's row or a JSON object, to a document."""

import datetime
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

import msgspec

from enlaza_client.formats import limits
from enlaza_client.formats.files import File
from enlaza_client.formats.readers.dates import AmbiguousDateError, iso_date, order_shown
from enlaza_client.formats.readers.fields import Fields, UnclearFieldsError, find_fields, key
from enlaza_client.formats.readers.reading import DateOrder, Extracted, Reading, log
from enlaza_client.inputs import Input
from enlaza_client.values import Document, Result, Span, invalid

LOOK_AHEAD = 1_000
"""How many records are read at first, to learn how the file writes its dates."""

_LANGUAGES: dict[str, str | None] = {
    **dict.fromkeys("english ingles 英语 英語 英文".split(), "en"),
    **dict.fromkeys("spanish espanol castellano 西班牙语 西班牙語 西班牙文".split(), "es"),
    **dict.fromkeys("chinese chino mandarin 中文 汉语 漢語 简体中文 繁體中文".split(), "zh"),
    **dict.fromkeys(("", "und", "unknown", "auto", "na", "null", "none")),
}


class _Given(msgspec.Struct):
    start: int
    end: int
    type: str | None = None
    kind: str | None = None


class Records:
    """Makes the documents of one file's records."""

    def __init__(self, file: File, reading: Reading, are_rows: bool = True) -> None:
        """A row's text is any cell, even an empty one. In JSON it must be a string."""
        self._file, self._reading, self._are_rows = file, reading, are_rows
        self._fields = lru_cache(maxsize=256)(partial(find_fields, reading=reading))
        self._orders: set[DateOrder | None] = set()
        self._has_warned = self._has_empty_text = False

    def look_ahead(self, records: Iterable[Mapping[str, Any]]) -> None:
        """A 14/03/2026 further down tells how to read 02/03/2026."""
        for record in records:
            with suppress(UnclearFieldsError):
                if name := self._fields(tuple(record)).date:
                    self._orders.add(order_shown(str(record[name])))

    def document(self, record: Mapping[str, Any], unit: str, place: object) -> Input:
        """`unit` and `place` say where the record is, as in "line 7"."""
        try:
            return self._document(record, self._fields(tuple(record)), f"{unit} {place}")
        except (ValueError, msgspec.DecodeError) as error:
            return self.failure(unit, place, error)

    def failure(self, unit: str, place: object, problem: object) -> Result:
        name = self._file.name
        return invalid(f"{name}:{place}", f"{name}, {unit} {place}: {problem}")

    def _document(self, record: Mapping[str, Any], fields: Fields, where: str) -> Document:
        rest = dict(record)
        for name in fields.texts:
            if not isinstance(rest[name], str) and not self._are_rows:
                raise ValueError(f"its field {name!r} is not a string")
        text = "\n\n".join(filter(None, (as_text(record[name]) for name in fields.texts)))
        if not text.strip() and not self._has_empty_text:
            log.warning(
                "%s, %s has no text in %s. Such documents have no mentions.",
                self._file.name,
                where,
                " or ".join(map(repr, fields.texts)),
            )
            self._has_empty_text = True
        id_, lang, written = (as_text(record[name]) if name else "" for name in fields[1:])
        date = self._date(written, where) if written.strip() else None
        for used in (*fields.texts, fields.id, fields.lang, date and fields.date):
            rest.pop(used or "", None)
        mentions = next(
            (rest.pop(name) for name in record if key(name) == "mentions" and name in rest), None
        )
        metadata = {
            name.removeprefix("metadata."): cell
            for name, value in rest.items()
            if not isinstance(value, bytes) and (cell := as_text(value))
        }
        is_findable = id_.strip() and len(fields.texts) == 1 and not self._are_rows
        return (Document if is_findable else Extracted)(
            id_ if id_.strip() else self._reading.derived_id(text),
            text,
            _LANGUAGES.get(key(lang.strip()), lang.strip()),
            _spans(mentions) if self._reading.given_mentions else None,
            date,
            metadata or None,
        )

    def _date(self, written: str, where: str) -> str | None:
        self._orders.add(order_shown(written))
        shown = self._orders - {None}
        order = self._reading.date_order or (shown.pop() if len(shown) == 1 else None)
        try:
            if date := iso_date(written, order):
                return date
            problem = f"{written[:60]!r} is not a day's date"
        except AmbiguousDateError as error:
            if self._reading.needs_dates:
                raise
            problem = str(error)
        if not self._has_warned:
            log.warning("%s, %s: %s. Such dates stay as metadata.", self._file.name, where, problem)
            self._has_warned = True
        return None


def flattened(record: Mapping[str, Any], prefix: str = "", depth: int = 1) -> dict[str, Any]:
    """The fields of nested objects get names such as "author.name"."""
    if depth > limits.NESTING:
        raise ValueError(limits.TOO_DEEP)
    flat: dict[str, Any] = {}
    for name, value in record.items():
        if isinstance(value, dict):
            flat |= flattened(value, f"{prefix}{name}.", depth + 1)
        else:
            _check_nesting(value, depth)
            flat[prefix + name] = value
    return flat


def _check_nesting(value: object, depth: int) -> None:
    level = [value]
    while level := [part for part in level if isinstance(part, list | dict)]:
        if (depth := depth + 1) > limits.NESTING:
            raise ValueError(limits.TOO_DEEP)
        level = [v for part in level for v in (part.values() if isinstance(part, dict) else part)]


def as_text(value: object) -> str:
    """A cell as its user sees it: the number 7.0 of a spreadsheet is "7"."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bytes():
            return value.decode()
        case float():
            return "" if value != value else repr(value).removesuffix(".0")
        case datetime.date():
            return value.isoformat().removesuffix("T00:00:00")
        case bool() | list() | dict():
            return msgspec.json.encode(value, enc_hook=str).decode()
    return str(value)


def _spans(mentions: Any) -> list[Span]:
    if mentions in (None, ""):
        raise ValueError('it has no "mentions" to link; give a list, even an empty one')
    listed = msgspec.json.decode(mentions) if isinstance(mentions, str) else mentions
    return [
        _span(msgspec.convert({k.lower(): v for k, v in one.items()}, _Given, strict=False))
        for one in msgspec.convert(listed, list[dict[str, Any]])
    ]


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
