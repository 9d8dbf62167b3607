"""Time each reader on a small file and on one a hundred times as large, for docs/speed.md."""

import random
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.documents import write_table
from benchmarks.files import WRITERS, Rows
from enlaza_client.formats.documents import read_documents
from enlaza_client.values import Document

_SMALL, _LARGE = 200, 20_000
_WORDS = (
    "the of a minister said Madrid talks Pekín on Monday visited José with trade & Lima".split()
)


def _rows(count: int) -> Rows:
    rng = random.Random(0)
    return [
        {
            "id": f"d{number}",
            "text": " ".join(rng.choices(_WORDS, k=20)),
            "date": f"2026-03-{rng.randint(1, 28):02}",
            "section": rng.choice(_WORDS),
        }
        for number in range(count)
    ]


def _seconds(path: Path, rounds: int) -> float:
    """CPU time, the best of some rounds, so that importing a library does not count."""
    times = []
    for _ in range(rounds):
        start = time.process_time()
        assert all(isinstance(one, Document) for one in read_documents(path))
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    table = []
    with TemporaryDirectory() as folder:
        for suffix, write in WRITERS.items():
            path, seconds = Path(folder, f"file{suffix}"), []
            for count, rounds in (_SMALL, 5), (_LARGE, 2):
                path.write_bytes(write(_rows(count)))
                seconds.append(_seconds(path, rounds))
            small, large = seconds
            table.append(
                [f"`{suffix}`", f"{1000 * small:.1f} ms", f"{large:.2f} s", f"{large / small:.0f}"]
            )
    headers = ["file", f"{_SMALL} sentences", f"{_LARGE:,} sentences", "ratio"]
    write_table("speed.md", "readers", [headers, *table])


if __name__ == "__main__":
    main()
