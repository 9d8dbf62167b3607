"""The tables on translation and the vote."""

from collections.abc import Iterator
from dataclasses import replace

from msgspec import structs

from benchmarks import calibration, replay
from benchmarks.bench import NATIVE, Bench, Rows, evaluated, figure, interval
from enlaza.document import Language
from enlaza.training.translator.name_pairs import is_reserved
from enlaza_client import Options, Result
from enlaza_client.evaluation.scores import score

_REPLAYED_ARTICLES = 30


def tables(bench: Bench) -> Iterator[tuple[str, Rows]]:
    def paths() -> Rows:
        yield (
            "set",
            "native",
            "translated",
            "voted, `always`",
            "voted, `fallback`",
            "calibration error, `fallback`",
        )
        for name in ("link-es", "link-zh", "long-tail-es", "long-tail-zh"):
            golds = bench.corpora.gold(name, given=True)
            voted, usual = (
                bench.held_out(golds, o) for o in (Options("always", explain=True), Options())
            )
            runs = [
                [_by_path(result, path) for result in voted] for path in ("native", "translated")
            ]
            cells = [interval(evaluated(golds, run), "Accuracy") for run in (*runs, voted, usual)]
            yield (
                name,
                *cells,
                calibration.expected_error(calibration.binned(evaluated(golds, usual), usual)),
            )

    def english_kb() -> Rows:
        settings = replace(bench.settings, kb=bench.corpora.english_kb())
        yield "set", "in the KB, `off`", "in the KB", "reserved entities", "NILs kept"
        for name in ("link-es", "link-zh"):
            golds = bench.corpora.gold(name, given=True)
            off, run = (
                evaluated(golds, bench.held_out(golds, o, True, settings))
                for o in (NATIVE, Options())
            )
            reserved = [
                p for p in run.pairs if p.gold and p.gold.kb_id and is_reserved(p.gold.kb_id)
            ]
            unseen = score(golds, reserved, given=True).scores["Accuracy"]
            yield (
                name,
                figure(off, "Accuracy in KB"),
                interval(run, "Accuracy in KB"),
                f"{100 * unseen.f1:.1f} ({100 * unseen.low:.0f} to {100 * unseen.high:.0f})",
                interval(run, "Accuracy on NIL"),
            )

    def projection() -> Rows:
        yield "from", "names", "projected", "projected rightly"
        for lang in (Language.ES, Language.ZH):
            found = replay.projection(bench.pipeline, bench.corpora.data, lang, _REPLAYED_ARTICLES)
            yield (
                lang,
                str(found.names),
                *(f"{100 * n / found.names:.1f}" for n in (found.projected, found.right)),
            )

    return ((table.__name__, table()) for table in (paths, english_kb, projection))


def _by_path(result: Result, path: str) -> Result:
    """The result if one path alone had decided."""
    mentions = tuple(
        structs.replace(m, kb_id=next((v.kb_id for v in m.votes if v.path == path), None), url=None)
        for m in result.mentions
    )
    return structs.replace(result, mentions=mentions)
