"""The tables on recent news, the first run and the cases, all with default settings."""

from collections.abc import Iterator

from benchmarks import calibration
from benchmarks.bench import Bench, Rows, evaluated, interval, score
from benchmarks.cases import case_scores, own_list_answers
from benchmarks.corpora import EVENT_SETS
from benchmarks.first_run import first_run, outcomes
from enlaza.kb.sources.files import read_entities
from enlaza_client import Options


def tables(bench: Bench) -> Iterator[tuple[str, Rows]]:
    def events() -> Rows:
        columns = {name: _event_scores(bench, name) for name in EVENT_SETS}
        yield "", *columns
        for row in columns[EVENT_SETS[0]]:
            yield row, *(column[row] for column in columns.values())

    yield "events", events()
    yield "first_run", _rows("first run", first_run(bench))
    yield "cases", _rows("cases", case_scores(bench))
    yield "other_kbs", _calibration_with_other_kbs(bench)


def _event_scores(bench: Bench, name: str) -> dict[str, str]:
    golds, raw = bench.corpora.gold(name, given=True), bench.run(bench.corpora.gold(name))
    results = bench.held_out(golds, Options())
    given = evaluated(golds, results)
    return {
        "F1 of names, by span and type": interval(raw, "NERC"),
        "F1 of linked names, from raw text": interval(raw, "Linked"),
        "accuracy with given mentions": interval(given, "Accuracy"),
        "precision of those links": f"{100 * score(given, 'Linked').precision:.1f}",
        "calibration error": calibration.expected_error(calibration.binned(given, results)),
    }


def _calibration_with_other_kbs(bench: Bench) -> Rows:
    own = {entity.id for entity in read_entities(bench.corpora.data / "cases/own-list.csv")}
    links = {
        "the starter KB": [(o.mention, o.is_right) for o in outcomes(bench) if o.mention.kb_id]
    }
    for where, answers in own_list_answers(bench):
        links[f"the own list {where}"] = [
            (m, m.kb_id in a.case.kb_ids) for a in answers for m in a.names if m.kb_id in own
        ]
    yield "KB", "links", "calibration error"
    for name, pairs in links.items():
        bins = calibration.bins_of((m.confidence or 0, is_right) for m, is_right in pairs)
        yield name, f"{len(pairs):,}", calibration.expected_error(bins)


def _rows(title: str, scores: dict[str, float]) -> Rows:
    yield title, "right"
    yield from ((name, f"{value:.1f}") for name, value in scores.items())
