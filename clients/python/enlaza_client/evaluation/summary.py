"""What a report opens with: a few measures in plain words, and the errors by kind."""

from collections import Counter, defaultdict

from enlaza_client.evaluation.alignment import Pair
from enlaza_client.evaluation.mistakes import Mistake, mistakes
from enlaza_client.evaluation.run import Evaluation
from enlaza_client.evaluation.scores import NAMES

Rows = tuple[str, list[str], list[list[str]]]
"""A table's title, headers and rows."""

_EXAMPLES = 3
_PLAIN_WORDS = (
    ("NER", "recall", "of the gold names were found"),
    ("NER", "precision", "of the names found are gold names"),
    ("Accuracy", "recall", "of the names got the right entity, or rightly none"),
    ("Linked", "precision", "of the links made are right"),
    ("Linked", "recall", "of the gold names that are in the KB got their link"),
    ("CEAFm", "recall", "of the gold names are in the right cluster"),
)


def in_plain_words(evaluation: Evaluation) -> Rows:
    """Only the measures that the gold data allows."""
    names = evaluation.slices[NAMES]
    has_links = any(side and side.kb_id for p in evaluation.pairs for side in (p.gold, p.predicted))
    rows = [
        [f"{getattr(names.scores[measure], rate):.1%}", words, f"({measure} {rate})"]
        for measure, rate, words in _PLAIN_WORDS
        if measure in names.scores and (has_links or measure != "Linked")
    ]
    return f"{names.mentions:,} names in {len(evaluation.golds):,} documents", ["", "", ""], rows


def error_kinds(evaluation: Evaluation) -> Rows:
    by_kind: defaultdict[Mistake, Counter[str]] = defaultdict(Counter)
    for pair, mistake in mistakes(evaluation.golds, evaluation.pairs):
        by_kind[mistake][_example(evaluation, pair, mistake)] += 1
    rows = [
        [
            mistake,
            f"{examples.total():,}",
            "; ".join(one + f" ×{n}" * (n > 1) for one, n in examples.most_common(_EXAMPLES)),
        ]
        for mistake, examples in sorted(by_kind.items(), key=lambda item: -item[1].total())
    ]
    total = sum(examples.total() for examples in by_kind.values())
    title = f"Errors: {total:,}" + ". --format html shows each in its text" * bool(total)
    return title, ["kind", "count", "the most frequent"], rows


def _example(evaluation: Evaluation, pair: Pair, mistake: Mistake) -> str:
    document, (start, end) = evaluation.golds[pair.document].document, pair.span
    name = document.text[start:end] if document.text else f"{document.id}:{start}-{end}"
    if not (pair.gold and pair.predicted):
        return name
    if mistake is Mistake.TYPE:
        return f"{name} ({pair.predicted.type}, not {pair.gold.type})"
    return f"{name} ({pair.predicted.kb_id or 'NIL'}, not {pair.gold.kb_id or 'NIL'})"
