"""Running the pipeline's own stages over gold documents, to get the linker's training examples."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from enlaza.document import Kind, Language, Route, Span
from enlaza.kb.index import KnowledgeBase
from enlaza.link.coreference import find_chains
from enlaza.link.linker import Weighed, weigh
from enlaza.link.query import native_query
from enlaza.recognize.mentions import find_mentions
from enlaza.recognize.tagger import Tagger
from enlaza.steps import finish
from enlaza.training.corpora import as_document
from enlaza.translate.names import NameTranslator
from enlaza.translate.path import in_english
from enlaza_client.labels import Label, Labelled


@dataclass(frozen=True, slots=True)
class Example:
    """One chain of gold names, as each path sees it."""

    document_id: str
    lang: Language
    gold: Label
    mentions: int
    paths: dict[Route, Weighed]

    def is_right(self, kb_id: str | None) -> bool:
        if kb_id is None:
            return self.gold.is_nil
        return kb_id in (self.gold.kb_id, *self.gold.alt_ids)

    def right_candidates(self, path: Route) -> NDArray[np.bool_]:
        return np.array([self.is_right(found.entity.id) for found in self.paths[path].candidates])


def linking_examples(
    gold: Labelled, kb: KnowledgeBase, tagger: Tagger, translator: NameTranslator
) -> Iterator[Example]:
    document = as_document(gold)
    lang = document.lang
    names = [m for m in gold.mentions if m.kind == Kind.NAM and m.is_required]
    spans = [Span(*mention.span) for mention in names]
    document = finish(find_mentions(tagger, document, spans))
    chains = find_chains(document.mentions)
    queries = [native_query(chain, lang) for chain in chains]
    paths = [{Route.NATIVE: weighed} for weighed in finish(weigh(kb, queries))]
    if lang is not Language.EN:
        english = {at: q for at, q in enumerate(finish(in_english(translator, queries))) if q}
        for at, weighed in zip(english, finish(weigh(kb, list(english.values()))), strict=True):
            paths[at][Route.TRANSLATED] = weighed
    for chain, seen in zip(chains, paths, strict=True):
        if labelled := [names[at] for at in chain.mentions if at < len(names)]:
            yield Example(gold.id, lang, labelled[0], len(labelled), seen)
