"""Entities from CSV and TSV, as spreadsheets save them."""

import csv
import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import msgspec
import regex

from enlaza.kb.entity import Entity
from enlaza.kb.sources.lines import BadLineError, at_line
from enlaza.names.script import assumed_language
from enlaza.text.language import primary_language

log = logging.getLogger(__name__)

Column = tuple[str, str | None]
"""A field of the record, and the language that the header gives."""

_LINES_ABOVE_THE_HEADER = 30
_FIELDS = {
    **dict.fromkeys(("name", "label"), "labels"),
    **dict.fromkeys(("alias", "aliases"), "aliases"),
    **dict.fromkeys(("link", "links"), "links"),
    "title": "titles",
    "description": "descriptions",
    **{name: name for name in ("id", "type", "text", "popularity", "url", "category")},
    "fame": "popularity",
    **dict.fromkeys(("country", "countries"), "countries"),
}
_BY_LANGUAGE = ("labels", "aliases", "titles", "descriptions", "text")
_TYPES = {
    **dict.fromkeys(("PERSON", "PEOPLE"), "PER"),
    **dict.fromkeys(("ORGANIZATION", "ORGANISATION", "COMPANY"), "ORG"),
    **dict.fromkeys(("CITY", "COUNTRY"), "GPE"),
    **dict.fromkeys(("LOCATION", "PLACE"), "LOC"),
    "FACILITY": "FAC",
}
_HEADER = regex.compile(r"([a-z]+)(?:[ _.:(-]+([a-z]{2}(?:[_-][a-z]{2,4})?)\)?)?")
_BETWEEN_VALUES = regex.compile(r"[|;；、\r\n]")
_ROUNDED_ID = regex.compile(r"\d[.,]\d+E\+\d+")
_THOUSANDS = regex.compile(r"[1-9]\d{0,2}(?:([,. \xa0\u202f])\d{3})(?:\1\d{3})*")


def read(file: Iterable[str]) -> Iterator[tuple[int, Entity]]:
    lines = iter(file)
    top = [*islice(lines, _LINES_ABOVE_THE_HEADER)]
    if not any(line.strip() for line in top):
        return
    above, delimiter = _find_header(top)
    rows = _rows(chain(top[above:], lines), delimiter, above)
    number, header = next(rows)
    columns = [*map(_column, header)]
    single = {at: column for at, column in enumerate(columns) if column and column[0] != "aliases"}
    if twice := [header[at] for at in single if columns.count(single[at]) > 1]:
        raise BadLineError(number, f"the columns {' and '.join(map(repr, twice))} mean the same")
    if ignored := [
        cell for cell, column in zip(header, columns, strict=True) if cell and not column
    ]:
        log.warning("Ignoring the columns %s.", ", ".join(map(repr, ignored)))
    for number, cells in rows:
        with at_line(number):
            if any(cells[len(columns) :]):
                raise ValueError(
                    f"it has more cells than the header's {len(columns)}; put quotes around a cell "
                    f"that holds {delimiter!r}"
                )
            entity = _entity(zip(columns, cells, strict=False), delimiter)
        yield number, entity


def _find_header(lines: Sequence[str]) -> tuple[int, str]:
    """How many lines are above the first one with an id and a name, and what separates them."""
    for above, line in enumerate(lines):
        for delimiter in ",\t;|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            fields = {column[0] for column in map(_column, cells) if column}
            if "id" in fields and fields & {"labels", "titles", "aliases"}:
                return above, delimiter
    raise BadLineError(1, "there is no header with the columns id and name")


def _rows(lines: Iterable[str], delimiter: str, above: int) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with the line on which it starts."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = above + 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield number, cells
            number = above + reader.line_num + 1
    except csv.Error as error:
        raise BadLineError(number, f"its quotation marks do not pair up ({error})") from error


def _column(header: str) -> Column | None:
    found = _HEADER.fullmatch(header.strip().lower())
    if not found or not (field := _FIELDS.get(found[1])):
        return None
    if not found[2]:
        return field, None
    is_language = field in _BY_LANGUAGE and found[2] not in ("id", "no")
    return (field, found[2].replace("_", "-")) if is_language else None


def _entity(cells: Iterable[tuple[Column | None, str]], delimiter: str) -> Entity:
    record: dict[str, Any] = {}
    # A column that names its language comes first, and so gives that language's label.
    filled = sorted(((c, cell) for c, cell in cells if c and cell), key=lambda p: not p[0][1])
    for (field, lang), cell in filled:
        values = [value.strip() for value in _BETWEEN_VALUES.split(cell) if value.strip()]
        if field not in _BY_LANGUAGE:
            record[field] = values if field in ("links", "countries") else cell
            continue
        for value in values if field == "aliases" else [" ".join(cell.split())]:
            code = primary_language(lang) if lang else str(assumed_language(value))
            if field != "aliases" and code not in record.setdefault(field, {}):
                record[field][code] = value
            elif field in ("aliases", "labels"):
                record.setdefault("aliases", {}).setdefault(code, []).append(value)
    if "id" not in record:
        raise ValueError("it has no id")
    if _ROUNDED_ID.fullmatch(record["id"]):
        raise ValueError(
            f"the spreadsheet has rounded the id to {record['id']}; format the column as text"
        )
    if record["id"].startswith("enwiki:"):
        record.setdefault("titles", {}).setdefault("en", record["id"].removeprefix("enwiki:"))
    if type_ := record.get("type", "").upper():
        record["type"] = _TYPES.get(type_, type_)
    if "popularity" in record:
        record["popularity"] = _number(record["popularity"], decimal_comma=delimiter == ";")
    return msgspec.convert(record, Entity)


def _number(cell: str, decimal_comma: bool) -> float:
    """A spreadsheet separates with semicolons where its numbers have a decimal comma."""
    grouped = _THOUSANDS.fullmatch(cell)
    if grouped and (grouped[1] != ("," if decimal_comma else ".") or cell.count(grouped[1]) > 1):
        return float(cell.replace(grouped[1], ""))
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        raise ValueError(f"the popularity {cell!r} is not a plain number") from None
