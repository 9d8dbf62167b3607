"""CSV and TSV, as spreadsheets and programs save them."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from enlaza_client.formats import limits
from enlaza_client.formats.files import File, FormatError
from enlaza_client.formats.readers.reading import Reading
from enlaza_client.formats.readers.records import LOOK_AHEAD, Records
from enlaza_client.formats.readers.rows import TOP_ROWS, Table, find_header
from enlaza_client.inputs import Input
from enlaza_client.values import invalid

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\x1f"
"""For a file of one column, whose texts may hold any of the others."""


class _Row(NamedTuple):
    line: int
    written: str
    cells: list[str] | None
    """None if its quotes are wrong."""


def read(file: File, reading: Reading) -> Iterator[Input]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_BYTES))
    lines = file.lines()
    top = [*islice(lines, TOP_ROWS)]
    found = [
        (header, separator, rows[header.at].line)
        for separator in _SEPARATORS
        for rows in [[*_rows(top, separator)]]
        if (header := find_header([row.cells or [] for row in rows], reading))
    ]
    if not found:
        if "".join(top).strip(f'{_SEPARATORS} "\r\n'):
            raise ValueError("it has no header, or the header's quotes do not match")
        return
    header, separator, header_line = max(found, key=lambda one: one[0].likelihood)
    file.check_decoded("".join(top[:header_line]))
    records = Records(file, reading)
    table = Table(header.cells, records, reading)
    if len(header.cells) == 1:
        separator = _NO_SEPARATOR
    body = _rows(chain(top[header_line - 1 :], lines), separator, header_line)
    first = [*islice(body, 1, LOOK_AHEAD)]
    table.look_ahead(row.cells for row in first if row.cells)
    for row in chain(first, body):
        try:
            file.check_decoded(row.written, row.line)
        except FormatError as error:
            yield invalid(f"{file.name}:{row.line}", str(error))
            continue
        if row.cells is None:
            last = row.line + row.written.rstrip().count("\n")
            problem = (
                f"its quotes do not match, as far as line {last}; double a quote inside a cell"
            )
            yield records.failure("line", row.line, problem)
        else:
            yield from table.documents(row.cells, "line", row.line)


def _rows(lines: Iterable[str], separator: str, number: int = 1) -> Iterator[_Row]:
    rest, again = iter(lines), deque[str]()
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        while line := again.popleft() if again else next(rest, ""):
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(
                remembered(), delimiter=separator, skipinitialspace=True, strict=True
            ):
                yield _Row(number, "".join(taken), cells)
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            if separator in ("\t", _NO_SEPARATOR):
                # Programs write these files with no quoting, so a quote is part of the text.
                again.extendleft(reversed(taken[1:]))
                del taken[1:]
                yield _Row(number, taken[0], taken[0].rstrip("\r\n").split(separator))
            else:
                yield _Row(number, "".join(taken), None)
            number += len(taken)
            taken.clear()
