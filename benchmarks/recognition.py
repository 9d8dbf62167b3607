"""The tables on recognition."""

from collections.abc import Callable, Iterator

from opencc import OpenCC

from benchmarks.bench import Bench, Rows, figure, interval, score
from benchmarks.corpora import rewritten
from enlaza.training.tagger.augmentation import unaccented
from enlaza_client.evaluation.mistakes import Mistake, count_mistakes
from enlaza_client.evaluation.scores import NAMES

_SETS = ("ner-en", "ner-es", "ner-zh", "social-zh")


def tables(bench: Bench) -> Iterator[tuple[str, Rows]]:
    runs = {name: bench.run(bench.corpora.gold(name)) for name in _SETS}

    def scores() -> Rows:
        yield "set", "F1", "span only", "PER", "ORG", "places"
        for name, run in runs.items():
            by_type = (figure(run, "NERC", part) for part in ("PER", "ORG", "PLACE"))
            yield name, interval(run, "NERC"), figure(run, "NER"), *by_type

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
            change = score(run, "NERC").f1 - score(runs[name], "NERC").f1
            yield name, how, figure(run, "NERC"), f"{100 * change:+.1f}"

    def nominals() -> Rows:
        yield "set", "precision", "recall", "F1"
        for name in ("WikiEvents", "AnCora", "Weibo"):
            run = bench.run(bench.corpora.gold(name))
            found = score(run, "NERC", "nominals")
            rates = (f"{100 * rate:.1f}" for rate in (found.precision, found.recall))
            yield name, *rates, interval(run, "NERC", "nominals")

    return ((table.__name__, table()) for table in (scores, mistakes, robustness, nominals))
