"""One row of a spreadsheet as a record."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

import msgspec
import regex

from enlaza.kb.entity import Entity
from enlaza.kb.sources.columns import BY_LANGUAGE, Column, Known
from enlaza.kb.sources.titles import resembles
from enlaza.names.script import assumed_language
from enlaza.text.language import primary_language

_BETWEEN_VALUES = regex.compile(r"[|;；、\r\n]")
_BARE_COMMA = regex.compile(r"(?<=[^\s\d]),(?=\S)")
_NOTHING = regex.compile(r"(?i)[-\u2013—?]+|#?n/[ad]|n\.a\.?|none|null|unknown|ningun[oa]|[无無]")
"""What people write in a cell that has no value. NA is not among them: it is Namibia's code."""
_ROUNDED_ID = regex.compile(r"\d[.,]\d+E\+\d+")
_THOUSANDS = regex.compile(r"[1-9]\d{0,2}(?:([,. \xa0\u202f])\d{3})(?:\1\d{3})*")


def entity_of(
    cells: Iterable[tuple[Column, str, str]], delimiter: str | None, known: Known | None
) -> Entity:
    """Each cell comes after its column's meaning and header."""
    record: dict[str, Any] = {}
    titles = []
    # A column that names its language comes first, and so gives that language's label.
    for column, header, cell in sorted(cells, key=lambda triple: not triple[0].lang):
        if not cell:
            continue
        if column.field == "titles" and header.casefold().startswith("title"):
            titles.append((column, header, cell))
        elif column.field in BY_LANGUAGE:
            _add_by_language(record, column, cell)
        elif column.field == "attributes":
            record.setdefault("attributes", {})[header] = cell
        elif column.field in ("links", "countries", "same_as"):
            record.setdefault(column.field, []).extend(_values(cell))
        else:
            record[column.field] = cell
    if "id" not in record:
        raise ValueError("it has no id")
    if _ROUNDED_ID.fullmatch(record["id"]):
        raise ValueError(
            f"the spreadsheet has rounded the id to {record['id']}; format the column as text"
        )
    for column, header, cell in titles:
        if _is_article(cell, column.lang, record, known):
            _add_by_language(record, column, cell)
        else:
            record.setdefault("attributes", {})[header] = cell
    if record["id"].startswith("enwiki:"):
        record.setdefault("titles", {}).setdefault("en", record["id"].removeprefix("enwiki:"))
    if "popularity" in record:
        record["popularity"] = _number(record["popularity"], delimiter)
    return msgspec.convert(record, Entity)


def _is_article(title: str, lang: str | None, record: dict[str, Any], known: Known | None) -> bool:
    """A title is taken for an article's if there is no name in its language to compare it with."""
    labels, aliases = record.get("labels", {}), record.get("aliases", {})
    if not labels and known and (entity := known(record["id"])):
        labels, aliases = entity.titles | entity.labels, entity.aliases
    if "wiki:" in record["id"] or not labels or (lang and primary_language(lang) not in labels):
        return True
    return resembles(title, chain(labels.values(), *aliases.values()))


def _add_by_language(record: dict[str, Any], column: Column, cell: str) -> None:
    field, lang = column
    if lang and _NOTHING.fullmatch(cell):
        return
    for value in _values(cell) if field == "aliases" else [" ".join(cell.split())]:
        code = primary_language(lang) if lang else str(assumed_language(value))
        if field != "aliases" and code not in record.setdefault(field, {}):
            record[field][code] = value
        elif field in ("aliases", "labels"):
            record.setdefault("aliases", {}).setdefault(code, []).append(value)


def _values(cell: str) -> list[str]:
    """A name may hold a comma, so only several with no space after them make a list."""
    values = _BETWEEN_VALUES.split(cell)
    if len(values) == 1 and len(listed := _BARE_COMMA.split(cell)) > 2:
        values = listed
    return [value for value in map(str.strip, values) if value and not _NOTHING.fullmatch(value)]


def _number(cell: str, delimiter: str | None) -> float:
    """A spreadsheet separates with semicolons where its numbers have a decimal comma."""
    grouped, point = _THOUSANDS.fullmatch(cell), "," if delimiter == ";" else "."
    if grouped and (grouped[1] != point or cell.count(grouped[1]) > 1):
        return float(cell.replace(grouped[1], ""))
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        raise ValueError(f"the popularity {cell!r} is not a plain number") from None
