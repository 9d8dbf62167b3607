"""The tables on clustering."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.bench import NATIVE, Bench, Rows, evaluated
from enlaza.cluster.clusterer import Mode
from enlaza.inference.cache import built_once
from enlaza.inference.shipped import shipped
from enlaza.kb.build import build_kb
from enlaza.kb.manifest import FORMAT
from enlaza.pipeline import cluster_items
from enlaza.results import linked_document
from enlaza.steps import finish
from enlaza.training.clusterer.train import Recipe, fit_pairs, gather_pairs
from enlaza.training.gold import FOLDS, fold_of
from enlaza.training.recipes import read_recipe
from enlaza_client import Options, Result
from enlaza_client.annotate import with_cluster_ids
from enlaza_client.evaluation import measures
from enlaza_client.evaluation.alignment import Gold
from enlaza_client.evaluation.scores import summed

_MEASURES = ("B-Cubed", "B-Cubed+")


def tables(bench: Bench) -> Iterator[tuple[str, Rows]]:
    recipe = read_recipe(shipped("clusterer") / "recipe.toml", Recipe)
    pipeline = bench.pipeline
    pairs = gather_pairs(recipe, bench.corpora.data, pipeline)

    def scores(
        golds: Sequence[Gold], linked: Sequence[Result], mode: Mode, links: bool = True
    ) -> list[str]:
        """Every fold's classifier clusters all the documents, and answers for that fold's."""
        items = {
            result.id: finish(pipeline.items(linked_document(gold.document.text or "", result)))
            for gold, result in zip(golds, linked, strict=True)
        }
        counts: dict[str, list[measures.Counts]] = {name: [] for name in _MEASURES}
        for fold in range(FOLDS):
            classifier = fit_pairs(pairs, recipe, fold, links)
            found = finish(cluster_items(items, classifier, pipeline.linker.kb, mode))
            ids = {(m.document_id, m.place): c.id for c in found.clusters for m in c.members}
            aligned = evaluated(golds, with_cluster_ids(linked, ids)).pairs
            for measure in (m for m in measures.ALWAYS if m.name in counts):
                counts[measure.name] += (
                    c for c in measure.count(aligned) if fold_of(golds[c[0]].document.id) == fold
                )
        totals = [summed(np.array(counts[name], dtype=np.float64)) for name in _MEASURES]
        return [f"{100 * s.f1:.1f} ({100 * s.low:.0f} to {100 * s.high:.0f})" for s in totals]

    def clustering() -> Rows:
        golds = bench.corpora.gold("cross-lingual", given=True)
        linked = bench.held_out(golds, Options())
        yield "", *_MEASURES
        yield "inductive", *scores(golds, linked, Mode.INDUCTIVE)
        yield "deductive", *scores(golds, linked, Mode.DEDUCTIVE)
        yield (
            "inductive, without link features",
            *scores(golds, linked, Mode.INDUCTIVE, links=False),
        )

    def empty_kb() -> Rows:
        folder = built_once(bench.settings.cache / f"empty-kb-{FORMAT}", partial(build_kb, [], []))
        yield "set", "B-Cubed"
        for name in ("cross-lingual", "John Smith"):
            golds = bench.corpora.gold(name, given=True)
            linked = bench.held_out(golds, NATIVE, True, replace(bench.settings, kb=folder))
            yield name, scores(golds, linked, Mode.INDUCTIVE)[0]

    return ((table.__name__, table()) for table in (clustering, empty_kb))
