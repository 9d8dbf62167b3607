"""The one linker, which the native and the translated path both call."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from enlaza.document import Language, Route, Vote
from enlaza.kb.index import KnowledgeBase
from enlaza.link.background.well_known import WellKnown
from enlaza.link.features.featurizer import Featurizer
from enlaza.link.features.vectors import Vectorizer
from enlaza.link.model import LinkerModel
from enlaza.link.nil import decide
from enlaza.link.profiles import Profiles
from enlaza.link.query import Query
from enlaza.link.ranking.ranker import ranked
from enlaza.link.repair import respellings
from enlaza.steps import Steps, chunks
from enlaza.text.terms import Terms

_QUERIES_A_STEP = 64
_TYPO = 0.9
"""How sure a repair is of its respelling."""


class Linker:
    def __init__(
        self,
        kb: KnowledgeBase,
        known: WellKnown,
        model: LinkerModel,
        without: Collection[str] = (),
        vectorizer: Vectorizer | None = None,
    ) -> None:
        self.kb, self.known, self.model = kb, known, model
        self.without = frozenset({*without, *model.without})
        self.profiles = Profiles(kb, known)
        self.featurizer = Featurizer(self.profiles, self.without, vectorizer)

    def with_kb(self, kb: KnowledgeBase) -> "Linker":
        return Linker(kb, self.known, self.model, self.without, self.featurizer.vectorizer)

    def with_model(self, model: LinkerModel, without: Collection[str] = ()) -> "Linker":
        without = {*self.without, *without}
        return Linker(self.kb, self.known, model, without, self.featurizer.vectorizer)

    def link(
        self, queries: Sequence[Query], terms: Terms, lang: Language, path: Route
    ) -> Steps[list[Vote]]:
        """Answer the queries of one document, which was written in `lang`."""
        votes = yield from self._answer(queries, terms, lang, path)
        if path is Route.NATIVE and "nil_repair" not in self.without:
            yield from self._repair(queries, votes, terms, lang)
        return votes

    def _answer(
        self, queries: Sequence[Query], terms: Terms, lang: Language, path: Route
    ) -> Steps[list[Vote]]:
        votes: list[Vote] = []
        for chunk in chunks(
            (yield from self.featurizer.featurize(queries, terms)), _QUERIES_A_STEP
        ):
            for featurized, scores in zip(chunk, ranked(self.model.ranker, chunk), strict=True):
                votes.append(decide(self.model.nil[lang][path], path, featurized, scores))
            yield
        return votes

    def _repair(
        self, queries: Sequence[Query], votes: list[Vote], terms: Terms, lang: Language
    ) -> Steps[None]:
        """Ask again with the spelling mended, while the other links stay as they are."""
        ids = {at: vote.link.kb_id for at, vote in enumerate(votes) if vote.link}
        mended = yield from respellings(self.profiles, queries, ids)
        if not mended:
            return
        again = [
            mended[at][0] if at in mended else replace(query, settled=ids.get(at))
            for at, query in enumerate(queries)
        ]
        answers = yield from self._answer(again, terms, lang, Route.NATIVE)
        for at, (_, meant) in mended.items():
            if (link := answers[at].link) and link.kb_id == meant:
                doubt = round(link.confidence * (1 - _TYPO), 4)
                votes[at] = replace(
                    answers[at],
                    link=replace(link, confidence=round(link.confidence - doubt, 4)),
                    normalized_confidence=answers[at].normalized_confidence - doubt,
                )
