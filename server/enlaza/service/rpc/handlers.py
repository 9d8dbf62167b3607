"""From one document's request to its reply, with no transport and no concurrency.

Requests and replies are serialised, since they cross from the server to a worker and back.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.metadata import version

from msgspec import structs

from enlaza.cluster.items import Item
from enlaza.collections.records import Record
from enlaza.document import Document, Language
from enlaza.errors import OtherKnowledgeBaseError
from enlaza.languages import RULES
from enlaza.pipeline import LinkOptions, Pipeline
from enlaza.service.rpc.replies import annotation_message, error_message
from enlaza.service.rpc.requests import Incoming, echoed_id, read_options
from enlaza.settings import Limits
from enlaza.steps import Steps, finish
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.wire import MAX_REQUEST_BYTES, MAX_RESPONSE_BYTES

_FINGERPRINT = re.compile("[0-9a-f]{16}")


@dataclass(frozen=True, slots=True)
class Prepared:
    """A document that is ready to be clustered, or else its serialised error."""

    id: str
    items: list[Item]
    error: bytes = b""
    record: Record | None = None


class Handlers:
    def __init__(self, current: Callable[[], Pipeline], limits: Limits) -> None:
        """`current` is called once for each document, so that each sees one version of the KB."""
        self._current = current
        self._limits = limits

    def warm_up(self) -> None:
        """Load what is otherwise loaded on first use, so that no caller waits for it."""
        offline = Handlers(lambda: replace(self._current(), wiki=None), self._limits)
        for text in (rules.sample for rules in RULES.values()):
            request = pb.LinkRequest(document=pb.Document(text=text))
            finish(offline.link(request.SerializeToString()))

    def recognize(self, serialised: bytes) -> Steps[bytes]:
        request = pb.RecognizeRequest.FromString(serialised)
        response = pb.RecognizeResponse(document_id=echoed_id(request.document, self._limits))
        try:
            incoming = Incoming(request.document, self._limits)
            document = yield from self._current().recognize(incoming.document)
            response.annotation.CopyFrom(
                (yield from annotation_message(document, incoming.offsets))
            )
        except Exception as error:
            response.error.CopyFrom(error_message(error))
        return response.SerializeToString()

    def link(self, serialised: bytes) -> Steps[bytes]:
        request = pb.LinkRequest.FromString(serialised)
        response = pb.LinkResponse(document_id=echoed_id(request.document, self._limits))
        try:
            pipeline, incoming = self._current(), Incoming(request.document, self._limits)
            has_given = request.HasField("given_mentions")
            given = incoming.spans(request.given_mentions.spans) if has_given else None
            document = yield from pipeline.link(
                incoming.document, read_options(request.options, given)
            )
            linked = yield from annotation_message(document, incoming.offsets, pipeline.kb_version)
            response.annotation.CopyFrom(linked)
        except Exception as error:
            response.error.CopyFrom(error_message(error))
        return response.SerializeToString()

    def prepare(self, serialised: bytes) -> Steps[Prepared]:
        given = pb.ClusterInput.FromString(serialised)
        id_ = echoed_id(given.document, self._limits)
        try:
            pipeline = self._current()
            incoming = Incoming(given.document, self._limits, given.linked.language_code)
            record = incoming.record()
            document, kb_version = yield from _linked(pipeline, incoming, given)
            items = yield from pipeline.items(document, incoming.offsets)
            items = [structs.replace(item, kb_version=kb_version) for item in items]
            return Prepared(id_, items, record=record)
        except Exception as error:
            return Prepared(id_, [], error_message(error).SerializeToString())

    def info(self, _: bytes = b"") -> Steps[bytes]:
        yield
        pipeline, limits = self._current(), self._limits
        kb = pipeline.linker.kb.manifest
        return pb.GetInfoResponse(
            server_version=version("enlaza"),
            language_codes=list(Language),
            limits=pb.Limits(
                max_document_characters=limits.document_characters,
                max_id_characters=limits.id_characters,
                max_given_mention_characters=limits.mention_characters,
                max_cluster_mentions=limits.cluster_mentions,
                max_request_bytes=MAX_REQUEST_BYTES,
                max_response_bytes=MAX_RESPONSE_BYTES,
                max_concurrent_calls=limits.concurrent_calls,
            ),
            kb=pb.KnowledgeBaseInfo(
                format_version=kb.format,
                fingerprint=kb.fingerprint,
                entity_count=kb.counts.entities,
                sources=[source.name for source in kb.sources],
            ),
            models=[
                pb.ModelInfo(name=model.name, version=model.version, fingerprint=model.fingerprint)
                for model in pipeline.models
            ],
        ).SerializeToString()


def _linked(
    pipeline: Pipeline, incoming: Incoming, given: pb.ClusterInput
) -> Steps[tuple[Document, str]]:
    """The linked document, and the version of the KB that linked it.

    The KB may have changed since `Link` answered. Its links then stand, as they would had the
    document come a moment sooner, unless one of them is to an entity that is gone.
    """
    ours, theirs = pipeline.kb_version, given.linked.kb_fingerprint
    if not given.HasField("linked"):
        options: LinkOptions = replace(read_options(given.options), explain=False)
        return (yield from pipeline.link(incoming.document, options)), ours
    document = incoming.with_links(given.linked)
    ids = {mention.link.kb_id for mention in document.mentions if mention.link}
    if theirs == ours or not (theirs or ids):
        return document, ours
    if not _FINGERPRINT.fullmatch(theirs):
        raise OtherKnowledgeBaseError(
            f"its kb_fingerprint is {theirs[:32]!r}, which no KB has; send what Link answered, "
            "or send it without mentions"
        )
    if all(map(pipeline.linker.kb.by_id, ids)):
        return document, theirs
    spans = incoming.spans(given.linked.mentions)
    return (yield from pipeline.link(incoming.document, LinkOptions(spans))), ours
