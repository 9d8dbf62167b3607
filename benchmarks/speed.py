"""Measure the tables of speed in docs/speed.md, each ratio within one run, and write them there."""

import importlib.util
import os
import statistics
import time
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

import enlaza
from benchmarks.batches import Run, articles, news, rate, seconds, sentences, shuffled, take
from benchmarks.bench import Rows
from benchmarks.corpora import Corpora
from benchmarks.documents import print_table, write_table
from benchmarks.doors import DOORS, WORKERS, command_line, served
from benchmarks.generated import unique_names
from enlaza.document import Language
from enlaza.languages import RULES
from enlaza.timing import stage_seconds
from enlaza_client import Client, Document

_PEER = "dslim/bert-base-NER"
_SPACY = {"en": "en_core_web_md", "es": "es_core_news_md", "zh": "zh_core_web_md"}
_STAGES = ("recognize", "link", "translate", "nominals")
# The sizes make a batch take a few seconds on two cores, and the whole run about five minutes.
_CHARACTERS = {"en": 160_000, "es": 80_000, "zh": 18_000}
_PEER_CHARACTERS = 25_000
_LONE_ARTICLES = 5
_MEMORY_READINGS = 5


def pipeline(corpora: Corpora, size: float) -> Rows:
    batches = {
        lang: take(shuffled(news(corpora, lang)), 2 * size * _CHARACTERS[lang]) for lang in Language
    }
    with command_line(corpora.kb()) as annotate:
        two_cores = {lang: rate(annotate, batch) for lang, batch in batches.items()}
    one_core, shares = {}, []
    with enlaza.load(corpora.kb(), workers=1) as nlp:
        for lang, batch in batches.items():
            seconds(nlp.link, [Document("", RULES[lang].sample, lang)])
            stage_seconds.clear()
            one_core[lang] = rate(nlp.link, batch)
            total = sum(stage_seconds.values())
            shares.append(" / ".join(f"{100 * stage_seconds[s] / total:.0f}" for s in _STAGES))
    spacy = {lang: rate(run, batches[lang]) for lang in Language if (run := _spacy(lang))}
    english = take(iter(batches[Language.EN]), size * _PEER_CHARACTERS)
    peer = rate(_transformers(), sentences(english))

    yield "", *Language
    yield "two cores, characters a second", *(f"{ours:,.0f}" for ours in two_cores.values())
    yield (
        f"against the transformers pipeline's English ({peer:,.0f})",
        *(f"{ours / peer:.1f}" for ours in two_cores.values()),
    )
    yield "one core, characters a second", *(f"{ours:,.0f}" for ours in one_core.values())
    if spacy:
        yield (
            "one core, against spaCy `md`'s recognition",
            *(f"{one_core[lang] / spacy[lang]:.2f}" if lang in spacy else "" for lang in Language),
        )
    yield f"share of {', '.join(_STAGES)}", *shares


def doors(corpora: Corpora, size: float) -> Rows:
    """The doors take turns on each batch, whose text none of them has seen."""
    with ExitStack() as stack:
        runs = [stack.enter_context(door(corpora.kb())) for door in DOORS.values()]
        yield "", "the best, characters a second", *DOORS
        lone = {}
        for lang in Language:
            unseen, characters = shuffled(articles(corpora, lang)), size * _CHARACTERS[lang]
            lone[lang] = [next(unseen) for _ in range(_LONE_ARTICLES)]
            batches = {
                "articles": take(unseen, characters),
                "sentences": sentences(take(unseen, characters * 2 / 3)),
            }
            for shape, batch in batches.items():
                best = max(speeds := [rate(run, batch) for run in runs])
                yield f"{lang} {shape}", f"{best:,.0f}", *(f"{one / best:.2f}" for one in speeds)
        for lang, some in lone.items():
            waits = (statistics.median(seconds(run, [one]) for one in some) for run in runs)
            yield f"one {lang} article alone", "", *(f"{wait:.3f} s" for wait in waits)


def memory(corpora: Corpora, duration: float) -> Rows:
    with served(corpora.kb(), workers=1) as server, Client(server.address) as client:
        (worker,), documents, count = server.process.children(), unique_names(), 0
        start = time.monotonic()
        yield "documents", "the worker's own memory"
        for reading in range(1 + _MEMORY_READINGS):
            while reading and time.monotonic() < start + duration * reading / _MEMORY_READINGS:
                count += sum(not result.error for result in client.link(islice(documents, 100)))
            used = worker.memory_info()  # What is shared is the KB's and the libraries' files.
            yield f"{count:,}", f"{(used.rss - getattr(used, 'shared', 0)) / 1e6:,.0f} MB"


def _transformers() -> Run:
    import torch
    import transformers

    torch.set_num_threads(WORKERS)
    tag = transformers.pipeline(
        "token-classification", _PEER, aggregation_strategy="first", device="cpu"
    )
    tag("Its first call is slower.")
    return lambda documents: tag([one.text for one in documents], batch_size=16)


def _spacy(lang: str) -> Run | None:
    if not importlib.util.find_spec(_SPACY[lang]):
        return None
    nlp = importlib.import_module(_SPACY[lang]).load(enable=["tok2vec", "ner"])
    return lambda documents: nlp.pipe(one.text for one in documents)


def main(
    data: Path,
    size: Annotated[float, typer.Option(help="Times the usual text. Below 1, only print.")] = 1,
    memory_seconds: Annotated[float, typer.Option(help="How long memory is watched.")] = 75,
) -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:WORKERS])
    corpora = Corpora(data)
    # The peers come last, since their threads would disturb the others' timing.
    for table, amount in ((doors, size), (memory, size * memory_seconds), (pipeline, size)):
        if size < 1:
            print_table(table(corpora, amount))
        else:
            write_table("speed.md", table.__name__, table(corpora, amount))


if __name__ == "__main__":
    typer.run(main)
