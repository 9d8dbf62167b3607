"""The tables on linking, with translation off."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from benchmarks import calibration
from benchmarks.bench import NATIVE, Bench, Rows, evaluated, figure, interval, score
from benchmarks.corpora import LINK_SETS
from benchmarks.documents import DOCS
from enlaza.coreference.chains import find_chains
from enlaza.document import PLACES, Span
from enlaza.link.story import queries_of
from enlaza.loading import open_kb
from enlaza.settings import NominalMethod, Settings
from enlaza.steps import finish
from enlaza.text.terms import terms
from enlaza.training.gold import as_document, gold_in_view
from enlaza.training.linker.nominals import with_nominal_heads
from enlaza_client import Options
from enlaza_client.evaluation.run import evaluate, read_predictions

_PEERS = {
    "ReFinED": "refined",
    "REL": "rel",
    "GENRE": "genre",
    "Ambiverse": "ambiverse",
    "DBpedia Spotlight": "dbpedia-spotlight",
}
_ABLATIONS = {
    "coreference": "coreference",
    "word and fuzzy search": "word_search fuzzy_search",
    "other languages' names": "other_indexes",
    "NIL repair": "nil_repair",
    "co-occurrence and coherence": "cooccurrence coherence",
    "link similarity and link combo": "link_similarity link_combo",
    "larger entity span and other names": "larger_entity_span other_names",
    "search similarity": "search_similarity qualifier_similarity",
}


def tables(bench: Bench) -> Iterator[tuple[str, Rows]]:
    golds = {name: bench.corpora.gold(name, given=True) for name in LINK_SETS}
    results = {name: bench.held_out(golds[name], NATIVE) for name in LINK_SETS}
    runs = {name: evaluated(golds[name], results[name]) for name in LINK_SETS}

    def given() -> Rows:
        bins = {name: calibration.binned(runs[name], results[name]) for name in LINK_SETS}
        calibration.plot(bins, DOCS / "reliability.svg")
        yield (
            "set",
            "accuracy",
            "in the KB",
            "NIL",
            "calibration error",
            "people taken for places by the starter KB",
        )
        starter = replace(bench.settings, kb=None)
        for name, run in runs.items():
            parts = figure(run, "Accuracy in KB"), figure(run, "Accuracy on NIL")
            error = calibration.expected_error(bins[name])
            yield (
                name,
                interval(run, "Accuracy"),
                *parts,
                error,
                _people_as_places(bench, name, starter),
            )

    def recall() -> Rows:
        yield "set", "at 1", "at 10", "at 50"
        for name in LINK_SETS:
            places = [*_places_of_gold(bench, name)]
            yield (
                name,
                *(f"{100 * sum(p < k for p in places) / len(places):.1f}" for k in (1, 10, 50)),
            )

    def peers() -> Rows:
        raw = bench.corpora.gold("link-en")
        yield "system", "F1"
        yield "Enlaza", interval(bench.run(raw), "Linked")
        for name, folder in _PEERS.items():
            files = [
                bench.corpora.data / "peers" / folder / f.name
                for f in bench.corpora.files("link-en")
            ]
            yield name, interval(evaluate(raw, read_predictions(files, raw)), "Linked")

    def linked_nominals() -> Rows:
        raw = bench.corpora.gold("MEANTIME")
        heads = [replace(gold, document=with_nominal_heads(gold.document)) for gold in raw]
        yield "`--nominals`", "precision, by head", "F1, by head", "F1, by exact span"
        for method in get_args(NominalMethod):
            found = bench.held_out(raw, NATIVE, False, replace(bench.settings, nominals=method))
            runs = [evaluated(golds, found, False) for golds in (heads, raw)]
            precision = f"{100 * score(runs[0], 'Linked', 'nominals').precision:.1f}"
            yield f"`{method}`", precision, *(interval(run, "Linked", "nominals") for run in runs)

    def ablation() -> Rows:
        yield "", *LINK_SETS
        variants = {
            f"without {what}": replace(bench.settings, without=tuple(names.split()))
            for what, names in _ABLATIONS.items()
        }
        variants["`--ranker neural`"] = replace(bench.settings, ranker="neural")
        for what, settings in variants.items():
            changes = [
                score(
                    evaluated(golds[name], bench.held_out(golds[name], NATIVE, True, settings)),
                    "Accuracy",
                ).f1
                - score(runs[name], "Accuracy").f1
                for name in LINK_SETS
            ]
            yield what, *(f"{100 * change:+.1f}" for change in changes)

    return ((t.__name__, t()) for t in (given, recall, peers, linked_nominals, ablation))


def _people_as_places(bench: Bench, name: str, settings: Settings) -> str:
    golds, kb = bench.corpora.gold(name, given=True), open_kb(settings)
    run = evaluated(golds, bench.held_out(golds, Options(), True, settings))
    people = {
        (n, m.span)
        for n, gold in enumerate(golds)
        for m in gold.document.mentions
        if m.type == "PER"
    }
    ids = [p.predicted.kb_id for p in run.pairs if p.predicted and (p.document, p.span) in people]
    places = sum(entity.type in PLACES for entity in filter(None, map(kb.by_id, filter(None, ids))))
    return f"{places} of {len(ids)}"


def _places_of_gold(bench: Bench, name: str) -> Iterator[float]:
    """For each name that is in the KB, how many candidates come before its entity."""
    for gold in bench.corpora.gold(name, given=True):
        viewed = gold_in_view(gold.document)
        labels = [m for m in viewed.mentions if m.kind == "NAM" and m.is_required]
        spans = [Span(*label.span) for label in labels]
        document = finish(bench.pipeline.find_mentions(as_document(viewed), spans))
        chains, featurizer = find_chains(document), bench.pipeline.linker.featurizer
        found = finish(
            featurizer.candidates(
                queries_of(document, chains, bench.pipeline.linker.known),
                terms(document.text, document.lang),
            )
        )
        for chain, candidates in zip(chains, found, strict=True):
            ids = [one.profile.entity.id for one in candidates]
            for label in (labels[at] for at in chain.mentions if at < len(labels)):
                if not label.is_nil:
                    right = (ids.index(id_) for id_ in (label.kb_id, *label.alt_ids) if id_ in ids)
                    yield min(right, default=float("inf"))
