"""A table's header, which may be below a title, and the documents of the rows under it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from enlaza_client.formats.readers import fields
from enlaza_client.formats.readers.reading import Reading
from enlaza_client.formats.readers.records import Records, as_text
from enlaza_client.inputs import Input

TOP_ROWS = 30
"""The header is among this many rows."""


class Header(NamedTuple):
    likelihood: tuple[int, ...]
    at: int
    cells: Sequence[Any]


def find_header(top: Sequence[Sequence[Any]], reading: Reading) -> Header | None:
    """The row with the most known names. It cannot be below a row that has every cell filled."""
    rows = [[name for cell in row if (name := as_text(cell).strip())] for row in top]
    if not (widest := max(map(len, rows), default=0)):
        return None
    headers = []
    for at, names in enumerate(rows):
        if names:
            likelihood = fields.count_known(names, reading), len(names) > 1, -at, len(names)
            headers.append(Header(likelihood, at, top[at]))
        if len(names) == widest and (widest > 1 or headers[-1].likelihood[0]):
            break
    return max(headers, key=lambda header: header.likelihood)


class Table:
    def __init__(self, header: Sequence[Any], records: Records, reading: Reading) -> None:
        self._header, self._records = list(header), records
        self.names = [*_distinct(header)]
        fields.find_fields(self.names, reading)
        fields.check_named(self.names, reading)

    def look_ahead(self, rows: Iterable[Sequence[Any]]) -> None:
        self._records.look_ahead(map(self._record, rows))

    def documents(self, cells: Sequence[Any], unit: str, place: object) -> Iterator[Input]:
        """None for an empty row, or for a header that joining two files has repeated."""
        filled = [at for at, cell in enumerate(cells) if as_text(cell).strip()]
        if not filled or (list(cells) == self._header and len(filled) > 1):
            return
        if filled[-1] >= len(self.names):
            problem = f"it has more cells than the header's {len(self.names)}"
            advice = "; put quotes around a cell that holds the separator" * (unit == "line")
            yield self._records.failure(unit, place, problem + advice)
        else:
            yield self._records.document(self._record(cells), unit, place)

    def _record(self, cells: Sequence[Any]) -> dict[str, Any]:
        return dict.fromkeys(self.names) | dict(zip(self.names, cells, strict=False))


def _distinct(header: Iterable[Any]) -> Iterator[str]:
    """A column with no name gets its number, and a repeated name gets an underscore."""
    seen: Counter[str] = Counter()
    for number, cell in enumerate(header, 1):
        name = as_text(cell).strip() or f"column {number}"
        yield name + "_" * seen[name]
        seen[name] += 1
