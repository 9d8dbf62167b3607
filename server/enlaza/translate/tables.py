"""Reading the translator's tables, which are tab-separated files under a header."""

import csv
from collections.abc import Iterator
from pathlib import Path

from enlaza.errors import ModelError


def read_table(path: Path, columns: int = 3) -> Iterator[list[str]]:
    """The first cells of each row that is not empty."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.reader(file, delimiter="\t")
        filled = (cells for row in rows if any(cells := [cell.strip() for cell in row[:columns]]))
        next(filled, None)
        for cells in filled:
            if len(cells) < columns or not all(cells):
                raise ModelError(
                    f"{path}, line {rows.line_num}: expected {columns} cells, separated by tabs"
                )
            yield cells
