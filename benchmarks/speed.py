"""Measure the tables of speed in docs/speed.md, each ratio within one run, and write them there."""

import importlib.util
import itertools
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import grpc
import numpy as np
import psutil
import typer

from benchmarks.bench import Rows
from benchmarks.corpora import Corpora
from benchmarks.documents import write_table
from enlaza.document import Document as Text
from enlaza.document import Language, Mention
from enlaza.library import Enlaza
from enlaza.loading import load_pipeline
from enlaza.pipeline import Pipeline
from enlaza.settings import Settings
from enlaza.steps import chunks, finish
from enlaza.text.sentences import split_sentences
from enlaza.timing import stage_seconds
from enlaza.translate.path import Translation
from enlaza_client import Client, Document, Options
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.v1.entity_service_pb2_grpc import EntityServiceStub

Run = Callable[[Sequence[Document]], Iterable[object]]

_PEER = "dslim/bert-base-NER"
_SPACY = {"en": "en_core_web_md", "es": "es_core_news_md", "zh": "zh_core_web_md"}
_ROUNDS = 3
_ARTICLE = {"en": 3_000, "es": 3_000, "zh": 800}
_ARTICLES_A_ROUND = 16
_STAGES = ("recognize", "link", "translate", "nominals")


@contextmanager
def served(kb: Path, workers: int) -> Iterator[tuple[Client, str, psutil.Process]]:
    command = [
        sys.executable,
        "-m",
        "enlaza",
        "serve",
        "--port=0",
        f"--kb={kb}",
        f"--workers={workers}",
    ]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            assert process.stdout
            address = process.stdout.readline().split()[-1]
            with Client(address) as client:
                yield client, address, psutil.Process(process.pid)
        finally:
            process.terminate()


def articles(corpora: Corpora, lang: str) -> list[Document]:
    """The recognition set's news, cut into articles of one length."""
    text = "\n".join(gold.document.text or "" for gold in corpora.gold(f"ner-{lang}"))
    return [
        Document("", text[at : at + _ARTICLE[lang]], lang)
        for at in range(0, len(text), _ARTICLE[lang])
    ]


def seconds(run: Run, documents: Sequence[Document]) -> float:
    start = time.perf_counter()
    if any(getattr(result, "error", None) for result in list(run(documents))):
        raise RuntimeError("a document failed")
    return time.perf_counter() - start


def rates(systems: dict[str, Run], documents: Sequence[Document]) -> dict[str, float]:
    """Characters a second. The systems take turns, and each round has new text for their caches."""
    spent, size = dict.fromkeys(systems, 0.0), 0
    for start in range(_ROUNDS):
        batch = documents[start : _ROUNDS * _ARTICLES_A_ROUND : _ROUNDS]
        size += sum(len(document.text) for document in batch)
        for name, run in systems.items():
            spent[name] += seconds(run, batch)
    return {name: size / total for name, total in spent.items()}


def peers(lang: str) -> dict[str, Run]:
    found: dict[str, Run] = {}
    if lang == "en":
        import torch
        from transformers import pipeline

        torch.set_num_threads(2)
        tag = pipeline("token-classification", _PEER, aggregation_strategy="first", device="cpu")
        found["transformers"] = lambda documents: tag(
            [s.text for one in documents for s in split_sentences(one.text, Language.EN)],
            batch_size=16,
        )
    if importlib.util.find_spec(_SPACY[lang]):
        nlp = importlib.import_module(_SPACY[lang]).load(enable=["tok2vec", "ner"])
        found["spaCy"] = lambda documents: nlp.pipe(one.text for one in documents)
    return found


