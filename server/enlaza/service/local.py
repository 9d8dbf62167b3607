"""The service without a socket, so that in process gives exactly what a server gives."""

from collections.abc import Iterable, Iterator

from enlaza.pipeline import Pipeline
from enlaza.service.cluster_call import ClusterCall
from enlaza.service.handlers import Handlers
from enlaza.settings import Limits
from enlaza.steps import finish
from enlaza_client.client import StubClient
from enlaza_client.v1 import entity_service_pb2 as pb


def local_client(pipeline: Pipeline, limits: Limits) -> StubClient:
    return StubClient(_LocalStub(Handlers(pipeline, limits)))


class _LocalStub:
    def __init__(self, handlers: Handlers) -> None:
        self._handlers = handlers

    def Recognize(self, requests: Iterable[pb.RecognizeRequest]) -> Iterator[pb.RecognizeResponse]:
        return (finish(self._handlers.recognize(request)) for request in requests)

    def Link(self, requests: Iterable[pb.LinkRequest]) -> Iterator[pb.LinkResponse]:
        return (finish(self._handlers.link(request)) for request in requests)

    def Cluster(self, requests: Iterable[pb.ClusterRequest]) -> Iterator[pb.ClusterResponse]:
        call = ClusterCall(self._handlers)
        for request in requests:
            if request.HasField("finish"):
                yield from finish(call.finish())
                return
            yield call.accept(finish(call.prepare(request)))

    def GetInfo(self, request: pb.GetInfoRequest) -> pb.GetInfoResponse:
        return self._handlers.info()
