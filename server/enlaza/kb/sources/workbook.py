"""The cells of an Excel workbook, as text."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from openpyxl import load_workbook

from enlaza.errors import KnowledgeBaseError
from enlaza.kb.sources.lines import Place

_EXACT_BELOW = 1e15
"""Excel keeps 15 digits of a number."""


def sheets(path: Path) -> Iterator[Iterator[tuple[Place, list[str]]]]:
    """The rows that are not empty, of each sheet that is not hidden."""
    with path.open("rb") as file:
        try:
            with warnings.catch_warnings(action="ignore"):  # About styles, which we do not read.
                book = load_workbook(file, read_only=True, data_only=True)
        except (BadZipFile, KeyError, ParseError, TypeError, ValueError) as error:
            raise KnowledgeBaseError(
                f"{path} is not an Excel workbook, or has a password ({error}); "
                "save it again as .xlsx or CSV"
            ) from error
        with closing(book):
            yield from (_rows(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible")


def _rows(sheet: Any) -> Iterator[tuple[Place, list[str]]]:
    sheet.reset_dimensions()  # Some programs write a wrong size, which would cut rows off.
    for number, row in enumerate(sheet.iter_rows(), 1):
        if any(cells := [_text(cell.value, cell.number_format or "") for cell in row]):
            yield (sheet.title, number), cells


def _text(value: object, number_format: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and abs(value) >= _EXACT_BELOW:
        return f"{value:.14E}"
    if isinstance(value, int | float) and value == int(value):
        # The format 00000 shows the number 42 as the code 00042.
        return str(int(value)).zfill(0 if number_format.strip("0") else len(number_format))
    if isinstance(value, datetime):
        return (value.date() if value.time() == time() else value).isoformat()
    return "" if value is None else str(value).strip()
