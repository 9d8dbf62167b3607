"""The way a document takes.

plain view → recognize → coreference ─┬─ link in its own language ──────────────┬─ vote → nominals
                                      └─ translate to English, link in English ─┘           ↓
                                                                   collection  ←  cluster documents

The stages read the plain view of a text. `recognize` and `link` answer in the text as it was sent.
"""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from enlaza.cluster.clusterer import Mode, find_clusters
from enlaza.cluster.extraction import items_of
from enlaza.cluster.items import Item
from enlaza.cluster.naming import cluster_of
from enlaza.cluster.pairs import PairClassifier
from enlaza.collections.collection import Collection, Delivery
from enlaza.collections.records import record_of
from enlaza.coreference.chains import find_chains
from enlaza.document import Clustering, Document, Kind, Mention, Route, Span
from enlaza.inference.shipped import ModelInfo
from enlaza.kb.index import KnowledgeBase
from enlaza.link.datelines import with_datelines
from enlaza.link.linker import Linker
from enlaza.link.nominals import link_nominals
from enlaza.link.proposals import with_proposals
from enlaza.link.story import queries_of
from enlaza.link.types import settled_type
from enlaza.recognize.mentions import find_mentions
from enlaza.recognize.recognizer import Recognizer
from enlaza.settings import NominalMethod
from enlaza.steps import Steps, map_in_steps
from enlaza.text.offsets import Offsets
from enlaza.text.terms import terms
from enlaza.text.view import ViewedDocument
from enlaza.timing import timed
from enlaza.translate.names import NameTranslator
from enlaza.translate.path import Translation, translated_votes
from enlaza.translate.second_look import second_look
from enlaza.translate.translator import Translator
from enlaza.translate.vote import vote
from enlaza.websearch.linking import with_web_links
from enlaza.websearch.wiki import Wiki


@dataclass(frozen=True, slots=True)
class LinkOptions:
    given: Sequence[Span] | None = None
    """Link only these spans. The other names in the text still serve as context."""
    translation: Translation = Translation.FALLBACK
    min_confidence: float = 0
    explain: bool = False
    names_only: bool = False


@dataclass(frozen=True, slots=True)
class Pipeline:
    recognizer: Recognizer
    linker: Linker
    translator: Translator
    names: NameTranslator
    """For clustering, whichever translator the linker uses."""
    nominals: NominalMethod
    classifier: PairClassifier
    models: Sequence[ModelInfo] = ()
    wiki: Wiki | None = None
    """Where names that stay NIL are searched for."""

    @property
    def kb_version(self) -> str:
        return self.linker.kb.manifest.fingerprint

    def recognize(self, document: Document, given: Sequence[Span] = ()) -> Steps[Document]:
        viewed = ViewedDocument(document, given)
        return viewed.as_sent((yield from self.find_mentions(viewed.document, viewed.given)))

    def link(self, document: Document, options: LinkOptions) -> Steps[Document]:
        viewed = ViewedDocument(document, options.given or ())
        document = yield from self.find_mentions(viewed.document, viewed.given)
        if options.given is None and "proposals" not in self.linker.without:
            document = with_proposals(document, self.linker.profiles, self.linker.model.proposals)
            document = with_datelines(document, self.linker.known)
        document = yield from self._link_with_search(document, options)
        if options.names_only and options.given is None:
            names = tuple(mention for mention in document.mentions if mention.kind is Kind.NAM)
            document = replace(document, mentions=names)
        elif "nominals" not in self.linker.without:
            classifier = self.linker.model.nominals[self.nominals]
            profiles = self.linker.profiles
            steps = link_nominals(document, profiles, self.nominals, classifier)
            document = yield from timed("nominals", steps)
        return viewed.as_sent(replace(document, mentions=_as_asked(document.mentions, options)))

    def find_mentions(self, document: Document, given: Sequence[Span] = ()) -> Steps[Document]:
        """This and `link_names` take a document that is a plain view already."""
        return timed("recognize", find_mentions(self.recognizer, document, given))

    def link_names(self, document: Document, mode: Translation) -> Steps[Document]:
        linker, text, lang = self.linker, document.text, document.lang
        chains = find_chains(document, "coreference" not in linker.without)
        yield
        queries = queries_of(document, chains, linker.known)
        native = yield from timed(
            "link", linker.link(queries, terms(text, lang), lang, Route.NATIVE)
        )
        steps = translated_votes(self.translator, linker, document, queries, native, mode)
        translated = yield from timed("translate", steps)

        mentions = list(document.mentions)
        for number, chain in enumerate(chains):
            votes = native[number], translated.get(number)
            if votes[1]:
                votes = second_look(votes[0], votes[1], linker.model.second_look[lang])
            link, cast = vote(*votes), tuple(filter(None, votes))
            type_ = settled_type(queries[number], link, linker.profiles)
            for at in chain.mentions:
                mentions[at] = replace(mentions[at], type=type_, link=link, votes=cast)
        failures = sum(answer is None for answer in translated.values())
        return replace(document, mentions=tuple(mentions), untranslated=failures)

    def _link_with_search(self, document: Document, options: LinkOptions) -> Steps[Document]:
        def again(kb: KnowledgeBase) -> Steps[Document]:
            wider = replace(self, linker=self.linker.with_kb(kb))
            return wider.link_names(document, Translation.OFF)

        linked = yield from self.link_names(document, options.translation)
        if not self.wiki:
            return linked
        asked = None if options.given is None else len(options.given)
        return (yield from with_web_links(linked, self.wiki, self.linker.kb, again, asked))

    def items(self, document: Document, offsets: Offsets | None = None) -> Steps[list[Item]]:
        """All that clustering needs of a linked document."""
        return timed("cluster", items_of(document, self.names, self.kb_version, offsets))

    def cluster(
        self,
        documents: Iterable[Document],
        mode: Mode = Mode.INDUCTIVE,
        collection: Collection | None = None,
    ) -> Steps[Clustering]:
        """Cluster linked documents, whose ids differ."""
        items, delivery = {}, Delivery(collection) if collection else None
        for document in documents:
            items[document.id] = yield from self.items(document)
            if delivery:
                delivery.records[document.id] = record_of(document.id, document.text, document.lang)
        return (yield from cluster_items(items, self.classifier, self.linker.kb, mode, delivery))


def cluster_items(
    documents: Mapping[str, Sequence[Item]],
    classifier: PairClassifier,
    kb: KnowledgeBase,
    mode: Mode = Mode.INDUCTIVE,
    delivery: Delivery | None = None,
) -> Steps[Clustering]:
    """The part of clustering that needs no model, for items that other processes have made.

    The largest clusters come first.
    """
    if delivery:
        found = yield from delivery.collection.add(documents, classifier, mode, delivery)
    else:
        items = itertools.chain.from_iterable(documents.values())
        clusters = yield from find_clusters(items, classifier, mode)
        found = Clustering((yield from map_in_steps(lambda c: cluster_of(*c, kb), clusters, 500)))
    return replace(found, clusters=sorted(found.clusters, key=lambda c: (-len(c.members), c.id)))


def _as_asked(mentions: Sequence[Mention], options: LinkOptions) -> tuple[Mention, ...]:
    if options.given is not None:
        pairs = zip(mentions, options.given, strict=False)
        mentions = [replace(mention, type=span.type or mention.type) for mention, span in pairs]
    return tuple(
        replace(
            m,
            link=m.link if m.link and m.link.confidence >= options.min_confidence else None,
            votes=m.votes if options.explain else (),
        )
        for m in mentions
    )
