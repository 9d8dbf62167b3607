"""The tables on clustering."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from msgspec import structs

from benchmarks.bench import NATIVE, Bench, Rows, evaluated
from enlaza.cluster.clusterer import Mode, cluster
from enlaza.cluster.items import Item
from enlaza.cluster.naming import nil_id
from enlaza.inference.cache import built_once
from enlaza.inference.shipped import shipped
from enlaza.kb.build import build_kb
from enlaza.kb.manifest import FORMAT
from enlaza.service.rpc.handlers import Handlers
from enlaza.steps import finish
from enlaza.training.clusterer.train import Recipe, fit_pairs, gather_pairs
from enlaza.training.gold import FOLDS, fold_of
from enlaza.training.recipes import read_recipe
from enlaza_client import Options, Result, wire
from enlaza_client.evaluation import measures
from enlaza_client.evaluation.alignment import Gold
from enlaza_client.evaluation.run import as_document
from enlaza_client.evaluation.scores import summed

_MEASURES = ("B-Cubed", "B-Cubed+")


def tables(bench: Bench) -> Iterator[tuple[str, Rows]]:
    recipe = read_recipe(shipped("clusterer") / "recipe.toml", Recipe)
    pairs = gather_pairs(recipe, bench.corpora.data, bench.pipeline)
    handlers = Handlers(lambda: bench.pipeline, bench.settings.limits)

    def items_of(gold: Gold, result: Result) -> list[Item]:
        known = structs.replace(result, kb_fingerprint=bench.pipeline.kb_version)
        request = wire.cluster_request(NATIVE, as_document(gold.document, given=True), known)
        return finish(handlers.prepare(request.input.SerializeToString())).items

    def scores(
        golds: Sequence[Gold], linked: Sequence[Result], mode: Mode, links: bool = True
    ) -> list[str]:
        """Every fold's classifier clusters all the documents, and answers for that fold's."""
        items = [item for pair in zip(golds, linked, strict=True) for item in items_of(*pair)]
        counts: dict[str, list[measures.Counts]] = {name: [] for name in _MEASURES}
        for fold in range(FOLDS):
            groups = finish(cluster(items, fit_pairs(pairs, recipe, fold, links), mode))
            ids = {
                (item.document, at): cluster_id
                for group in groups
                for cluster_id in [group.kb_id or nil_id(group.items)]
                for item in group.items
                for at, _ in item.members
            }
            results = [
                structs.replace(
                    r,
                    mentions=tuple(
                        structs.replace(m, cluster_id=ids[r.id, at])
                        for at, m in enumerate(r.mentions)
                    ),
                )
                for r in linked
            ]
            aligned = evaluated(golds, results).pairs
            for measure in (m for m in measures.ALWAYS if m.name in counts):
                counts[measure.name] += (
                    c for c in measure.count(aligned) if fold_of(golds[c[0]].document.id) == fold
                )
        found = [summed(np.array(counts[name], dtype=np.float64)) for name in _MEASURES]
        return [f"{100 * s.f1:.1f} ({100 * s.low:.0f} to {100 * s.high:.0f})" for s in found]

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
