"""Running the pipeline's own stages over gold documents, to get the linker's training examples."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from enlaza.coreference.chains import find_chains
from enlaza.document import Document, Kind, Language, Route, Span
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.tables import key_of
from enlaza.link.features.featurizer import FeatureRows, Featurizer
from enlaza.link.features.vectors import Vectorizer
from enlaza.link.profiles import Profiles
from enlaza.link.query import native_queries
from enlaza.recognize.mentions import find_mentions
from enlaza.recognize.recognizer import Recognizer
from enlaza.steps import finish
from enlaza.text.terms import terms
from enlaza.training.gold import as_document, fold_of, gold_in_view
from enlaza.training.linker.hiding import HiddenKb, View
from enlaza.translate.path import in_english
from enlaza.translate.translator import Translator
from enlaza_client.labels import Label, Labelled

WHOLE = View()
ENGLISH_ONLY = View(english_only=True)
_BARE = ("type", "links", "popularity", "descriptions", "text", "redirects", "anchors")
# A document is seen with the whole KB, and with one of these.
_POORER = (
    View(_BARE, share=0.005, gold_share=0.6),
    View((*_BARE, "aliases"), share=0.005, gold_share=0.6, english_only=True),
    View(("links", "popularity", "redirects"), share=0.02, gold_share=0.5),
    View(("redirects", "descriptions"), share=0.1, gold_share=0.4),
    View(("type", "descriptions"), share=0.8, gold_share=0.8),
    View(("links", "redirects"), share=0.8, gold_share=0.8),
)


@dataclass(frozen=True, slots=True)
class Example:
    """One chain of gold names, as each path sees it."""

    document_id: str
    lang: Language
    view: View
    right_ids: Collection[str | None]
    """None among them means that NIL is right."""
    mentions: int
    paths: dict[Route, FeatureRows]

    def right_candidates(self, path: Route) -> NDArray[np.bool_]:
        found = self.paths[path].candidates
        return np.array([one.profile.entity.id in self.right_ids for one in found], dtype=np.bool_)

    @property
    def weight(self) -> float:
        """A name that is repeated counts for more, though it teaches no more."""
        return math.sqrt(min(self.mentions, 4)) * (
            1 if self.view in (WHOLE, ENGLISH_ONLY) else 0.35
        )


class ExampleMaker:
    def __init__(
        self,
        kb: KnowledgeBase,
        recognizer: Recognizer,
        translator: Translator,
        without: Collection[str],
        vectorizer: Vectorizer | None,
    ) -> None:
        self._recognizer, self._translator, self._without = recognizer, translator, without
        self._kbs = {view: HiddenKb(kb, view) for view in (WHOLE, ENGLISH_ONLY, *_POORER)}
        self._featurizers = {
            view: Featurizer(Profiles(hidden), without, vectorizer)
            for view, hidden in self._kbs.items()
        }

    def examples(self, gold: Labelled, hide: bool) -> Iterator[Example]:
        gold = gold_in_view(gold)
        names = [m for m in gold.mentions if m.kind == Kind.NAM and m.is_required and m.kb_id]
        spans = [Span(*mention.span) for mention in names]
        document = finish(find_mentions(self._recognizer, as_document(gold), spans))
        views = [WHOLE]
        if hide:
            views += [_POORER[fold_of(gold.id, len(_POORER))]]
            views += [ENGLISH_ONLY] * (document.lang is not Language.EN)
        for view in views:
            yield from self._seen_with(view, document, names)

    def _seen_with(
        self, view: View, document: Document, names: Sequence[Label]
    ) -> Iterator[Example]:
        kb, featurizer = self._kbs[view], self._featurizers[view]
        kb.gold = {key_of(label.kb_id or "") for label in names}
        chains = find_chains(document, "coreference" not in self._without)
        queries = native_queries(document, chains)
        paths = {
            Route.NATIVE: finish(featurizer.featurize(queries, terms(document.text, document.lang)))
        }
        if document.lang is not Language.EN:
            english = finish(
                in_english(self._translator, featurizer.profiles, document, queries, {})
            )
            paths[Route.TRANSLATED] = finish(featurizer.featurize(*english))
        for number, chain in enumerate(chains):
            if labelled := [names[at] for at in chain.mentions if at < len(names)]:
                usual = max(labelled, key=lambda one: sum(one.kb_id == m.kb_id for m in labelled))
                ids = [usual.kb_id or "", *usual.alt_ids]
                right = {id_ if kb.is_found(key_of(id_)) and kb.by_id(id_) else None for id_ in ids}
                seen = {path: featurized[number] for path, featurized in paths.items()}
                yield Example(document.id, document.lang, view, right, len(labelled), seen)
