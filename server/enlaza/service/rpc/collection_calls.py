"""The RPCs that question, correct and delete what collections hold. None needs a model."""

from enlaza.collections import ranking, reading
from enlaza.collections.collection import Collections
from enlaza.collections.corrections import list_corrections
from enlaza.collections.values import Filter, Order
from enlaza.service.rpc.collection_messages import (
    changes_message,
    correction_message,
    document_message,
    read_correction,
    read_page,
    read_period,
    read_size,
    read_type,
    token,
)
from enlaza.service.rpc.replies import cluster_message
from enlaza.service.rpc.requests import read_enum
from enlaza.steps import Steps
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.wire import ORDER

_RELATED = 20


class CollectionCalls:
    def __init__(self, collections: Collections) -> None:
        self._collections = collections

    def ListCollections(self, _: pb.ListCollectionsRequest) -> Steps[pb.ListCollectionsResponse]:
        summaries = yield from self._collections.summaries()
        return pb.ListCollectionsResponse(
            collections=[
                pb.Collection(name=name, document_count=count, keeps_text=keeps_text, error=error)
                for name, count, keeps_text, error in summaries
            ]
        )

    def DeleteCollection(
        self, request: pb.DeleteCollectionRequest
    ) -> Steps[pb.DeleteCollectionResponse]:
        yield from self._collections[request.collection].delete()
        return pb.DeleteCollectionResponse()

    def DeleteDocuments(
        self, request: pb.DeleteDocumentsRequest
    ) -> Steps[pb.DeleteDocumentsResponse]:
        collection = self._collections[request.collection]
        changes = yield from collection.delete_documents(request.document_ids)
        return pb.DeleteDocumentsResponse(changes=changes_message(changes))

    def ListClusters(self, request: pb.ListClustersRequest) -> Steps[pb.ListClustersResponse]:
        wanted = Filter(
            request.name.strip(),
            read_type(request.type),
            read_period(request),
            request.nil_only,
            request.include_nominals,
        )
        order = Order[read_enum(ORDER, request.order) or "OLDEST"]
        page = yield from self._collections[request.collection].ask(
            ranking.list_clusters, wanted, order, *read_page(request)
        )
        return pb.ListClustersResponse(
            clusters=map(cluster_message, page.content), next_page_token=token(page)
        )

    def GetCluster(self, request: pb.GetClusterRequest) -> Steps[pb.GetClusterResponse]:
        page = yield from self._collections[request.collection].ask(
            reading.read_cluster,
            request.cluster_id,
            read_period(request),
            request.newest_first,
            *read_page(request),
        )
        cluster, records = page.content
        return pb.GetClusterResponse(
            cluster=cluster_message(cluster),
            documents=map(document_message, records),
            next_page_token=token(page),
        )

    def ListRelatedClusters(
        self, request: pb.ListRelatedClustersRequest
    ) -> Steps[pb.ListRelatedClustersResponse]:
        wanted = Filter(type=read_type(request.type), period=read_period(request))
        related, documents = yield from self._collections[request.collection].ask(
            ranking.related, request.cluster_id, wanted, read_size(request.limit, _RELATED)
        )
        return pb.ListRelatedClustersResponse(
            related=[
                pb.RelatedCluster(cluster=cluster_message(cluster), shared_document_count=shared)
                for cluster, shared in related
            ],
            document_count=documents,
        )

    def GetTimeline(self, request: pb.GetTimelineRequest) -> Steps[pb.GetTimelineResponse]:
        days = yield from self._collections[request.collection].ask(
            ranking.timeline, request.cluster_id, read_period(request)
        )
        return pb.GetTimelineResponse(
            days=[
                pb.Day(date=day.date, mention_count=day.mentions, document_count=day.documents)
                for day in days
            ]
        )

    def ListDocuments(self, request: pb.ListDocumentsRequest) -> Steps[pb.ListDocumentsResponse]:
        page = yield from self._collections[request.collection].ask(
            reading.list_documents, request.corrected_only, *read_page(request)
        )
        return pb.ListDocumentsResponse(
            documents=map(document_message, page.content.values()), next_page_token=token(page)
        )

    def GetDocument(self, request: pb.GetDocumentRequest) -> Steps[pb.GetDocumentResponse]:
        record, clusters = yield from self._collections[request.collection].ask(
            reading.read_document, request.document_id
        )
        return pb.GetDocumentResponse(
            document=document_message(record, record.text), clusters=map(cluster_message, clusters)
        )

    def Correct(self, request: pb.CorrectRequest) -> Steps[pb.CorrectResponse]:
        collection = self._collections[request.collection]
        made, cluster, changes = yield from collection.correct(read_correction(request.correction))
        return pb.CorrectResponse(
            correction=correction_message(made),
            cluster=cluster_message(cluster),
            changes=changes_message(changes),
        )

    def ListCorrections(
        self, request: pb.ListCorrectionsRequest
    ) -> Steps[pb.ListCorrectionsResponse]:
        collection = self._collections[request.collection]
        page = yield from collection.ask(list_corrections, *read_page(request))
        return pb.ListCorrectionsResponse(
            corrections=map(correction_message, page.content), next_page_token=token(page)
        )

    def UndoCorrection(self, request: pb.UndoCorrectionRequest) -> Steps[pb.UndoCorrectionResponse]:
        changes = yield from self._collections[request.collection].undo(request.correction_id)
        return pb.UndoCorrectionResponse(changes=changes_message(changes))


RPCS = tuple(name for name in vars(CollectionCalls) if not name.startswith("_"))
