"""The messages of one `Cluster` call."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from enlaza.cluster.batch import Batch
from enlaza.cluster.clusterer import Mode
from enlaza.cluster.pairs import PairClassifier
from enlaza.collections.collection import Collections, Delivery
from enlaza.document import Clustering
from enlaza.errors import DocumentError, InvalidArgumentError
from enlaza.kb.index import KnowledgeBase
from enlaza.pipeline import cluster_items
from enlaza.service.rpc.collection_messages import changes_message
from enlaza.service.rpc.handlers import Prepared
from enlaza.service.rpc.replies import cluster_message, error_message
from enlaza.service.rpc.requests import read_cluster_mode
from enlaza.settings import Limits
from enlaza.steps import Steps, chunks
from enlaza_client.v1 import entity_service_pb2 as pb

_MEMBERS_A_PART = 500
_CHUNK_BYTES = 2**19


@dataclass(frozen=True, slots=True)
class Shared:
    """What all the calls of a server's main process share. It holds no model."""

    kb: Callable[[], KnowledgeBase]
    classifier: PairClassifier
    collections: Collections
    limits: Limits


class ClusterCall:
    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._mode = Mode.INDUCTIVE
        self._delivery: Delivery | None = None
        self._failures = 0
        self.batch = Batch(shared.limits.cluster_mentions)

    def start(self, start: pb.ClusterRequest.Start, is_first: bool) -> None:
        if not is_first:
            raise InvalidArgumentError("`start` can only be the first message")
        self._mode = read_cluster_mode(start.mode)
        if start.collection:
            collection = self._shared.collections[start.collection]
            self._delivery = Delivery(collection, start.keep_text, start.protect_other_sources)
        elif start.keep_text:
            raise InvalidArgumentError("only a collection can keep text; name one")

    def accept(self, prepared: Prepared, held_elsewhere: int = 0) -> pb.ClusterResponse:
        status = pb.DocumentStatus(document_id=prepared.id)
        if prepared.error:
            status.error.ParseFromString(prepared.error)
        else:
            try:
                self._hold(prepared, held_elsewhere)
            except DocumentError as error:
                status.error.CopyFrom(error_message(error))
        self._failures += status.HasField("error")
        return pb.ClusterResponse(status=status)

    def _hold(self, prepared: Prepared, held_elsewhere: int) -> None:
        record = prepared.record if self._delivery else None
        text_bytes = len(record.packed_text) if record else 0
        self.batch.add(prepared.id, prepared.items, held_elsewhere, text_bytes)
        if self._delivery and record:
            self._delivery.records[prepared.id] = record

    def finish(self) -> Steps[Iterator[pb.ClusterResponse]]:
        shared, documents = self._shared, self.batch.documents
        steps = cluster_items(documents, shared.classifier, shared.kb(), self._mode, self._delivery)
        return self._responses((yield from steps))

    def _responses(self, clustering: Clustering) -> Iterator[pb.ClusterResponse]:
        changes = changes_message(clustering)
        for id_changes in chunks(changes.id_changes, _MEMBERS_A_PART):
            yield pb.ClusterResponse(chunk=pb.ClusterChunk(id_changes=id_changes))
        for moves in chunks(changes.moves, _MEMBERS_A_PART):
            yield pb.ClusterResponse(chunk=pb.ClusterChunk(moves=moves))
        for ids in chunks(clustering.replaced, _MEMBERS_A_PART):
            yield pb.ClusterResponse(chunk=pb.ClusterChunk(replaced_document_ids=ids))
        parts: list[pb.EntityCluster] = []
        size = 0
        for one in clustering.clusters:
            for members in chunks(one.members, _MEMBERS_A_PART):
                if size > _CHUNK_BYTES:
                    yield pb.ClusterResponse(chunk=pb.ClusterChunk(clusters=parts))
                    parts, size = [], 0
                parts.append(cluster_message(one, members))
                size += parts[-1].ByteSize()
        if parts:
            yield pb.ClusterResponse(chunk=pb.ClusterChunk(clusters=parts))
        summary = pb.ClusterSummary(
            accepted_document_count=len(self.batch.documents),
            failed_document_count=self._failures,
            mention_count=self.batch.mentions,
            cluster_count=len(clustering.clusters),
            nil_cluster_count=sum(one.kb_id is None for one in clustering.clusters),
        )
        yield pb.ClusterResponse(summary=summary)
