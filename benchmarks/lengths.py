"""What very long documents, and the neural ranker, cost."""

import itertools
import time
from dataclasses import replace
from pathlib import Path

import grpc
import numpy as np

from benchmarks.batches import Run, articles, rates, seconds
from benchmarks.bench import Rows
from benchmarks.corpora import Corpora
from benchmarks.doors import served
from enlaza.document import Document as Text
from enlaza.document import Language, Mention
from enlaza.library import Enlaza
from enlaza.loading import load_pipeline
from enlaza.pipeline import Pipeline
from enlaza.settings import Settings
from enlaza.steps import chunks, finish
from enlaza.translate.path import Translation
from enlaza_client import Client, Document
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.v1.entity_service_pb2_grpc import EntityServiceStub


def lengths(corpora: Corpora, _: Path) -> Rows:
    kb, english = corpora.kb(), articles(corpora, "en")
    yield "", "measured"
    with (
        served(kb) as server,
        Client(server.address) as client,
        grpc.insecure_channel(server.address) as channel,
    ):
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
