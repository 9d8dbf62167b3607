"""Writing a measured table into its place in the docs."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from filelock import FileLock

from enlaza.settings import Settings

DOCS = Path(__file__).parents[1] / "docs"


def print_table(rows: Iterable[Sequence[str]]) -> str:
    header, *body = rows
    table = "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *body))
    print(table, flush=True)
    return table


def write_table(page: str, name: str, rows: Iterable[Sequence[str]]) -> None:
    table = print_table(rows)
    with FileLock(Settings().cache / "docs.lock"):
        before, marker, after = (DOCS / page).read_text("utf-8").partition(f"<!-- {name} -->\n")
        if not marker:
            raise RuntimeError(f"{page} has no place for the table {name!r}")
        (DOCS / page).write_text(
            before + marker + table + re.sub(r"\A(\|.*\n)*", "", after), "utf-8"
        )
