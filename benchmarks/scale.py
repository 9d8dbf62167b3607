"""Measure the tables of scale in docs/speed.md on generated data, and write them there.

Each measurement runs in a process of its own, which reports its CPU time and its peak memory.
"""

import itertools
import multiprocessing
import resource
import statistics
import time
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, TypeVar

import typer

from benchmarks import generated, stored
from benchmarks.batches import articles, rates
from benchmarks.bench import Rows
from benchmarks.corpora import Corpora
from benchmarks.documents import write_table
from benchmarks.lengths import lengths
from benchmarks.memory import memory
from enlaza.collections.collection import Collections
from enlaza.kb.build import build_kb, change_kb
from enlaza.kb.entity import Entity
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.sources.wikimedia.aggregation import wikipedia_entities
from enlaza.kb.sources.wikimedia.dumps import identify
from enlaza.kb.sources.wikimedia.scanning import scan
from enlaza.library import Enlaza
from enlaza.loading import load_pipeline, open_kb
from enlaza.pipeline import cluster_items
from enlaza.results import linked_document
from enlaza.service.rpc.local import CollectionsStub
from enlaza.settings import Settings
from enlaza.steps import finish
from enlaza_client.client import StubClient

T = TypeVar("T")

_ENTITIES = 5_000_000


def apart(function: Callable[..., T], *arguments: Any) -> tuple[T, str]:
    """The function's result, and its process's peak memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, function, *arguments).result()


def _with_peak(function: Callable[..., T], *arguments: Any) -> tuple[T, str]:
    result = function(*arguments)
    peak = next(
        line for line in Path("/proc/self/status").read_text().splitlines() if "VmHWM" in line
    )
    return result, f"{int(peak.split()[1]) / 1e6:.2f} GB"


def _cpu() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def _cluster(mentions: int) -> float:
    """Making the documents is not counted."""
    pipeline, items, spent = load_pipeline(Settings()), {}, 0.0
    for document, result in itertools.islice(
        generated.linked_documents(pipeline.kb_version, mentions // 5), mentions // 10
    ):
        start = _cpu()
        items[document.id] = finish(pipeline.items(linked_document(document.text, result)))
        spent += _cpu() - start
    start = _cpu()
    found = finish(cluster_items(items, pipeline.classifier, pipeline.linker.kb))
    assert sum(cluster.size for cluster in found.clusters) == mentions
    return spent + _cpu() - start


def _collection(folder: Path) -> list[float]:
    pipeline = load_pipeline(settings := Settings(collections=folder))
    client, times, added = Enlaza(pipeline, settings), [], 0
    documents = generated.linked_documents(pipeline.kb_version, 50_000, names=3)
    for size in (1_000, 100_000):
        while added < size:
            count = min(size - added, 20_000)
            client.cluster(itertools.islice(documents, count), collection="made")
            added += count
        start = time.perf_counter()
        for _ in range(5):
            client.cluster(itertools.islice(documents, 100), collection="made")
        times.append((time.perf_counter() - start) / 5)
        added += 500
    return times


def clusters(_: Corpora, __: Path) -> Rows:
    yield "mentions", "CPU time", "peak memory"
    for mentions in (100_000, 1_000_000):
        spent, peak = apart(_cluster, mentions)
        yield f"{mentions:,}", f"{spent:.0f} s", peak


def collections(_: Corpora, scratch: Path) -> Rows:
    yield "documents stored", "adding 100"
    for size, spent in zip(("1,000", "100,000"), apart(_collection, scratch)[0], strict=True):
        yield size, f"{spent:.2f} s"


def questions(_: Corpora, scratch: Path) -> Rows:
    stored.write_collection(scratch, 1_000_000)
    client = StubClient(CollectionsStub(Collections(scratch, partial(open_kb, Settings()))))
    yield "question", "CPU time"
    for name, ask in stored.questions(client).items():
        spent = statistics.median(timeit.repeat(ask, timer=time.process_time, number=1))
        yield name, f"{spent:.3f} s"


def _compile(development: Path, out: Path) -> float:
    """The development KB is part of it, so that the same news finds the same entities."""
    base = KnowledgeBase(development)
    made = generated.entities(_ENTITIES - base.manifest.counts.entities)
    build_kb(itertools.chain(base.entities(), made), [], out)
    return _cpu()


def large_kb(corpora: Corpora, scratch: Path) -> Rows:
    spent, peak = apart(_compile, corpora.kb(), scratch)
    yield "", "measured"
    start = time.perf_counter()
    size = KnowledgeBase(scratch).manifest.segments[0].size
    yield "opening", f"{time.perf_counter() - start:.3f} s"
    yield "compiling", f"{spent / 60:.1f} CPU minutes, {peak}"
    yield "on disk", f"{size / 1e9:.2f} GB"
    start = time.perf_counter()
    change_kb(scratch, [Entity("new", labels={"en": "New"})], ["made:1"])
    yield "adding one entity and removing one", f"{time.perf_counter() - start:.2f} s"
    both = {str(kb): Settings(kb=kb) for kb in (scratch, corpora.kb())}
    clients = {name: Enlaza(load_pipeline(settings), settings) for name, settings in both.items()}
    large, small = rates({n: c.link for n, c in clients.items()}, articles(corpora, "en")).values()
    yield "English `Link` against the development KB's", f"{large / small:.2f}"


def _wikipedia(size: float, scratch: Path) -> tuple[float, float, float]:
    generated.write_dump(dump := scratch / "enwiki.xml", size)
    work = scratch / f"{size:.0f}"
    start = _cpu()
    scanned = scan([identify(dump)], work, 2)
    middle = _cpu()
    build_kb(wikipedia_entities(scanned, None, work), [], work / "kb")
    megabytes, disk = dump.stat().st_size / 1e6, sum(p.stat().st_size for p in work.rglob("*"))
    return megabytes / (middle - start), megabytes / (_cpu() - start), disk / 1e6 / megabytes


def dumps(_: Corpora, scratch: Path) -> Rows:
    yield (
        "dump",
        "reading, MB a CPU second",
        "the whole build",
        "peak memory",
        "disk against the dump's",
    )
    for name, size in (("100 MB", 1e8), ("2 GB", 2e9)):
        (reading, whole, disk), peak = apart(_wikipedia, size, scratch)
        yield name, f"{reading:.1f}", f"{whole:.1f}", peak, f"{disk:.2f}"


def main(data: Path, names: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    for table in (memory, lengths, clusters, collections, questions, large_kb, dumps):
        if not names or table.__name__ in names:
            with TemporaryDirectory() as scratch:
                write_table("speed.md", table.__name__, table(Corpora(data), Path(scratch)))


if __name__ == "__main__":
    typer.run(main)
