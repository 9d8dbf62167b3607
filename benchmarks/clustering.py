"""The tables on clustering. The pair classifier is fitted on none of these sets."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import harmonic_mean, mean
from tempfile import TemporaryDirectory

from msgspec import structs

from benchmarks.bench import NATIVE, Bench, Rows, evaluated, interval, score
from benchmarks.corpora import EVENT_SETS
from enlaza.cluster.pairs import LINK_FEATURES, PairClassifier
from enlaza.inference.cache import built_once
from enlaza.inference.numeric import Logistic
from enlaza.kb.build import build_kb
from enlaza.kb.manifest import FORMAT
from enlaza.library import Enlaza
from enlaza_client import Cluster, Document, Options, Result
from enlaza_client.annotate import with_clusters
from enlaza_client.evaluation.alignment import Gold
from enlaza_client.evaluation.run import Evaluation, as_document
from enlaza_client.values import ClusterMode

_MEASURES = ("B-Cubed", "B-Cubed+")


def tables(bench: Bench) -> Iterator[tuple[str, Rows]]:
    def clustering() -> Rows:
        golds = bench.corpora.gold("cross-lingual", given=True)
        linked = bench.held_out(golds, Options())
        blind = replace(bench.pipeline, classifier=_without_links(bench.pipeline.classifier))
        runs: dict[str, tuple[Enlaza, ClusterMode]] = {
            "inductive": (bench.client, "inductive"),
            "deductive": (bench.client, "deductive"),
            "inductive, without link features": (Enlaza(blind, bench.settings), "inductive"),
        }
        yield "", *_MEASURES
        for name, (client, mode) in runs.items():
            run = _clustered(client, golds, linked, mode)
            yield name, *(interval(run, measure) for measure in _MEASURES)

    def empty_kb() -> Rows:
        folder = built_once(bench.settings.cache / f"empty-kb-{FORMAT}", partial(build_kb, [], []))
        client = bench.client_with(replace(bench.settings, kb=folder))
        names = "cross-lingual", "John Smith", "WePS", "ECB+"
        sets = {name: bench.corpora.gold(name, given=True) for name in names}
        yield "set", "B-Cubed"
        for name, golds in (sets | {"events": _events(bench)}).items():
            blocks: defaultdict[str | None, list[Gold]] = defaultdict(list)
            for gold in golds:
                blocks[gold.document.block] += [gold] * bool(gold.document.mentions)
            runs = (
                _clustered(client, own, [*client.link(_documents(own), NATIVE)])
                for own in filter(None, blocks.values())
            )
            yield name, f"{100 * mean(score(run, 'B-Cubed').f1 for run in runs):.1f}"

    def one_at_a_time() -> Rows:
        yield "set", "B-Cubed against one call", "names with the same link"
        cross_lingual = bench.corpora.gold("cross-lingual", given=True)
        for name, golds in {"cross-lingual": cross_lingual, "events": _events(bench)}.items():
            yield name, *_against_one_call(bench, golds)

    return ((table.__name__, table()) for table in (clustering, empty_kb, one_at_a_time))


def _events(bench: Bench) -> list[Gold]:
    """Item n in the language n mod 3, so that no text meets its own translation."""
    versions = zip(*(bench.corpora.gold(name, given=True) for name in EVENT_SETS), strict=True)
    return [own[number % len(own)] for number, own in enumerate(versions)]


def _documents(golds: Sequence[Gold]) -> list[Document]:
    return [as_document(gold.document, True) for gold in golds]


def _clustered(
    client: Enlaza, golds: Sequence[Gold], linked: Sequence[Result], mode: ClusterMode = "inductive"
) -> Evaluation:
    return evaluated(golds, with_clusters(client, _documents(golds), linked, mode=mode))


def _without_links(classifier: PairClassifier) -> PairClassifier:
    people, others = (
        Logistic(one.weights | dict.fromkeys(LINK_FEATURES, 0), one.bias)
        for one in (classifier.people, classifier.others)
    )
    return structs.replace(classifier, people=people, others=others)


def _against_one_call(bench: Bench, golds: Sequence[Gold]) -> tuple[str, str]:
    documents = _documents(golds)
    linked = [*bench.client.link(documents)]
    pairs = [*zip(documents, linked, strict=True)]
    with TemporaryDirectory() as folder:
        client = Enlaza(bench.pipeline, replace(bench.settings, collections=Path(folder)))
        for pair in pairs:
            client.cluster([pair], collection="each")
        stored = (c for one in documents for c in client.get_document("each", one.id).clusters)
        ours, theirs = _by_mention(stored), _by_mention(client.cluster(pairs).clusters)
    shared = Counter((ours[at].id, theirs[at].id) for at in ours)
    sizes = [Counter(one.id for one in side.values()) for side in (ours, theirs)]
    precision, recall = (
        sum(count**2 / sizes[side][cell[side]] for cell, count in shared.items()) / len(ours)
        for side in (0, 1)
    )
    same = mean(ours[at].kb_id == theirs[at].kb_id for at in ours)
    return f"{100 * harmonic_mean([precision, recall]):.1f}", f"{100 * same:.1f}"


def _by_mention(clusters: Iterable[Cluster]) -> dict[tuple[str, int], Cluster]:
    return {(member.document_id, member.index): one for one in clusters for member in one.members}
