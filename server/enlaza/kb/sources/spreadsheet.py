"""Entities from CSV, TSV and Excel workbooks, as spreadsheets save them."""

import csv
import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from enlaza.kb.entity import Entity
from enlaza.kb.sources.cells import entity_of
from enlaza.kb.sources.columns import REPEATABLE, Columns
from enlaza.kb.sources.lines import BadLineError, Place, at_line

log = logging.getLogger(__name__)

Row = tuple[Place, list[str]]

_ROWS_ABOVE_THE_HEADER = 30
_HEADERS_SHOWN = 20


def read_text(file: Iterable[str], columns: Columns) -> Iterator[tuple[Place, Entity]]:
    lines = iter(file)
    top = [*islice(lines, _ROWS_ABOVE_THE_HEADER)]
    if not any(line.strip() for line in top):
        return
    delimiters = ",\t;|"
    readings: list[Row] = [
        (number, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
        for number, line in enumerate(top, 1)
        for delimiter in delimiters
    ]
    above, which = divmod(_header_among(readings, columns, bool(columns.known)), len(delimiters))
    rows = _rows(chain(top[above:], lines), delimiters[which], above)
    yield from _entities(rows, columns, delimiters[which])


def read_workbook(
    path: Path, columns: Columns, is_name_optional: bool = False
) -> Iterator[tuple[Place, Entity]]:
    """Every sheet that has a header is read, so people and companies may have one each."""
    from enlaza.kb.sources.workbook import sheets

    skipped, is_read = [], False
    for rows in sheets(path):
        if not (top := [*islice(rows, _ROWS_ABOVE_THE_HEADER)]):
            continue
        try:
            above = _header_among(top, columns, is_name_optional)
        except BadLineError as error:
            skipped.append(error)
            continue
        is_read = True
        yield from _entities(chain(top[above:], rows), columns, None)
    # Beside a sheet with names, one with ids alone is about something else, such as orders.
    if not is_read and columns.known and not is_name_optional:
        yield from read_workbook(path, columns, is_name_optional=True)
        return
    for problem in skipped:
        if not is_read:
            raise problem
        log.warning("Skipped a sheet of %s: %s.", path, problem)


def _header_among(rows: Sequence[Row], columns: Columns, is_name_optional: bool) -> int:
    """Which row is the first with an id and a name or, failing that, with an id."""
    lacking = [columns.missing_from(cells) for _, cells in rows]
    if [] in lacking:
        return lacking.index([])
    if is_name_optional and ["name"] in lacking:
        return lacking.index(["name"])
    place, cells = min(
        rows, key=lambda row: (len(columns.missing_from(row[1])), -sum(map(bool, row[1])))
    )
    missing = columns.missing_from(cells)
    raise BadLineError(
        place,
        "there is no header with the columns id and name; say which to use, with "
        f"{' '.join(f'--column {field}=HEADER' for field in missing)}. "
        f"The row has {', '.join(repr(cell[:40]) for cell in cells[:_HEADERS_SHOWN] if cell)}",
    )


def _rows(lines: Iterable[str], delimiter: str, above: int) -> Iterator[Row]:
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


def _entities(
    rows: Iterator[Row], columns: Columns, delimiter: str | None
) -> Iterator[tuple[Place, Entity]]:
    """The first row is the header. A workbook has no delimiter."""
    place, header = next(rows)
    columns.note(header)
    meanings = columns.of(header)
    if twice := [
        cell
        for cell, column in zip(header, meanings, strict=True)
        if column.field not in REPEATABLE and meanings.count(column) > 1
    ]:
        raise BadLineError(place, f"the columns {' and '.join(map(repr, twice))} mean the same")
    # An attribute is named by its header, which may be empty or repeated.
    names = [
        " ".join(cell.split()) if cell and cell not in header[:at] else f"column {at + 1}"
        for at, cell in enumerate(header)
    ]
    for place, cells in rows:
        with at_line(place):
            if any(cells[len(header) :]):
                way_out = f"put quotes around a cell that holds {delimiter!r}"
                raise ValueError(
                    f"it has more cells than the header's {len(header)}; "
                    + (way_out if delimiter else "give each column a header")
                )
            entity = entity_of(zip(meanings, names, cells, strict=False), delimiter, columns.known)
        yield place, entity
