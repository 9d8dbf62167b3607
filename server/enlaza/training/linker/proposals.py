"""Fitting the classifier that decides between the tagger's spans and those that the KB proposes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from enlaza.document import Document, Kind
from enlaza.inference.numeric import Array, Logistic
from enlaza.link.profiles import Profiles
from enlaza.link.proposals import PROPOSAL_FEATURES, proposal_rows, proposals
from enlaza.training.logistic import fit_logistic
from enlaza_client.labels import Labelled

TRUST_THE_TAGGER = Logistic({"tagger_odds": 1})

_SURE = 0.995
"""The tagger's choices above this would only drown the doubtful ones."""


@dataclass(frozen=True, slots=True)
class SpanExamples:
    document_id: str
    rows: Array
    is_name: list[bool]


def marks_every_name(corpus: Sequence[Labelled]) -> bool:
    """One with no types, or with one name a text, marks only what it wants linked."""
    is_typed = any(label.type for document in corpus for label in document.mentions)
    return is_typed and any(len(document.mentions) > 1 for document in corpus)


def span_examples(gold: Labelled, found: Document, profiles: Profiles) -> SpanExamples:
    """`gold` must mark all of its names."""
    names = {m.span for m in gold.mentions if m.kind == Kind.NAM and m.is_required}
    free = {m.span for m in gold.mentions if not m.is_required}
    start, end = gold.eval_span or (0, len(found.text))
    spans = [
        m
        for m in (*found.mentions, *proposals(found, profiles))
        if m.kind is Kind.NAM and m.reading and m.reading.probability < _SURE
        if (m.start, m.end) not in free and start <= m.start < end
    ]
    rows = proposal_rows(spans, found, profiles)
    return SpanExamples(gold.id, rows, [(m.start, m.end) in names for m in spans])


def fit_proposals(examples: list[SpanExamples]) -> Logistic:
    rows = np.concatenate([np.empty((0, len(PROPOSAL_FEATURES))), *(e.rows for e in examples)])
    labels = [is_name for example in examples for is_name in example.is_name]
    return fit_logistic(rows, labels, PROPOSAL_FEATURES, TRUST_THE_TAGGER, 2)
