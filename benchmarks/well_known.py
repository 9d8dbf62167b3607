"""How far the list of well-known entities agrees with the development KB."""

from collections import Counter
from collections.abc import Iterator

from rapidfuzz.fuzz import partial_ratio

from benchmarks.bench import Bench, Rows
from enlaza.document import PLACES
from enlaza.inference.shipped import shipped
from enlaza.kb.entity import Entity
from enlaza.kb.sources.starter.well_known import read_well_known
from enlaza.names.keys import name_key

CARD = "../models/well-known/README.md"
_GROUPS = {"PER": "people", "ORG": "organisations"} | dict.fromkeys(PLACES, "places")
_ALIKE = 60


def tables(bench: Bench) -> Iterator[tuple[str, Rows]]:
    def agreement() -> Rows:
        checks = "type", "Spanish name", "Chinese name"
        counts: Counter[tuple[str, str, bool | None]] = Counter()
        for row in read_well_known(shipped("well-known")):
            group = _GROUPS[row.type or ""]
            record = bench.pipeline.linker.kb.resolve(row.id)
            counts[group, "title", bool(record)] += 1
            if record:
                same_type = _GROUPS[record.type] == group if record.type in _GROUPS else None
                outcomes = same_type, _alike(row, record, "es"), _alike(row, record, "zh")
                counts.update((group, *pair) for pair in zip(checks, outcomes, strict=True))

        def cell(group: str, check: str) -> str:
            right, wrong = counts[group, check, True], counts[group, check, False]
            return f"{100 * right / (right + wrong):.1f}% of {right + wrong:,}"

        yield "", "title is in the KB", *(f"{check} agrees" for check in checks)
        for group in dict.fromkeys(_GROUPS.values()):
            yield group, *(cell(group, check) for check in ("title", *checks))

    yield "agreement", agreement()


def _alike(row: Entity, record: Entity, lang: str) -> bool | None:
    """Whether any two of their names are alike. None if either has none in that language."""
    ours, theirs = (
        [name_key(name) for name in (e.labels.get(lang), *e.aliases.get(lang, [])) if name]
        for e in (row, record)
    )
    scores = [partial_ratio(one, other) for one in ours for other in theirs]
    return max(scores) >= _ALIKE if scores else None
