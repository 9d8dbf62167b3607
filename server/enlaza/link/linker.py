"""The one linker, which the native and the translated path both call."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from functools import partial

import numpy as np

from enlaza.document import Candidate, Language, Link, Route, Vote
from enlaza.kb.index import KnowledgeBase
from enlaza.link.candidates import Found, find_candidates
from enlaza.link.features import FEATURE_NAMES, describe
from enlaza.link.model import Array, Linear, LinkerModel, NilClassifier
from enlaza.link.query import Query
from enlaza.steps import Steps, map_in_steps

_QUERIES_A_STEP = 32
_TOP = 3  # Monahan et al. 2011, footnote 9.


@dataclass(frozen=True, slots=True)
class Weighed:
    """A query with its candidates, and their features a row each."""

    query: Query
    candidates: Sequence[Found]
    features: Array


def weigh(
    kb: KnowledgeBase, queries: Sequence[Query], known: Iterable[str] = ()
) -> Steps[list[Weighed]]:
    """Gather the evidence for one document's queries. `known` ids are its other entities."""
    candidates = yield from map_in_steps(partial(find_candidates, kb), queries, _QUERIES_A_STEP)
    context: Set[int] = {
        *(found[0].match.row for found in candidates if found),
        *(row for row in map(kb.row_of, known) if row is not None),
    }

    def weighed(pair: tuple[Query, list[Found]]) -> Weighed:
        return Weighed(*pair, describe(kb, *pair, context))

    pairs = list(zip(queries, candidates, strict=True))
    return (yield from map_in_steps(weighed, pairs, _QUERIES_A_STEP))


class Linker:
    def __init__(self, kb: KnowledgeBase, model: LinkerModel) -> None:
        self.kb = kb
        self.model = model

    def link(
        self, queries: Sequence[Query], lang: Language, path: Route, known: Iterable[str] = ()
    ) -> Steps[list[Vote]]:
        """Answer the queries of one document, which was written in `lang`."""
        weighed = yield from weigh(self.kb, queries, known)
        answer = partial(decide, self.model.ranker, self.model.nil[lang][path], path)
        return (yield from map_in_steps(answer, weighed, _QUERIES_A_STEP))


def top_ranked(scores: Array) -> list[int]:
    return [int(at) for at in np.argsort(-scores, kind="stable")[:_TOP]]


def decide(ranker: Linear, nil: NilClassifier, path: Route, weighed: Weighed) -> Vote:
    """Rank the candidates, then let the NIL classifier reorder the top ones and judge the best."""
    name = next(iter(weighed.query.names))
    if not weighed.candidates:
        return Vote(path, name)
    scores = ranker.score(weighed.features, FEATURE_NAMES)
    confidences = nil.confidences(weighed.features, scores).round(4).tolist()
    top = sorted(top_ranked(scores), key=lambda at: -confidences[at])
    candidates = tuple(
        Candidate(
            weighed.candidates[at].entity.id,
            weighed.candidates[at].entity.label,
            confidences[at],
            dict(zip(FEATURE_NAMES, weighed.features[at].tolist(), strict=True)),
        )
        for at in top
    )
    best, confidence = weighed.candidates[top[0]], confidences[top[0]]
    if confidence < nil.threshold:
        return Vote(path, name, candidates=candidates)
    link = Link(best.entity.id, best.entity.label, best.entity.address, confidence, path)
    return Vote(path, best.name, link, confidence - nil.mean_confidence, candidates)
