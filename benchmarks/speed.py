"""Measure the tables of speed in docs/speed.md, each ratio within one run, and write them there."""

import importlib.util
import os
import statistics
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

import enlaza
from benchmarks.batches import Run, articles, news, rate, seconds, sentences, shuffled, take
from benchmarks.bench import Rows
from benchmarks.corpora import Corpora
from benchmarks.documents import print_table, write_table
from benchmarks.doors import DOORS, WORKERS, command_line
from enlaza.document import Language
from enlaza.languages import RULES
from enlaza.timing import stage_seconds
from enlaza_client import Document

_PEER = "dslim/bert-base-NER"
_SPACY = {"en": "en_core_web_md", "es": "es_core_news_md", "zh": "zh_core_web_md"}
_STAGES = ("recognize", "link", "translate", "nominals")
# The sizes make a batch take a few seconds on two cores, and the whole run about five minutes.
_CHARACTERS = {"en": 160_000, "es": 80_000, "zh": 18_000}
_PEER_CHARACTERS = 25_000
_LONE_ARTICLES = 5


def pipeline(corpora: Corpora, size: float) -> Rows:
    batches = {
        lang: take(shuffled(news(corpora, lang)), 2 * size * _CHARACTERS[lang]) for lang in Language
    }
    with command_line(corpora.kb()) as annotate:
        two_cores = {lang: rate(annotate, batch) for lang, batch in batches.items()}
    one_core, shares = {}, []
    with enlaza.load(corpora.kb(), workers=1) as nlp:
        seconds(nlp.link, [Document("", rules.sample, lang) for lang, rules in RULES.items()])
        for lang, batch in batches.items():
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
) -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:WORKERS])
    corpora = Corpora(data)
    # The peers come last, since their threads would disturb the others' timing.
    for table in (doors, pipeline):
        if size < 1:
            print_table(table(corpora, size))
        else:
            write_table("speed.md", table.__name__, table(corpora, size))


if __name__ == "__main__":
    typer.run(main)
