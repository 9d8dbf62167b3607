"""`nlp.add_pipe("enlaza")`. spaCy finds this module by its entry point, so it imports little."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

import enlaza

if TYPE_CHECKING:
    from enlaza_client import Mention, Result
    from enlaza_client.client import StubClient

log = logging.getLogger(__name__)

_LANGUAGES = "en", "es", "zh"


class EnlazaComponent:
    def __init__(
        self, lang: str | None, server: str | None, settings: dict[str, Any], **options: Any
    ) -> None:
        if server and settings:
            raise ValueError("a server has its own KB and settings; give either, and not both")
        self._lang, self._server, self._settings, self._options = lang, server, settings, options
        self._client: StubClient | None = None
        # Only plain values, so that a Doc can still be serialised.
        Span.set_extension("enlaza", default=None, force=True)
        Doc.set_extension("enlaza_error", default=None, force=True)

    def __call__(self, doc: Doc) -> Doc:
        (annotated,) = self.pipe([doc])  # Read to its end, or the call would count as cancelled.
        return annotated

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        from enlaza_client import Document, Options

        rest = iter(docs)
        while batch := [*islice(rest, batch_size)]:
            documents = [Document(str(at), doc.text, self._lang) for at, doc in enumerate(batch)]
            results = self._connected().link(documents, Options(**self._options))
            for doc, result in zip(batch, results, strict=True):
                yield _annotated(doc, result)

    def __getstate__(self) -> dict[str, Any]:
        """Each of spaCy's processes connects by itself."""
        return self.__dict__ | {"_client": None}

    def _connected(self) -> StubClient:
        from enlaza_client import Client

        if self._client is None and self._server:
            self._client = Client(self._server, token=os.environ.get("ENLAZA_TOKEN"))
        if self._client is None:
            self._client = enlaza.load(**self._settings)
        return self._client


@Language.factory(
    "enlaza",
    assigns=["doc.ents", "doc.spans", "token.ent_iob", "token.ent_type", "token.ent_kb_id"],
    retokenizes=True,
    default_config={
        "kb": None,
        "server": None,
        "settings": {},
        "translation": "fallback",
        "min_confidence": 0.0,
    },
)
def make_component(
    nlp: Language,
    name: str,
    kb: str | None,
    server: str | None,
    settings: dict[str, Any],
    translation: str,
    min_confidence: float,
) -> EnlazaComponent:
    return EnlazaComponent(
        nlp.lang if nlp.lang in _LANGUAGES else None,
        server,
        settings | ({"kb": kb} if kb else {}),
        translation=translation,
        min_confidence=min_confidence,
    )


def _annotated(doc: Doc, result: Result) -> Doc:
    if result.error:
        log.warning("No entities for %r: %s", doc.text[:40], result.error.message)
        doc._.enlaza_error = result.error.message
    _split_tokens(doc, result.mentions)
    spans = [(m, span) for m in result.mentions if (span := _span(doc, m))]
    names = filter_spans(span for mention, span in spans if mention.kind == "NAM")
    taken = {token.i for span in names for token in span}
    others = [ent for ent in doc.ents if taken.isdisjoint(range(ent.start, ent.end))]
    doc.ents = sorted([*names, *others], key=lambda span: span.start)
    doc.spans["enlaza"] = [span for _, span in spans]
    return doc


def _split_tokens(doc: Doc, mentions: Sequence[Mention]) -> None:
    """Cut a token where a mention starts or ends inside it, unless that would spoil a parse."""
    if any(map(doc.has_annotation, ("TAG", "POS", "DEP", "ENT_IOB"))):
        return
    edges = {edge for mention in mentions for edge in (mention.start, mention.end)}
    with doc.retokenize() as retokenizer:
        for token in doc:
            if cuts := [at for at in range(1, len(token)) if token.idx + at in edges]:
                parts = [token.text[a:b] for a, b in pairwise([0, *cuts, len(token)])]
                retokenizer.split(token, parts, [(token, at) for at in range(len(parts))])


def _span(doc: Doc, mention: Mention) -> Span | None:
    label, kb_id = mention.type or "MISC", mention.kb_id or "NIL"
    span = doc.char_span(mention.start, mention.end, label, kb_id, alignment_mode="expand")
    if span:
        fields = "kind", "label", "url", "confidence", "path"
        span._.enlaza = {field: getattr(mention, field) for field in fields}
    return span
