"""The state of one `Cluster` call."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from enlaza.cluster.clusterer import Group, Mode, cluster
from enlaza.cluster.items import Item
from enlaza.cluster.naming import members_of, named_cluster, nil_id, stored_cluster
from enlaza.cluster.pairs import PairClassifier, read_classifier
from enlaza.collections.adding import grow
from enlaza.collections.storage import Store, check_name
from enlaza.collections.tables import Collection
from enlaza.document import Cluster
from enlaza.errors import DocumentTooLargeError, DuplicateIdError, InvalidArgumentError
from enlaza.inference.shipped import shipped
from enlaza.kb.index import KnowledgeBase
from enlaza.service.rpc.handlers import Prepared
from enlaza.service.rpc.replies import cluster_message, error_message
from enlaza.service.rpc.requests import read_cluster_mode
from enlaza.settings import Limits, Settings
from enlaza.steps import Steps, chunks, map_in_steps
from enlaza_client.v1 import entity_service_pb2 as pb

_MEMBERS_A_PART = 500
_CHUNK_BYTES = 2**19
_CLUSTERS_A_STEP = 500


@dataclass(frozen=True, slots=True)
class Clustering:
    """What every call needs."""

    kb: Callable[[], KnowledgeBase]
    classifier: PairClassifier
    store: Store
    limits: Limits

    @staticmethod
    def of(settings: Settings, kb: Callable[[], KnowledgeBase]) -> "Clustering":
        classifier = read_classifier(shipped("clusterer"))
        return Clustering(kb, classifier, Store(settings.collections), settings.limits)


class ClusterCall:
    def __init__(self, clustering: Clustering) -> None:
        self._clustering = clustering
        self._mode, self._collection = Mode.INDUCTIVE, ""
        self._documents: dict[str, list[Item]] = {}
        self._summary = pb.ClusterSummary()

    @property
    def held(self) -> int:
        return self._summary.mention_count + self._summary.accepted_document_count

    def start(self, start: pb.ClusterRequest.Start, is_first: bool) -> None:
        if not is_first:
            raise InvalidArgumentError("`start` can only be the first message")
        if start.collection:
            check_name(start.collection)  # Before the upload.
        self._mode, self._collection = read_cluster_mode(start.mode), start.collection

    def accept(self, prepared: Prepared, held_elsewhere: int = 0) -> pb.ClusterResponse:
        status = pb.DocumentStatus(document_id=prepared.id)
        if prepared.error:
            status.error.ParseFromString(prepared.error)
        else:
            try:
                self._add(prepared, held_elsewhere)
            except (DuplicateIdError, DocumentTooLargeError) as error:
                status.error.CopyFrom(error_message(error))
        self._summary.failed_document_count += status.HasField("error")
        return pb.ClusterResponse(status=status)

    def finish(self) -> Steps[Iterator[pb.ClusterResponse]]:
        clusters, successors = yield from self._stored() if self._collection else self._alone()
        clusters.sort(key=lambda one: (-len(one.members), one.id))
        self._summary.cluster_count = len(clusters)
        self._summary.nil_cluster_count = sum(one.kb_id is None for one in clusters)
        return self._responses(clusters, successors)

    def _add(self, prepared: Prepared, held_elsewhere: int) -> None:
        if prepared.id in self._documents:
            raise DuplicateIdError(
                f"the id {prepared.id!r} was already used in this call; give each document its own"
            )
        mentions = sum(len(item.members) for item in prepared.items)
        if self.held + held_elsewhere + mentions >= (
            limit := self._clustering.limits.cluster_mentions
        ):
            raise DocumentTooLargeError(
                f"the open Cluster calls hold at most {limit:,} mentions and documents together; "
                "send the rest in a later call, to the same collection"
            )
        self._documents[prepared.id] = prepared.items
        self._summary.accepted_document_count += 1
        self._summary.mention_count += mentions

    def _alone(self) -> Steps[tuple[list[Cluster], dict[str, str]]]:
        kb = self._clustering.kb()

        def named(group: Group) -> Cluster:
            members = members_of(group.items)
            cluster_id = group.kb_id or nil_id(group.items)
            return named_cluster(cluster_id, group.items, members, len(members), kb)

        items = (item for items in self._documents.values() for item in items)
        groups = yield from cluster(items, self._clustering.classifier, self._mode)
        return (yield from map_in_steps(named, groups, _CLUSTERS_A_STEP)), {}

    def _stored(self) -> Steps[tuple[list[Cluster], dict[str, str]]]:
        """The commit is in the last step, so a cancel before then leaves nothing behind."""
        shared, name = self._clustering, self._collection
        kb, lock = shared.kb(), (yield from shared.store.turn(name))
        try:
            with shared.store.transaction(name, create=True) as db:
                collection = Collection(db)
                growth = yield from grow(
                    collection, name, self._documents, shared.classifier, self._mode
                )
                clusters = yield from map_in_steps(
                    lambda pair: stored_cluster(collection, pair[0], members_of(pair[1]), kb),
                    growth.clusters,
                    _CLUSTERS_A_STEP // 10,
                )
        finally:
            lock.release()
        return clusters, growth.successors

    def _responses(
        self, clusters: Sequence[Cluster], successors: Mapping[str, str]
    ) -> Iterator[pb.ClusterResponse]:
        for changes in chunks(sorted(successors.items()), _MEMBERS_A_PART):
            messages = [pb.IdChange(old_id=old, new_id=new) for old, new in changes]
            yield pb.ClusterResponse(chunk=pb.ClusterChunk(id_changes=messages))
        parts: list[pb.EntityCluster] = []
        size = 0
        for one in clusters:
            for members in chunks(one.members, _MEMBERS_A_PART):
                if size > _CHUNK_BYTES:
                    yield pb.ClusterResponse(chunk=pb.ClusterChunk(clusters=parts))
                    parts, size = [], 0
                parts.append(cluster_message(one, members))
                size += parts[-1].ByteSize()
        if parts:
            yield pb.ClusterResponse(chunk=pb.ClusterChunk(clusters=parts))
        yield pb.ClusterResponse(summary=self._summary)
