"""The RPCs that list, look up and delete what collections hold."""

from collections.abc import Callable
from contextlib import suppress

from enlaza.cluster.naming import members_of, stored_cluster
from enlaza.collections.storage import Store
from enlaza.collections.tables import Collection
from enlaza.errors import InvalidArgumentError, NotFoundError
from enlaza.kb.index import KnowledgeBase
from enlaza.names.keys import name_key
from enlaza.service.rpc.replies import cluster_message
from enlaza.steps import Steps, chunks
from enlaza_client.v1 import entity_service_pb2 as pb

RPCS = ("ListCollections", "DeleteCollection", "DeleteDocuments", "ListClusters", "GetCluster")

_PAGE, _LARGEST_PAGE = 100, 1_000
_A_STEP = 50


class Collections:
    def __init__(self, store: Store, kb: Callable[[], KnowledgeBase]) -> None:
        self._store, self._kb = store, kb

    def ListCollections(self, _: pb.ListCollectionsRequest) -> Steps[pb.ListCollectionsResponse]:
        response = pb.ListCollectionsResponse()
        for name in self._store.names():
            with suppress(NotFoundError), self._store.transaction(name) as db:
                response.collections.add(name=name, document_count=Collection(db).document_count)
            yield
        return response

    def DeleteCollection(
        self, request: pb.DeleteCollectionRequest
    ) -> Steps[pb.DeleteCollectionResponse]:
        yield from self._store.delete(request.collection)
        return pb.DeleteCollectionResponse()

    def DeleteDocuments(
        self, request: pb.DeleteDocumentsRequest
    ) -> Steps[pb.DeleteDocumentsResponse]:
        with self._store.transaction(request.collection):
            pass  # No lock file is made for a collection that does not exist.
        lock = yield from self._store.turn(request.collection)
        try:
            with self._store.transaction(request.collection, write=True) as db:
                for chunk in chunks([*dict.fromkeys(request.document_ids)], _A_STEP):
                    for document_id in chunk:
                        if not Collection(db).delete_document(document_id):
                            raise NotFoundError(
                                f"{request.collection!r} has no document {document_id[:200]!r}, "
                                "so nothing was deleted"
                            )
                    yield
        finally:
            lock.release()
        return pb.DeleteDocumentsResponse()

    def ListClusters(self, request: pb.ListClustersRequest) -> Steps[pb.ListClustersResponse]:
        (after, size), kb = _page(request), self._kb()
        key = name_key(request.name) if request.name else None
        with self._store.transaction(request.collection) as db:
            collection = Collection(db)
            rows = collection.rows(after, size + 1, request.nil_only, key)
            token = str(rows[size - 1].number) if len(rows) > size else ""
            response = pb.ListClustersResponse(next_page_token=token)
            for chunk in chunks(rows[:size], _A_STEP):
                response.clusters.extend(
                    cluster_message(stored_cluster(collection, row, (), kb), ()) for row in chunk
                )
                yield
        return response

    def GetCluster(self, request: pb.GetClusterRequest) -> Steps[pb.GetClusterResponse]:
        after, size = _page(request)
        with self._store.transaction(request.collection) as db:
            collection = Collection(db)
            if not (row := collection.find(request.cluster_id)) or not row.size:
                raise NotFoundError(
                    f"{request.collection!r} has no cluster {request.cluster_id[:200]!r}"
                    + ", since its documents were deleted or replaced" * bool(row)
                )
            items = collection.items(row.number, after, size + 1)
            members = members_of([*items.values()][:size])
            found = stored_cluster(collection, row, members, self._kb())
        yield
        token = str([*items][size - 1]) if len(items) > size else ""
        return pb.GetClusterResponse(cluster=cluster_message(found, members), next_page_token=token)


def _page(request: pb.ListClustersRequest | pb.GetClusterRequest) -> tuple[int, int]:
    token = request.page_token or "0"
    if not (token.isascii() and token.isdigit() and len(token) < 18) or request.page_size < 0:
        raise InvalidArgumentError(
            "page_token must be a reply's next_page_token, and page_size cannot be negative"
        )
    return int(token), min(request.page_size or _PAGE, _LARGEST_PAGE)
