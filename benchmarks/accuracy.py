"""Measure every accuracy table in docs/accuracy.md, and write them there."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import typer
from msgspec import structs
from opencc import OpenCC

from benchmarks.corpora import Corpora, fold_of, rewritten
from enlaza.inference.shipped import shipped
from enlaza.link.linker import Linker
from enlaza.loading import load_pipeline
from enlaza.service.local import local_client
from enlaza.settings import Settings
from enlaza.training.augmentation import unaccented
from enlaza.training.linker import Recipe, fit_linker, gather_examples
from enlaza.training.recipes import read_recipe
from enlaza_client import Options, Result
from enlaza_client.annotate import with_clusters
from enlaza_client.evaluation.alignment import Gold
from enlaza_client.evaluation.mistakes import Mistake, count_mistakes
from enlaza_client.evaluation.run import (
    Evaluation,
    as_document,
    evaluate,
    predict,
    read_predictions,
)
from enlaza_client.evaluation.scores import NAMES, Score
from enlaza_client.labels import as_labelled

Rows = Iterator[Sequence[str]]

_DOC = Path(__file__).parents[1] / "docs/accuracy.md"
_FOLDS = 5
_PEERS = {
    "ReFinED": "refined",
    "REL": "rel",
    "GENRE": "genre",
    "Ambiverse": "ambiverse",
    "DBpedia Spotlight": "dbpedia-spotlight",
}


class Bench:
    def __init__(self, corpora: Corpora) -> None:
        self.corpora = corpora
        self.settings = Settings(kb=corpora.kb(), workers=1, threads=Settings().workers)
        self.pipeline = load_pipeline(self.settings)
        self.client = local_client(self.pipeline, self.settings.limits)

    def run(self, golds: Sequence[Gold], given: bool = False) -> Evaluation:
        return _evaluated(golds, predict(self.client, golds, Options(), given), given)


def recognition(bench: Bench) -> Iterator[tuple[str, Rows]]:
    runs = {name: bench.run(bench.corpora.gold(name)) for name in ("ner-en", "ner-es", "ner-zh")}

    def scores() -> Rows:
        yield "set", "F1", "span only", "PER", "ORG", "places"
        for name, run in runs.items():
            by_type = (_figure(run, "NERC", part) for part in ("PER", "ORG", "PLACE"))
            yield name, _interval(run, "NERC"), _figure(run, "NER"), *by_type

    def mistakes() -> Rows:
        kinds = Mistake.MISSED, Mistake.SPURIOUS, Mistake.BOUNDARY, Mistake.TYPE
        yield "set", "gold names", *kinds
        for name, run in runs.items():
            counts = count_mistakes(run.golds, run.pairs)
            yield name, f"{run.slices[NAMES].mentions:,}", *(str(counts[kind]) for kind in kinds)

    def robustness() -> Rows:
        rewrites: list[tuple[str, str, Callable[[str], str]]] = [
            ("ner-en", "lower case", str.lower),
            ("ner-en", "all capitals", str.upper),
            ("ner-es", "no accents", unaccented),
            ("ner-zh", "Traditional", OpenCC("s2t").convert),
        ]
        yield "set", "rewritten as", "F1", "change"
        for name, how, rewrite in rewrites:
            run = bench.run(rewritten(bench.corpora.gold(name), rewrite))
            change = _score(run, "NERC").f1 - _score(runs[name], "NERC").f1
            yield name, how, _figure(run, "NERC"), f"{100 * change:+.1f}"

    def nominals() -> Rows:
        yield "set", "precision", "recall", "F1"
        for name in ("WikiEvents", "AnCora", "Weibo"):
            run = bench.run(bench.corpora.gold(name))
            score = _score(run, "NERC", "nominals")
            rates = (f"{100 * rate:.1f}" for rate in (score.precision, score.recall))
            yield name, *rates, _interval(run, "NERC", "nominals")

    return ((table.__name__, table()) for table in (scores, mistakes, robustness, nominals))


def linking(bench: Bench) -> Iterator[tuple[str, Rows]]:
    recipe = read_recipe(shipped("linker") / "recipe.toml", Recipe)
    examples = gather_examples(recipe, bench.corpora.data, bench.settings)
    fitted_on = {example.document_id for example in examples}
    clients = {None: bench.client} | {
        fold: local_client(replace(bench.pipeline, linker=linker), bench.settings.limits)
        for fold in range(_FOLDS)
        for others in [[e for e in examples if fold_of(e.document_id, _FOLDS) != fold]]
        for linker in [Linker(bench.pipeline.linker.kb, fit_linker(others, recipe.version))]
    }

    def held_out(golds: Sequence[Gold], options: Options) -> list[Result]:
        """Link each document with weights that were fitted without it."""
        return [
            result
            for gold in golds
            for fold in [
                fold_of(gold.document.id, _FOLDS) if gold.document.id in fitted_on else None
            ]
            for result in clients[fold].link([as_document(gold.document, given=True)], options)
        ]

    def paths() -> Rows:
        yield "set", "native", "translated", "voted, `always`", "voted, `fallback`"
        for name in ("link-en", "link-es", "link-zh"):
            golds = bench.corpora.gold(name, given=True)
            voted = held_out(golds, Options("always", explain=True))
            runs = [
                [_by_path(result, path) for result in voted] for path in ("native", "translated")
            ]
            runs += [voted, held_out(golds, Options())]
            cells = [_interval(_evaluated(golds, run, given=True), "Accuracy") for run in runs]
            yield name, *(cells if name != "link-en" else [cells[0], "", "", ""])

    def peers() -> Rows:
        golds = bench.corpora.gold("link-en")
        yield "system", "F1"
        yield "Enlaza", _interval(bench.run(golds), "Linked")
        for name, folder in _PEERS.items():
            files = [
                bench.corpora.data / "peers" / folder / f.name
                for f in bench.corpora.files("link-en")
            ]
            yield name, _interval(evaluate(golds, read_predictions(files, golds)), "Linked")

    def clustering() -> Rows:
        golds = bench.corpora.gold("cross-lingual", given=True)
        documents = [as_document(gold.document, given=True) for gold in golds]
        results = with_clusters(bench.client, documents, held_out(golds, Options()))
        run, measures = _evaluated(golds, results, given=True), ("B-Cubed", "B-Cubed+", "CEAFm")
        yield "set", *measures
        yield "cross-lingual", *(_interval(run, measure) for measure in measures)

    return ((table.__name__, table()) for table in (paths, peers, clustering))


def _evaluated(golds: Sequence[Gold], results: Sequence[Result], given: bool) -> Evaluation:
    if failed := [result for result in results if result.error]:
        raise RuntimeError(f"{failed[0].id} failed: {failed[0].error}")
    return evaluate(golds, map(as_labelled, results), given)


def _by_path(result: Result, path: str) -> Result:
    """The result if one path alone had decided."""
    mentions = tuple(
        structs.replace(m, kb_id=next((v.kb_id for v in m.votes if v.path == path), None), url=None)
        for m in result.mentions
    )
    return structs.replace(result, mentions=mentions)


def _score(run: Evaluation, measure: str, part: str = NAMES) -> Score:
    return run.slices[part].scores[measure]


def _figure(run: Evaluation, measure: str, part: str = NAMES) -> str:
    return f"{100 * _score(run, measure, part).f1:.1f}"


def _interval(run: Evaluation, measure: str, part: str = NAMES) -> str:
    score = _score(run, measure, part)
    return f"{100 * score.f1:.1f} ({100 * score.low:.0f} to {100 * score.high:.0f})"


def main(data: Path) -> None:
    bench = Bench(Corpora(data))
    for tables in (recognition, linking):
        for name, (header, *rows) in tables(bench):
            table = "".join(
                f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows)
            )
            print(table, flush=True)
            before, marker, after = _DOC.read_text("utf-8").partition(f"<!-- {name} -->\n")
            if not marker:
                raise RuntimeError(f"{_DOC} has no place for the table {name!r}")
            _DOC.write_text(before + marker + table + re.sub(r"\A(\|.*\n)*", "", after), "utf-8")


if __name__ == "__main__":
    typer.run(main)
