"""The way a document takes.

text → recognize → coreference ─┬─ link in its own language ────────────┬─ vote
                                └─ translate to English, link in English ┘
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from enlaza.document import Document, Route, Span
from enlaza.inference.shipped import ModelInfo
from enlaza.link.coreference import find_chains
from enlaza.link.linker import Linker
from enlaza.link.query import native_query
from enlaza.recognize.mentions import find_mentions
from enlaza.recognize.recognizer import Recognizer
from enlaza.steps import Steps
from enlaza.translate.names import NameTranslator
from enlaza.translate.path import Translation, translated_votes
from enlaza.translate.vote import vote


@dataclass(frozen=True, slots=True)
class LinkOptions:
    given: Sequence[Span] | None = None
    """Link only these spans. The other names in the text still serve as context."""
    translation: Translation = Translation.FALLBACK
    min_confidence: float = 0
    explain: bool = False


@dataclass(frozen=True, slots=True)
class Pipeline:
    recognizer: Recognizer
    linker: Linker
    translator: NameTranslator
    models: Sequence[ModelInfo] = ()

    def recognize(self, document: Document) -> Steps[Document]:
        return find_mentions(self.recognizer, document)

    def link(self, document: Document, options: LinkOptions) -> Steps[Document]:
        document = yield from find_mentions(self.recognizer, document, options.given or ())
        chains = find_chains(document.mentions)
        queries = [native_query(chain, document.lang) for chain in chains]
        native = yield from self.linker.link(queries, document.lang, Route.NATIVE)
        translated = yield from translated_votes(
            self.translator, self.linker, queries, native, options.translation
        )

        mentions = list(document.mentions)
        for chain, votes in zip(chains, zip(native, translated, strict=True), strict=True):
            link = vote(*votes)
            for at in chain.mentions:
                mentions[at] = replace(
                    mentions[at],
                    link=link if link and link.confidence >= options.min_confidence else None,
                    votes=tuple(filter(None, votes)) if options.explain else (),
                )
        wanted = None if options.given is None else len(options.given)
        return replace(document, mentions=tuple(mentions[:wanted]))
