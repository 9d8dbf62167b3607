"""The ways into the pipeline. Each has processes of its own, so none warms another's caches."""

import itertools
import json
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import httpx
import psutil

import enlaza
from benchmarks.batches import Run, seconds, take
from enlaza.languages import RULES
from enlaza_client import Client, Document

WORKERS = 2
_CONNECTIONS = 4
_REQUEST_CHARACTERS = 5_000


class Server(NamedTuple):
    address: str
    url: str
    process: psutil.Process


@contextmanager
def served(kb: Path, workers: int = WORKERS, *options: str) -> Iterator[Server]:
    with _command(
        "serve", "--port=0", "--http-port=0", f"--kb={kb}", f"--workers={workers}", *options
    ) as run:
        address, url = (run.stdout.readline().split()[-1] for _ in range(2))
        yield Server(address, url.rstrip("/"), psutil.Process(run.pid))


@contextmanager
def library(kb: Path) -> Iterator[Run]:
    with enlaza.load(kb, workers=WORKERS) as nlp:
        yield _started(nlp.link)


@contextmanager
def command_line(kb: Path) -> Iterator[Run]:
    """One `annotate` reads all the batches from a pipe, so that its start is not timed."""
    with (
        ThreadPoolExecutor(1) as writer,
        _command("annotate", "-", "--no-cluster", f"--kb={kb}", f"--workers={WORKERS}") as run,
    ):

        def annotate(documents: Sequence[Document]) -> list[object]:
            records = ({"id": "d", "text": one.text, "lang": one.lang} for one in documents)
            lines = "".join(f"{json.dumps(record)}\n" for record in records)
            writer.submit(print, lines, end="", file=run.stdin, flush=True)
            return [_checked(json.loads(run.stdout.readline())) for _ in documents]

        yield _started(annotate)


@contextmanager
def grpc(kb: Path) -> Iterator[Run]:
    with served(kb) as server, Client(server.address) as client:
        yield _started(client.link)


@contextmanager
def http(kb: Path) -> Iterator[Run]:
    with (
        served(kb) as server,
        httpx.Client(base_url=server.url, timeout=None, trust_env=False) as client,
        ThreadPoolExecutor(_CONNECTIONS) as connections,
    ):

        def post(documents: Sequence[Document]) -> list[object]:
            body = [{"document": {"text": one.text, "languageCode": one.lang}} for one in documents]
            return [*map(_checked, client.post("/v1/link", json=body).raise_for_status().json())]

        def link(documents: Sequence[Document]) -> Iterator[object]:
            rest = iter(documents)
            bodies = iter(lambda: take(rest, _REQUEST_CHARACTERS), [])
            return itertools.chain.from_iterable(connections.map(post, bodies))

        yield _started(link)


DOORS = {"the library": library, "the command line": command_line, "gRPC": grpc, "HTTP": http}


@contextmanager
def _command(*arguments: str) -> Iterator[Any]:
    with subprocess.Popen(
        [sys.executable, "-m", "enlaza", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def _checked(answer: dict[str, Any]) -> object:
    if answer.get("error"):
        raise RuntimeError(f"a document failed: {answer['error']}")
    return answer


def _started(run: Run) -> Run:
    """Have the door load all that it needs and start its workers, and wait until all is quiet."""
    for lang, rules in RULES.items():
        seconds(run, [Document("", rules.sample, lang)])
    seconds(run, [Document("", " " * 60_000, "en")] * (1 + WORKERS))
    before = -1.0
    while (now := _cpu_seconds_of_children()) - before > 0.02:
        before = now
        time.sleep(0.5)
    return run


def _cpu_seconds_of_children() -> float:
    return float(sum(sum(p.cpu_times()[:2]) for p in psutil.Process().children(recursive=True)))
