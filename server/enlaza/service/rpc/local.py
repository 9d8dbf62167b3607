"""The service without a socket, so that in process gives exactly what a server gives."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from enlaza.pipeline import Pipeline
from enlaza.service.rpc.cluster_call import ClusterCall, Clustering
from enlaza.service.rpc.collection_calls import RPCS, Collections
from enlaza.service.rpc.handlers import Handlers
from enlaza.settings import Settings
from enlaza.steps import finish
from enlaza_client.client import StubClient
from enlaza_client.v1 import entity_service_pb2 as pb


def local_client(pipeline: Pipeline, settings: Settings) -> StubClient:
    clustering = Clustering.of(settings, lambda: pipeline.linker.kb)
    return StubClient(_LocalStub(Handlers(lambda: pipeline, settings.limits), clustering))


def collections_client(collections: Collections) -> StubClient:
    """A client of the collection RPCs alone, which need no model."""
    return StubClient(_CollectionsStub(collections))


class _CollectionsStub:
    def __init__(self, collections: Collections) -> None:
        for rpc in RPCS:
            setattr(self, rpc, _finished(getattr(collections, rpc)))


class _LocalStub(_CollectionsStub):
    def __init__(self, handlers: Handlers, clustering: Clustering) -> None:
        super().__init__(Collections(clustering.store, clustering.kb))
        self._handlers, self._clustering = handlers, clustering

    def Recognize(self, requests: Iterable[pb.RecognizeRequest]) -> Iterator[pb.RecognizeResponse]:
        for request in requests:
            reply = finish(self._handlers.recognize(request.SerializeToString()))
            yield pb.RecognizeResponse.FromString(reply)

    def Link(self, requests: Iterable[pb.LinkRequest]) -> Iterator[pb.LinkResponse]:
        for request in requests:
            yield pb.LinkResponse.FromString(
                finish(self._handlers.link(request.SerializeToString()))
            )

    def Cluster(self, requests: Iterable[pb.ClusterRequest]) -> Iterator[pb.ClusterResponse]:
        call = ClusterCall(self._clustering)
        for number, request in enumerate(requests):
            if request.HasField("finish"):
                yield from finish(call.finish())
                return
            if request.HasField("start"):
                call.start(request.start, is_first=not number)
            else:
                yield call.accept(finish(self._handlers.prepare(request.input.SerializeToString())))

    def GetInfo(self, request: pb.GetInfoRequest) -> pb.GetInfoResponse:
        return pb.GetInfoResponse.FromString(finish(self._handlers.info()))


def _finished(handler: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda request: finish(handler(request))
