"""A worker's memory, as it links documents whose names are all new."""

from itertools import islice
from pathlib import Path

from benchmarks.bench import Rows
from benchmarks.corpora import Corpora
from benchmarks.doors import served
from benchmarks.generated import unique_names
from enlaza_client import Client

_READINGS = (0, 1_000, 5_000, 10_000, 20_000, 40_000, 60_000, 80_000, 100_000)


def memory(corpora: Corpora, _: Path) -> Rows:
    with served(corpora.kb(), workers=1) as server, Client(server.address) as client:
        (worker,), documents, count = server.process.children(), unique_names(), 0
        yield "documents", "the worker's own memory"
        for reading in _READINGS:
            count += sum(not r.error for r in client.link(islice(documents, reading - count)))
            used = worker.memory_info()  # What is shared is the KB's and the libraries' files.
            yield f"{count:,}", f"{(used.rss - getattr(used, 'shared', 0)) / 1e6:,.0f} MB"
