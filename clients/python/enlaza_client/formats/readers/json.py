"""JSON Lines, and JSON arrays, bare or inside one wrapping object."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile
from typing import Any

import msgspec

from enlaza_client.formats import limits
from enlaza_client.formats.files import File, FormatError
from enlaza_client.formats.readers import fields
from enlaza_client.formats.readers.reading import Reading
from enlaza_client.formats.readers.records import LOOK_AHEAD, Records, flattened
from enlaza_client.inputs import Input
from enlaza_client.values import invalid

_Line = tuple[int, str]

_ARRAY = re.compile(r"\[\s*(?:\{|\Z)")
_UNFINISHED = re.compile(r"\[|.*[{\[,:]\Z")


def read(file: File, reading: Reading) -> Iterator[Input]:
    """One JSON value, or else a value on each line."""
    return _read(file, reading, _UNFINISHED, limits.FILE_BYTES)


def read_lines(file: File, reading: Reading) -> Iterator[Input]:
    """A first line that is cut off must fail alone, so only an array is read whole."""
    return _read(file, reading, _ARRAY, limits.DOCUMENT_BYTES)


def _read(file: File, reading: Reading, whole: re.Pattern[str], limit: int) -> Iterator[Input]:
    lines = dropwhile(lambda line: not line[1].strip(), enumerate(file.lines(limit), 1))
    number, first = next(lines, (0, ""))
    reader, every = _Reader(file, reading), chain([(number, first)], lines)
    if whole.match(first.strip()):
        yield from reader.whole(_joined(every), number)
    else:
        yield from reader.lines(every)


class _Reader:
    def __init__(self, file: File, reading: Reading) -> None:
        self._file, self._reading = file, reading
        self._records = Records(file, reading, are_rows=False)
        self._best_rank = fields.NONE

    def whole(self, text: str, first_line: int) -> Iterator[Input]:
        self._file.check_decoded(text, first_line)
        try:
            value = _parsed(text)
        except msgspec.DecodeError as error:
            at = re.search(r"\(byte (\d+)\)", str(error))
            line = first_line + text.rstrip().encode()[: int(at[1]) if at else None].count(b"\n")
            raise FormatError(f"{self._file.name}, line {line}: {error}") from error
        if isinstance(value, list):
            yield from self._items(value)
        elif (items := _unwrapped(record := _record(value), self._reading)) is not None:
            yield from self._items(items)
        else:
            yield self._document(record, "line", first_line)

    def lines(self, lines: Iterable[_Line]) -> Iterator[Input]:
        """Each line may wrap a list, as the pages of an API do, until one is a document."""
        for number, line in lines:
            if not line.strip():
                continue
            try:
                self._file.check_decoded(line, number)
                record = _record(_parsed(line))
                may_wrap = self._best_rank == fields.NONE
                if may_wrap and (items := _unwrapped(record, self._reading)) is not None:
                    yield from _Reader(self._file, self._reading)._items(items)
                else:
                    yield self._document(record, "line", number)
            except FormatError as error:
                yield invalid(f"{self._file.name}:{number}", str(error))
            except (ValueError, msgspec.DecodeError) as error:
                yield self._records.failure("line", number, error)

    def _items(self, items: list[Any]) -> Iterator[Input]:
        if (names := _names(items)) and all(isinstance(item, dict) for item in items):
            # One message for the file is clearer than the same one for every item.
            fields.check_named(names, self._reading)
            if fields.text_rank(names, self._reading) == fields.NONE:
                fields.find_fields(names, self._reading)
            self._best_rank = fields.text_rank(names, self._reading)
        self._records.look_ahead(
            flattened(one) for one in items[:LOOK_AHEAD] if isinstance(one, dict)
        )
        for number, item in enumerate(items, 1):
            try:
                record = {"text": item} if isinstance(item, str) else _record(item)
                yield self._document(record, "item", number)
            except ValueError as error:
                yield self._records.failure("item", number, error)

    def _document(self, record: dict[str, Any], unit: str, number: int) -> Input:
        if self._best_rank == fields.NONE:
            fields.check_named([*record], self._reading)
        rank = fields.text_rank(record, self._reading)
        if fields.NONE > rank > max(self._best_rank, fields.STRONG):
            # Its title must not pass for its text.
            advice = fields.advice("text", [*record])
            raise ValueError(f"it lacks the text field that the other records have. {advice}")
        self._best_rank = min(self._best_rank, rank)
        return self._records.document(record, unit, number)


def _joined(lines: Iterable[_Line]) -> str:
    parts, size = [], 0
    for _, line in lines:
        parts.append(line)
        limits.check_size(size := size + len(line), limits.FILE_BYTES)
    return "".join(parts)


def _parsed(text: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except RecursionError:
        raise ValueError(limits.TOO_DEEP) from None


def _record(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError('expected an object, such as {"text": "..."}')
    return flattened(value)


def _names(items: list[Any]) -> list[str]:
    """The fields of a list's first objects."""
    objects = (item for item in items[:LOOK_AHEAD] if isinstance(item, dict))
    return [*dict.fromkeys(chain.from_iterable(map(flattened, objects)))]


def _unwrapped(record: dict[str, Any], reading: Reading) -> list[Any] | None:
    """The list of documents that an object wraps, or None if the object is itself a document."""
    own = fields.text_rank((n for n, value in record.items() if isinstance(value, str)), reading)
    if own <= fields.STRONG:
        return None
    ranks = {
        name: fields.text_rank(names, reading)
        for name, value in record.items()
        if isinstance(value, list) and fields.key(name) != "mentions"
        if (names := _names(value)) or own == fields.NONE
    }
    best = min(ranks.values(), default=None)
    if best is None or (own <= best and fields.has_id(record)):
        return None
    first, *others = (name for name, rank in ranks.items() if rank == best)
    if not others:
        return list(record[first])
    if best == fields.NONE:
        return None
    lists = " or ".join(map(repr, (first, *others)))
    raise ValueError(f"the documents could be in {lists}; save one of these lists alone")
