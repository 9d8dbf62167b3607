"""An evaluation as a table, as JSON and as a page."""

from collections import defaultdict
from collections.abc import Sequence

import msgspec

from enlaza_client.evaluation.alignment import Answer, Pair
from enlaza_client.evaluation.mistakes import Mistake, count_mistakes, judge, mistakes
from enlaza_client.evaluation.run import Evaluation
from enlaza_client.evaluation.scores import NAMES, Score
from enlaza_client.evaluation.summary import Rows, error_kinds, in_plain_words
from enlaza_client.formats.html import Highlight, Page, Row, Table
from enlaza_client.formats.table import print_table
from enlaza_client.values import Result

_CONTEXT = 40


def print_report(evaluation: Evaluation) -> None:
    for table in (in_plain_words(evaluation), error_kinds(evaluation), *_score_tables(evaluation)):
        print_table(*table)


def as_json(evaluation: Evaluation, failed: Sequence[Result]) -> bytes:
    fields = {
        "documents": len(evaluation.golds),
        "failed": [{"id": result.id, "error": result.error} for result in failed],
        "slices": evaluation.slices,
        "mistakes": dict(count_mistakes(evaluation.golds, evaluation.pairs).most_common()),
    }
    return msgspec.json.format(msgspec.json.encode(fields)) + b"\n"


def as_html(evaluation: Evaluation, failed: Sequence[Result]) -> str:
    page = Page(
        "Evaluation", legend={"right": "right", "wrong": "wrong", "missed": "gold, not found"}
    )
    page.sections["Summary"] = [_opened(in_plain_words(evaluation))]
    highlights: defaultdict[int, list[Highlight]] = defaultdict(list)
    by_kind: defaultdict[Mistake, list[Row]] = defaultdict(list)
    for pair, mistake in judge(evaluation.golds, evaluation.pairs):
        style = "right" if not mistake else "wrong" if pair.predicted else "missed"
        note = f"{mistake or 'right'}\ngold: {_told(pair.gold)}\nfound: {_told(pair.predicted)}"
        highlights[pair.document].append(Highlight(*pair.span, style, note))
    for pair, mistake in mistakes(evaluation.golds, evaluation.pairs):
        cells = (*_in_context(evaluation, pair), _told(pair.gold), _told(pair.predicted))
        by_kind[mistake].append(Row(cells, pair.document))
    page.sections["Errors by kind"] = [
        Table(f"{mistake} ({len(rows)})", ("mention", "context", "gold", "found"), rows)
        for mistake, rows in sorted(by_kind.items(), key=lambda item: -len(item[1]))
    ]
    page.sections["Scores"] = [*map(_opened, _score_tables(evaluation))]
    page.sections["Clusters"] = _cluster_tables(evaluation)
    errors = {result.id: result.error for result in failed}
    for number, gold in enumerate(evaluation.golds):
        document = gold.document
        page.add_document(
            document.id,
            document.lang,
            document.text or "",
            highlights[number],
            errors.get(document.id),
        )
    return page.render()


def _opened(table: Rows) -> Table:
    title, headers, rows = table
    return Table(title, headers, [*map(Row, rows)], open=True)


def _score_tables(evaluation: Evaluation) -> list[Rows]:
    slices = dict(evaluation.slices)
    names = slices.pop(NAMES)
    overall = [
        [measure, f"{100 * s.precision:.1f}", f"{100 * s.recall:.1f}", *_with_interval(s)]
        for measure, s in names.scores.items()
    ]
    by_slice = [
        [f"{name} ({part.mentions:,})" if first else "", measure, *_with_interval(score)]
        for name, part in slices.items()
        for first, (measure, score) in ((at == 0, s) for at, s in enumerate(part.scores.items()))
    ]
    return [
        (
            "The field's measures, on names",
            ["measure", "precision", "recall", "F1", "95% interval"],
            overall,
        ),
        ("By language, type and kind", ["slice", "measure", "F1", "95% interval"], by_slice),
    ]


def _with_interval(score: Score) -> tuple[str, str]:
    return f"{100 * score.f1:.1f}", f"{100 * score.low:.1f} to {100 * score.high:.1f}"


def _cluster_tables(evaluation: Evaluation) -> list[Table]:
    """The predicted clusters of several mentions, those that mix gold entities first."""
    clusters: defaultdict[str, list[Pair]] = defaultdict(list)
    for pair in evaluation.pairs:
        if pair.predicted and evaluation.golds[pair.document].has_links:
            clusters[pair.predicted.cluster].append(pair)
    tables = []
    for id_, members in clusters.items():
        if len(members) > 1:
            entities = len({pair.gold.cluster for pair in members if pair.gold})
            rows = [Row((*_in_context(evaluation, p), _told(p.gold)), p.document) for p in members]
            title = f"{rows[0].cells[0]} · {id_} · {len(members)} mentions"
            title += f" · mixes {entities} gold entities" if entities > 1 else ""
            tables.append((entities, len(rows), Table(title, ("mention", "context", "gold"), rows)))
    return [table for *_, table in sorted(tables, key=lambda entry: entry[:2], reverse=True)]


def _in_context(evaluation: Evaluation, pair: Pair) -> tuple[str, str]:
    text, (start, end) = evaluation.golds[pair.document].document.text, pair.span
    if text is None:
        return f"{start}-{end}", ""
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    return text[start:end], f"…{before}⟦{text[start:end]}⟧{after}…"


def _told(answer: Answer | None) -> str:
    if not answer:
        return "nothing"
    nominal = "nominal" if answer.kind == "NOM" else None
    return " ".join(filter(None, (answer.type, nominal, answer.kb_id or "NIL")))
