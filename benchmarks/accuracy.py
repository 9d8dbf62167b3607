"""Measure the tables in docs/accuracy.md, and write them there."""

from pathlib import Path
from typing import Annotated

import typer

from benchmarks import clustering, events, linking, recognition, translation, well_known
from benchmarks.bench import Bench
from benchmarks.corpora import Corpora
from benchmarks.documents import write_table

_SECTIONS = {
    "events": events,
    "recognition": recognition,
    "linking": linking,
    "translation": translation,
    "clustering": clustering,
    "well-known": well_known,
}


def main(data: Path, sections: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    bench = Bench(Corpora(data))
    for section in sections or _SECTIONS:
        for name, rows in _SECTIONS[section].tables(bench):
            write_table(getattr(_SECTIONS[section], "CARD", "accuracy.md"), name, rows)


if __name__ == "__main__":
    typer.run(main)
