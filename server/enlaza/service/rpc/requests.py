"""Checking requests, and reading them into the pipeline's values."""

from collections.abc import Iterable
from dataclasses import replace

from enlaza.cluster.clusterer import Mode
from enlaza.collections.records import Record, record_of
from enlaza.document import Document, EntityType, Kind, Link, Mention, Route, Span
from enlaza.errors import DocumentTooLargeError, InvalidArgumentError
from enlaza.pipeline import LinkOptions
from enlaza.settings import Limits
from enlaza.text.language import identify_language, parse_language
from enlaza.text.offsets import Offsets, Unit
from enlaza.translate.path import Translation
from enlaza_client.nil import is_nil_id
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.wire import CLUSTER_MODE, KIND, MODE, PATH, TYPE, UNIT, WireEnum


class Incoming:
    """A document within the limits, with the means to read and write its offsets."""

    def __init__(self, message: pb.Document, limits: Limits, known_language: str = "") -> None:
        text = message.text
        _check_length("id", message.id, limits.id_characters, "shorten it")
        _check_length("document", text, limits.document_characters, "split it into smaller ones")
        code = known_language or message.language_code.strip()
        lang = parse_language(code) if code else identify_language(text)
        self.document = Document(message.id, text, lang)
        self._unit = read_enum(UNIT, message.offset_unit) or "CODE_POINT"
        self.offsets = Offsets(text, Unit[self._unit])
        self._message, self._limits = message, limits

    def record(self) -> Record:
        sent = self._message
        return record_of(
            sent.id,
            sent.text,
            self.document.lang,
            self._unit,
            sent.date,
            sent.metadata,
            sent.source,
        )

    def spans(self, messages: Iterable[pb.Span | pb.Mention]) -> list[Span]:
        spans = []
        for number, message in enumerate(messages, 1):
            if number > self._limits.document_characters:
                raise DocumentTooLargeError(f"a document can have at most {number - 1:,} mentions")
            try:
                spans.append(self._span(message))
            except InvalidArgumentError as error:
                raise InvalidArgumentError(f"mention {number}: {error}") from None
        return spans

    def with_links(self, annotation: pb.Annotation) -> Document:
        """The document with the mentions that an earlier `Link` call gave it."""
        mentions: list[Mention] = []
        for message, span in zip(annotation.mentions, self.spans(annotation.mentions), strict=True):
            text = self.document.text[span.start : span.end]
            if message.text != text:
                raise InvalidArgumentError(
                    f"mention {len(mentions) + 1} is not what the text has at its offsets; "
                    "send the text and the offset unit that were sent to Link"
                )
            link = read_link(message.link) if message.link.kb_id else None
            mentions.append(Mention(span.start, span.end, text, span.type, span.kind, link))
        return replace(self.document, mentions=tuple(mentions))

    def _span(self, message: pb.Span | pb.Mention) -> Span:
        start, end = map(self.offsets.to_code_points, (message.start, message.end))
        if not 0 < end - start <= self._limits.mention_characters:
            raise InvalidArgumentError(
                f"it runs from {message.start} to {message.end}, but must hold from 1 to "
                f"{self._limits.mention_characters} characters; the end is exclusive"
            )
        type_ = read_enum(TYPE, message.type)
        kind = Kind(read_enum(KIND, message.kind) or Kind.NAM)
        return Span(start, end, EntityType(type_) if type_ else None, kind)


def read_options(message: pb.LinkOptions, given: list[Span] | None = None) -> LinkOptions:
    if not 0 <= message.min_confidence <= 1:
        raise InvalidArgumentError(
            f"min_confidence is {message.min_confidence}, but must be from 0 to 1"
        )
    mode = Translation[read_enum(MODE, message.translation) or "FALLBACK"]
    return LinkOptions(given, mode, message.min_confidence, message.explain, message.names_only)


def read_cluster_mode(number: int) -> Mode:
    return Mode[read_enum(CLUSTER_MODE, number) or "INDUCTIVE"]


def echoed_id(document: pb.Document, limits: Limits) -> str:
    return document.id[: limits.id_characters]


def read_link(message: pb.EntityLink) -> Link:
    if is_nil_id(message.kb_id) or not 0 <= message.confidence <= 1:
        raise InvalidArgumentError(
            "a link's id cannot be a NIL id, and its confidence must be from 0 to 1; "
            "leave out the link of a NIL mention"
        )
    path = Route[read_enum(PATH, message.path) or "NATIVE"]
    return Link(
        message.kb_id,
        message.label,
        message.url or None,
        message.confidence,
        path,
        dict(message.attributes),
    )


def read_enum(enum: WireEnum, number: int) -> str | None:
    try:
        return enum.name(number)
    except ValueError as error:
        raise InvalidArgumentError(str(error)) from None


def _check_length(what: str, text: str, limit: int, way_out: str) -> None:
    if len(text) > limit:
        raise DocumentTooLargeError(
            f"the {what} has {len(text):,} characters, and the limit is {limit:,}; {way_out}"
        )
