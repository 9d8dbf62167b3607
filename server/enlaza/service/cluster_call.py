"""The state of one `Cluster` call."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from enlaza.cluster.clusterer import Clusterer
from enlaza.document import Cluster, Document
from enlaza.errors import DocumentTooLargeError, OtherKnowledgeBaseError
from enlaza.service.handlers import Handlers
from enlaza.service.replies import annotation_message, error_message
from enlaza.service.requests import Incoming, read_options
from enlaza.steps import Steps, chunks
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.wire import TYPE

_MEMBERS_A_PART = 500
_CHUNK_BYTES = 2**19


@dataclass(frozen=True, slots=True)
class Prepared:
    id: str
    outcome: tuple[Document, pb.Annotation] | Exception


class ClusterCall:
    """`prepare` may run on many documents at once; `accept` takes them one by one, in order."""

    def __init__(self, handlers: Handlers) -> None:
        self._handlers = handlers
        self._clusterer = Clusterer()
        self._annotations: dict[str, pb.Annotation] = {}
        self._summary = pb.ClusterSummary()

    def prepare(self, request: pb.ClusterRequest) -> Steps[Prepared]:
        id_ = self._handlers.echoed_id(request.input.document)
        try:
            return Prepared(id_, (yield from self._linked(request.input)))
        except Exception as error:
            return Prepared(id_, error)

    def accept(self, prepared: Prepared) -> pb.ClusterResponse:
        status = pb.DocumentStatus(document_id=prepared.id)
        try:
            if isinstance(prepared.outcome, Exception):
                raise prepared.outcome
            self._add(*prepared.outcome)
        except Exception as error:
            status.error.CopyFrom(error_message(error))
            self._summary.failed_document_count += 1
        return pb.ClusterResponse(status=status)

    def finish(self) -> Steps[Iterator[pb.ClusterResponse]]:
        clusters = yield from self._clusterer.finish()
        self._summary.cluster_count = len(clusters)
        self._summary.nil_cluster_count = sum(cluster.kb_id is None for cluster in clusters)
        return self._responses(clusters)

    def _linked(self, item: pb.ClusterInput) -> Steps[tuple[Document, pb.Annotation]]:
        incoming = Incoming(item.document, self._handlers.limits, item.linked.language_code)
        if item.HasField("linked"):
            self._check_kb(item.linked)
            document = incoming.with_links(item.linked)
        else:
            options = replace(read_options(item.options), explain=False)
            document = yield from self._handlers.pipeline.link(incoming.document, options)
        return document, (yield from annotation_message(document, incoming.offsets))

    def _check_kb(self, linked: pb.Annotation) -> None:
        ours, theirs = self._handlers.kb.fingerprint, linked.kb_fingerprint
        if theirs != ours and (theirs or any(m.HasField("link") for m in linked.mentions)):
            raise OtherKnowledgeBaseError(
                f"its links were made with the KB {theirs[:32]!r}, and this server has {ours!r}; "
                "link it again, or send it without mentions"
            )

    def _add(self, document: Document, annotation: pb.Annotation) -> None:
        summary, limit = self._summary, self._handlers.limits.cluster_mentions
        held = summary.mention_count + summary.accepted_document_count
        if held + len(document.mentions) >= limit:
            raise DocumentTooLargeError(
                f"one Cluster call holds at most {limit:,} mentions and documents; "
                "send the rest in another call"
            )
        self._clusterer.add(document)
        self._annotations[document.id] = annotation
        summary.accepted_document_count += 1
        summary.mention_count += len(document.mentions)

    def _responses(self, clusters: Sequence[Cluster]) -> Iterator[pb.ClusterResponse]:
        parts: list[pb.EntityCluster] = []
        size = 0
        for cluster in clusters:
            for part in self._parts(cluster):
                if size > _CHUNK_BYTES:
                    yield pb.ClusterResponse(chunk=pb.ClusterChunk(clusters=parts))
                    parts, size = [], 0
                parts.append(part)
                size += part.ByteSize()
        if parts:
            yield pb.ClusterResponse(chunk=pb.ClusterChunk(clusters=parts))
        yield pb.ClusterResponse(summary=self._summary)

    def _parts(self, cluster: Cluster) -> Iterator[pb.EntityCluster]:
        for members in chunks(cluster.members, _MEMBERS_A_PART):
            part = pb.EntityCluster(
                id=cluster.id,
                kb_id=cluster.kb_id,
                type=TYPE.number(cluster.type),
                label=cluster.label,
            )
            for member in members:
                mention = self._annotations[member.document_id].mentions[member.index]
                part.members.add(
                    document_id=member.document_id, mention_index=member.index, mention=mention
                )
            yield part
