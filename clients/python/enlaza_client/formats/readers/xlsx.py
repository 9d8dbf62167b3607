"""Excel workbooks: a document for each row of each visible sheet that has a text column."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from enlaza_client.formats.files import File
from enlaza_client.formats.readers.fields import UnclearFieldsError
from enlaza_client.formats.readers.office import checked_archive
from enlaza_client.formats.readers.reading import Reading, damaged, log
from enlaza_client.formats.readers.records import LOOK_AHEAD, Records
from enlaza_client.formats.readers.rows import TOP_ROWS, Table, find_header
from enlaza_client.inputs import Input

_KIND = "an .xlsx workbook"
_EXCELS_ROWS = 2**20


def read(file: File, reading: Reading) -> Iterator[Input]:
    archive = checked_archive(file, _KIND)
    # It warns of the styles and extensions that it would lose if it saved the workbook.
    warnings.filterwarnings("ignore", module="openpyxl")
    with damaged(_KIND):
        workbook = load_workbook(archive, read_only=True, data_only=True, keep_links=False)
    records = Records(file, reading)
    unclear, has_table = [], False
    with closing(workbook):
        for sheet in (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"):
            rows = _rows(sheet)
            top = [*islice(rows, LOOK_AHEAD)]
            if not (header := find_header([cells for _, cells in top[:TOP_ROWS]], reading)):
                continue
            # A column can have cells and no name.
            width = max(len(cells) for _, cells in top)
            try:
                table = Table(
                    [*header.cells, *[None] * (width - len(header.cells))], records, reading
                )
            except UnclearFieldsError as error:
                unclear.append(f"in the sheet {sheet.title!r}, {error}")
                continue
            has_table = True
            table.look_ahead(cells for _, cells in top)
            for number, cells in chain(top[header.at + 1 :], rows):
                yield from table.documents(cells, "row", f"{sheet.title}!{number}")
    if unclear and not has_table:
        raise ValueError(unclear[0])
    for problem in unclear:
        log.warning("Left out a sheet of %s: %s.", file.name, problem)


def _rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    """The rows that have cells, with their numbers."""
    with damaged(_KIND):
        sheet.reset_dimensions()  # Some programs state them wrongly.
        for number, row in enumerate(sheet.iter_rows(), 1):
            if number > _EXCELS_ROWS:
                raise ValueError("it has more rows than Excel allows")
            if any(cell.value is not None for cell in row):
                yield number, [*map(_value, row)]


def _value(cell: Any) -> object:
    if type(cell.value) is int and not cell.number_format.strip("0"):
        return str(cell.value).zfill(len(cell.number_format))  # An id such as 00042.
    return unescape(cell.value) if isinstance(cell.value, str) else cell.value
