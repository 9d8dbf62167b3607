"""What a client can ask of collections. Each function here is a method of both clients.

`since` and `until` are the first and the last day that count, as dates or as YYYY-MM-DD.
"""

from collections.abc import Iterable
from datetime import date
from typing import Any

from enlaza_client import wire
from enlaza_client.asking import Listing, Question
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.values import (
    Changes,
    Cluster,
    ClusterOrder,
    CollectionInfo,
    Day,
    Document,
    Related,
    StoredDocument,
)

When = date | str | None


def collections() -> Question[dict[str, int]]:
    """How many documents each readable collection has."""
    return Question(
        "ListCollections",
        pb.ListCollectionsRequest(),
        lambda reply: {one.name: one.document_count for one in reply.collections if not one.error},
    )


def describe_collections() -> Question[list[CollectionInfo]]:
    """Every collection, also one that cannot be read."""
    return Question(
        "ListCollections",
        pb.ListCollectionsRequest(),
        lambda reply: [
            CollectionInfo(one.name, one.document_count, one.keeps_text, one.error or None)
            for one in reply.collections
        ],
    )


def list_clusters(
    collection: str,
    nil_only: bool = False,
    name: str = "",
    *,
    sort: ClusterOrder = "oldest",
    type: str | None = None,
    since: When = None,
    until: When = None,
    nominals: bool = False,
    limit: int | None = None,
) -> Listing[Cluster]:
    """A collection's clusters, without their members. `nominals` adds the lone nominals."""
    request = pb.ListClustersRequest(
        collection=collection,
        nil_only=nil_only,
        name=name,
        order=wire.ORDER.number(sort),
        type=wire.TYPE.number(type),
        include_nominals=nominals,
        **_period(since, until),
    )
    return Listing(
        "ListClusters", request, lambda page: map(wire.read_cluster, page.clusters), limit
    )


def get_cluster(
    collection: str,
    cluster_id: str,
    *,
    since: When = None,
    until: When = None,
    newest_first: bool = False,
    limit: int | None = None,
) -> Question[Cluster]:
    """A cluster with its members, in at most `limit` documents. An old NIL id still resolves."""
    request = pb.GetClusterRequest(
        collection=collection,
        cluster_id=cluster_id,
        newest_first=newest_first,
        **_period(since, until),
    )

    def read(*pages: pb.GetClusterResponse) -> Cluster:
        documents = (document for page in pages for document in page.documents)
        return wire.read_cluster(*(page.cluster for page in pages), documents=documents)

    return Question("GetCluster", request, read, limit)


def related(
    collection: str,
    cluster_id: str,
    *,
    type: str | None = None,
    since: When = None,
    until: When = None,
    limit: int = 20,
) -> Question[list[Related]]:
    """The clusters that share the most documents with this one."""
    request = pb.ListRelatedClustersRequest(
        collection=collection,
        cluster_id=cluster_id,
        limit=limit,
        type=wire.TYPE.number(type),
        **_period(since, until),
    )
    return Question(
        "ListRelatedClusters",
        request,
        lambda reply: [
            Related(wire.read_cluster(one.cluster), one.shared_document_count, reply.document_count)
            for one in reply.related
        ],
    )


def timeline(
    collection: str, cluster_id: str, *, since: When = None, until: When = None
) -> Question[list[Day]]:
    """A cluster's mentions and documents on each day that has any."""
    return Question(
        "GetTimeline",
        pb.GetTimelineRequest(
            collection=collection, cluster_id=cluster_id, **_period(since, until)
        ),
        lambda reply: [Day(d.date or None, d.mention_count, d.document_count) for d in reply.days],
    )


def list_documents(
    collection: str, *, corrected_only: bool = False, limit: int | None = None
) -> Listing[Document]:
    """A collection's documents in the order stored, without their text."""
    request = pb.ListDocumentsRequest(collection=collection, corrected_only=corrected_only)
    return Listing(
        "ListDocuments", request, lambda page: map(wire.read_document, page.documents), limit
    )


def get_document(collection: str, document_id: str) -> Question[StoredDocument]:
    """A stored document and its entities."""
    return Question(
        "GetDocument",
        pb.GetDocumentRequest(collection=collection, document_id=document_id),
        lambda reply: StoredDocument(
            wire.read_document(reply.document),
            [wire.read_cluster(one, documents=[reply.document]) for one in reply.clusters],
            wire.UNIT.name(reply.document.offset_unit) or "CODE_POINT",
        ),
    )


def delete_documents(collection: str, document_ids: Iterable[str]) -> Question[Changes]:
    """Delete all of them or, if one is not there, none."""
    ids = wire.listed(document_ids)
    request = pb.DeleteDocumentsRequest(collection=collection, document_ids=ids)
    return Question("DeleteDocuments", request, lambda reply: wire.read_changes(reply.changes))


def delete_collection(collection: str) -> Question[None]:
    request = pb.DeleteCollectionRequest(collection=collection)
    return Question("DeleteCollection", request, lambda _: None)


def _period(since: When, until: When) -> dict[str, Any]:
    return {"since": str(since or ""), "until": str(until or "")}