def languages(corpora: Corpora, kb: Path) -> Rows:
    """Each linking system has its own process, so that none warms another's caches."""
    settings, columns = Settings(kb=kb), {}
    local = Enlaza(load_pipeline(settings), settings)
    with (
        served(kb, 2) as (two, _, process),
        served(kb, 2) as (other, *_),
        served(kb, 1) as (one, *_),
    ):
        for lang in Language:
            documents = articles(corpora, lang)
            systems: dict[str, Run] = {
                "link": two.link,
                "recognize": two.recognize,
                "one": one.link,
                "local": local.link,
            }
            systems |= (
                {} if lang == "en" else {"off": lambda batch: other.link(batch, Options("off"))}
            )
            stage_seconds.clear()
            rate = rates(systems | peers(lang), documents)
            latency = np.median([seconds(two.link, [article]) for article in documents[-6:-1]])
            memory = sum(p.memory_full_info().pss for p in [process, *process.children()])

            def ratio(ours: str, theirs: str, rate: dict[str, float] = rate) -> str:
                return f"{rate[ours] / rate[theirs]:.2f}" if theirs in rate else ""

            shares = (
                f"{100 * stage_seconds[stage] / sum(stage_seconds.values()):.0f}"
                for stage in _STAGES
            )
            columns[lang] = {
                "`Link`, characters a second": f"{rate['link']:,.0f}",
                "`Link` against the transformers pipeline": ratio("link", "transformers"),
                "`Recognize` against the transformers pipeline": ratio("recognize", "transformers"),
                "`Link` against spaCy `md` on one core": ratio("link", "spaCy"),
                "`Link` against `Recognize`": ratio("link", "recognize"),
                "`fallback` against `off`": ratio("link", "off"),
                "two workers against one": ratio("link", "one"),
                "one worker over gRPC against in process": ratio("one", "local"),
                "one article alone, seconds": f"{latency:.2f}",
                "memory so far (proportional set size), GB": f"{memory / 1e9:.2f}",
                f"share of {', '.join(_STAGES)}": " / ".join(shares),
            }
    yield "", *columns
    for row in columns[Language.EN]:
        if any(cells := [column[row] for column in columns.values()]):
            yield row, *cells


def lengths(corpora: Corpora, kb: Path) -> Rows:
    english = articles(corpora, "en")
    yield "", "measured"
    with served(kb, 2) as (client, address, _), grpc.insecure_channel(address) as channel:
        whole = "".join(article.text for article in english)
        long = pb.LinkRequest(
            document=pb.Document(text=(whole * 2)[:1_000_000], language_code="en")
        )
        call = EntityServiceStub(channel).Link(itertools.repeat(long))
        waits = []
        for article in english[:100]:
            time.sleep(0.1)
            waits.append(seconds(client.link, [Document("", article.text[:300], "en")]))
        call.cancel()
    yield (
        "a short document's p99 beside a stream of million-character ones",
        f"{np.percentile(waits, 99):.2f} s",
    )

    pipeline = load_pipeline(Settings(kb=kb))
    few, many = (_linking_seconds(pipeline, corpora, mentions) for mentions in (100, 10_000))
    yield (
        "linking's time a mention in a document of 10,000, against one of 100",
        f"{many / few:.2f}",
    )

    settings = Settings(kb=kb), Settings(kb=kb, ranker="neural")
    systems: dict[str, Run] = {s.ranker: Enlaza(load_pipeline(s), s).link for s in settings}
    features, neural = rates(systems, english[::-1]).values()
    yield "English `Link` with the neural ranker, against the default", f"{neural / features:.2f}"


def _linking_seconds(pipeline: Pipeline, corpora: Corpora, mentions: int) -> float:
    """For each mention, over 10,000 gold names in documents of this many, with a cold cache."""
    found = [
        (gold.document.text or "")[slice(*label.span)]
        for gold in corpora.gold("ner-en")
        for label in gold.document.mentions
    ]
    cold = replace(pipeline, linker=pipeline.linker.with_kb(pipeline.linker.kb))
    start = time.perf_counter()
    for names in chunks((found * 2)[:10_000], mentions):
        starts = itertools.accumulate((len(name) + 2 for name in names), initial=0)
        given = tuple(
            Mention(at, at + len(n), n, None) for at, n in zip(starts, names, strict=False)
        )
        finish(cold.link_names(Text("", "; ".join(names), Language.EN, given), Translation.OFF))
    return (time.perf_counter() - start) / 10_000


def main(data: Path) -> None:
    corpora = Corpora(data)
    for table in (languages, lengths):
        write_table("speed.md", table.__name__, table(corpora, corpora.kb()))


if __name__ == "__main__":
    typer.run(main)
