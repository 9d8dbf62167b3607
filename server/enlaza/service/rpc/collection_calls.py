"""The RPCs that list, look up and delete what collections hold."""

from collections.abc import Callable

from enlaza.collections.collection import Collections
from enlaza.errors import InvalidArgumentError
from enlaza.kb.index import KnowledgeBase
from enlaza.service.rpc.replies import cluster_message
from enlaza.steps import Steps
from enlaza_client.v1 import entity_service_pb2 as pb

RPCS = ("ListCollections", "DeleteCollection", "DeleteDocuments", "ListClusters", "GetCluster")

_PAGE, _LARGEST_PAGE = 100, 1_000


class CollectionCalls:
    def __init__(self, collections: Collections, kb: Callable[[], KnowledgeBase]) -> None:
        self._collections, self._kb = collections, kb

    def ListCollections(self, _: pb.ListCollectionsRequest) -> Steps[pb.ListCollectionsResponse]:
        counts = yield from self._collections.document_counts()
        return pb.ListCollectionsResponse(
            collections=[pb.Collection(name=name, document_count=n) for name, n in counts.items()]
        )

    def DeleteCollection(
        self, request: pb.DeleteCollectionRequest
    ) -> Steps[pb.DeleteCollectionResponse]:
        yield from self._collections[request.collection].delete()
        return pb.DeleteCollectionResponse()

    def DeleteDocuments(
        self, request: pb.DeleteDocumentsRequest
    ) -> Steps[pb.DeleteDocumentsResponse]:
        yield from self._collections[request.collection].delete_documents(request.document_ids)
        return pb.DeleteDocumentsResponse()

    def ListClusters(self, request: pb.ListClustersRequest) -> Steps[pb.ListClustersResponse]:
        (after, size), collection = _page(request), self._collections[request.collection]
        page = yield from collection.clusters(
            self._kb(), after, size, request.nil_only, request.name
        )
        return pb.ListClustersResponse(
            clusters=[cluster_message(cluster, ()) for cluster in page.content],
            next_page_token=str(page.next_after or ""),
        )

    def GetCluster(self, request: pb.GetClusterRequest) -> Steps[pb.GetClusterResponse]:
        (after, size), collection = _page(request), self._collections[request.collection]
        page = yield from collection.cluster(self._kb(), request.cluster_id, after, size)
        return pb.GetClusterResponse(
            cluster=cluster_message(page.content, page.content.members),
            next_page_token=str(page.next_after or ""),
        )


def _page(request: pb.ListClustersRequest | pb.GetClusterRequest) -> tuple[int, int]:
    token = request.page_token or "0"
    if not (token.isdecimal() and len(token) < 18) or request.page_size < 0:
        raise InvalidArgumentError(
            "page_token must be a reply's next_page_token, and page_size cannot be negative"
        )
    return int(token), min(request.page_size or _PAGE, _LARGEST_PAGE)
