"""Pairing gold and predicted mentions by span, after which every measure is plain counting.

All the leniency that gold data asks for is applied here, and nowhere else.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from enlaza_client.labels import PLACES, Label, Labelled, id_of_url
from enlaza_client.nil import is_nil_id


@dataclass(frozen=True, slots=True)
class Answer:
    """What one side says about a span."""

    type: str | None
    kind: str
    kb_id: str | None
    cluster: str
    """A KB id, or a NIL cluster's."""


@dataclass(frozen=True, slots=True)
class Pair:
    document: int
    span: tuple[int, int]
    gold: Answer | None
    predicted: Answer | None


@dataclass(frozen=True, slots=True)
class Gold:
    """A gold document, with what its corpus labels. What that leaves out is unknown, not wrong."""

    document: Labelled
    has_types: bool
    has_links: bool
    has_nominals: bool


def as_corpus(documents: Sequence[Labelled], names_only: bool = False) -> list[Gold]:
    labels = [label for document in documents for label in document.mentions]
    has_types = any(label.type for label in labels)
    has_links = any(label.kb_id for label in labels)
    has_nominals = not names_only and any(label.kind == "NOM" for label in labels)
    return [Gold(document, has_types, has_links, has_nominals) for document in documents]


def align(golds: Sequence[Gold], predictions: Mapping[str, Labelled]) -> list[Pair]:
    gold_ids = {label.kb_id for gold in golds for label in gold.document.mentions}
    pairs: list[Pair] = []
    for number, gold in enumerate(golds):
        predicted = predictions.get(gold.document.id)
        labels = predicted.mentions if predicted else ()
        pairs += _align_document(number, gold, labels, gold_ids)
    return pairs


def _align_document(
    number: int, gold: Gold, predicted: Iterable[Label], gold_ids: set[str | None]
) -> Iterator[Pair]:
    def counts(label: Label) -> bool:
        start, end = gold.document.eval_span or label.span
        inside = start <= label.span[0] and label.span[1] <= end
        return inside and (gold.has_nominals or label.kind == "NAM")

    labels = gold.document.mentions
    wanted = {label.span: label for label in labels if label.is_required and counts(label)}
    free = {label.span for label in labels} - wanted.keys()
    found = {label.span: label for label in predicted if counts(label) and label.span not in free}
    for span in sorted(wanted if gold.document.partial else wanted.keys() | found.keys()):
        right, given = wanted.get(span), found.get(span)
        alone = f"NIL:{number}:{span}"
        yield Pair(
            number,
            span,
            _gold_answer(right, given, alone) if right else None,
            _predicted_answer(given, right, alone, gold_ids) if given else None,
        )


def _gold_answer(label: Label, predicted: Label | None, alone: str) -> Answer:
    type_ = label.type
    if predicted and (type_ is None or (type_ == "PLACE" and predicted.type in PLACES)):
        type_ = predicted.type
    cluster = label.kb_id if label.kb_id and label.kb_id != "NIL" else alone
    return Answer(type_, label.kind, None if label.is_nil else label.kb_id, cluster)


def _predicted_answer(
    label: Label, gold: Label | None, alone: str, gold_ids: set[str | None]
) -> Answer:
    def as_gold_has_it(id_: str) -> str:
        if gold and gold.kb_id and id_ in gold.alt_ids:
            return alone if gold.kb_id == "NIL" else gold.kb_id
        # Gold data may name by a Wikipedia title what the KB knows by a QID.
        title = id_of_url(label.url) if label.url and id_ == label.kb_id else None
        return title if title and title in gold_ids and id_ not in gold_ids else id_

    own = as_gold_has_it(label.kb_id) if label.kb_id and label.kb_id != "NIL" else alone
    cluster = as_gold_has_it(label.cluster_id) if label.cluster_id else own
    # A mention is of the kind that gold says, so that it falls into one slice only.
    kind = gold.kind if gold else label.kind
    return Answer(label.type, kind, None if is_nil_id(own) else own, cluster)
