"""Running the pipeline's own stages over gold documents, to get the linker's training examples."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from enlaza.coreference.chains import find_chains
from enlaza.document import Document, Kind, Language, Link, Route, Span
from enlaza.kb.entity import without_qualifier
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.tables import key_of
from enlaza.link.features.featurizer import FeatureRows, Featurizer
from enlaza.link.profiles import Profile, Profiles
from enlaza.link.query import Query
from enlaza.link.story import queries_of
from enlaza.pipeline import Pipeline
from enlaza.steps import finish
from enlaza.text.terms import Terms, terms
from enlaza.training.gold import as_document, fold_of, gold_in_view
from enlaza.training.linker.hiding import HiddenKb, View
from enlaza.translate.path import in_english
from enlaza_client.labels import Label, Labelled

WHOLE = View("whole")
STARTER = View("starter")
_ENGLISH_ONLY = View("English names", english_only=True)
_UNLISTED = View("without half of the answers", gold_share=0.5, weight=0.5, calibrates=False)
_A_LIST = ("titles", "links", "popularity", "text", "redirects", "anchors")
_BARE = (*_A_LIST, "type", "descriptions")
# A document is seen with the whole KB, and with one of these.
_OTHERS = (
    *[STARTER, _ENGLISH_ONLY, _UNLISTED] * 3,
    View("names", _BARE, share=0.005, gold_share=0.6),
    View("English labels", (*_BARE, "aliases"), share=0.005, gold_share=0.6, english_only=True),
    View("a short list", _A_LIST, share=0.005, gold_share=0.6, english_only=True),
    View("a long list", _A_LIST, share=0.03, gold_share=0.5),
    View("the best known", ("redirects", "text", "anchors"), share=0.1, gold_share=0.4),
    View("untyped", ("type", "descriptions", "text", "anchors"), share=0.8, gold_share=0.8),
    View("unlinked", ("links", "redirects", "anchors"), share=0.8, gold_share=0.8),
)
_UNREAD = 12
"""One document in so many loses the tagger's probabilities, which stanza does not give."""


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

    def is_right(self, kb_id: str | None) -> bool:
        return kb_id in self.right_ids

    def is_answered_by(self, link: Link | None) -> bool:
        return self.is_right(link.kb_id if link else None)

    def right_candidates(self, path: Route) -> NDArray[np.bool_]:
        found = self.paths[path].candidates
        return np.array([self.is_right(one.profile.entity.id) for one in found], dtype=np.bool_)

    @property
    def weight(self) -> float:
        """A name that is repeated counts for more, though it teaches no more."""
        return math.sqrt(min(self.mentions, 4)) * self.view.weight


class ExampleMaker:
    def __init__(self, pipeline: Pipeline, starter: KnowledgeBase | None) -> None:
        """With a starter KB, a document is also seen with another KB than the pipeline's."""
        self._pipeline, linker = pipeline, pipeline.linker
        kbs: dict[View, KnowledgeBase] = {WHOLE: linker.kb}
        if starter:
            kbs |= {v: starter if v is STARTER else HiddenKb(linker.kb, v) for v in _OTHERS}
        self._featurizers = {
            view: replace(linker.featurizer, profiles=Profiles(kb, linker.known))
            for view, kb in kbs.items()
        }

    def examples(self, gold: Labelled) -> Iterator[Example]:
        gold = gold_in_view(gold)
        names = [m for m in gold.mentions if m.kind == Kind.NAM and m.is_required and m.kb_id]
        if not names:
            return
        spans = [Span(*mention.span) for mention in names]
        document = finish(self._pipeline.find_mentions(as_document(gold), spans))
        yield from self._seen_with(WHOLE, document, names)
        if len(self._featurizers) > 1:
            view = _OTHERS[fold_of(f"{gold.id}/{gold.lang}", len(_OTHERS))]
            if not fold_of(f"{gold.id}/unread", _UNREAD):
                unread = tuple(replace(mention, reading=None) for mention in document.mentions)
                document = replace(document, mentions=unread)
            is_same = view is _ENGLISH_ONLY and document.lang is Language.EN
            yield from self._seen_with(_UNLISTED if is_same else view, document, names)

    def _seen_with(
        self, view: View, document: Document, names: Sequence[Label]
    ) -> Iterator[Example]:
        featurizer, linker = self._featurizers[view], self._pipeline.linker
        if isinstance(kb := featurizer.profiles.kb, HiddenKb):
            kb.gold = {key_of(id_) for m in names for id_ in (m.kb_id or "", *m.alt_ids)}
            featurizer.profiles.forget_searches()
        chains = find_chains(document, "coreference" not in linker.without)
        queries = queries_of(document, chains, linker.known)
        paths = self._featurized(featurizer, document, queries)
        for number, chain in enumerate(chains):
            if labelled := [names[at] for at in chain.mentions if at < len(names)]:
                usual = max(labelled, key=lambda one: sum(one.kb_id == m.kb_id for m in labelled))
                seen = {path: featurized[number] for path, featurized in paths.items()}
                found = [one.profile for rows in seen.values() for one in rows.candidates]
                right = self._in_starter(usual, found) if view is STARTER else _in_kb(usual, kb)
                if right:
                    yield Example(document.id, document.lang, view, right, len(labelled), seen)

    def _featurized(
        self, featurizer: Featurizer, document: Document, queries: Sequence[Query]
    ) -> dict[Route, list[FeatureRows]]:
        paths: dict[Route, tuple[Sequence[Query], Terms]] = {
            Route.NATIVE: (queries, terms(document.text, document.lang))
        }
        if document.lang is not Language.EN:
            steps = in_english(self._pipeline.names, featurizer.profiles, document, queries, {})
            paths[Route.TRANSLATED] = finish(steps)
        return {path: finish(featurizer.featurize(*asked)) for path, asked in paths.items()}

    def _in_starter(self, label: Label, found: Sequence[Profile]) -> set[str | None]:
        """The starter KB has other ids, so titles are compared. Empty where they cannot tell."""
        profiles = self._featurizers[WHOLE].profiles
        golds = [*filter(None, map(profiles.by_id, (label.kb_id or "", *label.alt_ids)))]
        records = [record for gold in golds for record in (gold.entity, gold.row) if record]
        titles = {record.titles.get(Language.EN) or record.label for record in records}
        titles |= {(label.kb_id or "").partition("NIL:")[2].replace("_", " ")}
        named = {p.entity.id: p.entity.titles.get(Language.EN) or p.entity.label for p in found}
        redirects = {name for gold in golds for name in gold.entity.redirects.get(Language.EN, [])}
        right = {id_ for id_, title in named.items() if title in titles}
        right = right or {id_ for id_, title in named.items() if title.lower() in redirects}
        if right := _without_namesakes([p for p in found if p.entity.id in right], golds):
            return {*right}
        bare = {without_qualifier(title).partition(", ")[0] for title in titles}
        is_unclear = any(not id_.startswith("enwiki:") and named[id_] in bare for id_ in named)
        return set() if is_unclear or (label.kb_id == "NIL" and named) else {None}


def _without_namesakes(matches: Sequence[Profile], golds: Sequence[Profile]) -> set[str]:
    """A title means one entity, but towns without one share their labels with many others."""
    if titled := {one.entity.id for one in matches if one.entity.titles}:
        return titled
    countries = {code for gold in golds for code in gold.countries}
    fitting = [
        one.entity
        for one in matches
        if not (countries and one.entity.countries and countries.isdisjoint(one.entity.countries))
    ]
    return {max(fitting, key=lambda entity: entity.popularity).id} if fitting else set()


def _in_kb(label: Label, kb: KnowledgeBase) -> set[str | None]:
    ids = [label.kb_id or "", *label.alt_ids]
    there = {id_ for id_ in ids if kb.by_id(id_)}
    return {*there, *[None] * (not there or any(id_.startswith("NIL") for id_ in ids))}
