"""The service without a socket, so that the library answers exactly as a server does."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NoReturn

from enlaza.collections.collection import Collections
from enlaza.errors import EnlazaError
from enlaza.pipeline import Pipeline
from enlaza.service.rpc.cluster_call import ClusterCall, Shared
from enlaza.service.rpc.collection_calls import RPCS, CollectionCalls
from enlaza.service.rpc.handlers import Handlers
from enlaza.service.rpc.relink_call import RelinkCall
from enlaza.settings import Settings
from enlaza.steps import finish
from enlaza_client.v1 import entity_service_pb2 as pb


class CollectionsStub:
    """The collection RPCs alone, which need no model."""

    def __init__(self, collections: Collections) -> None:
        calls = CollectionCalls(collections)
        for rpc in RPCS:
            setattr(self, rpc, _finished(getattr(calls, rpc)))


class LocalStub(CollectionsStub):
    def __init__(self, pipeline: Pipeline, settings: Settings) -> None:
        collections = Collections(settings.collections, lambda: pipeline.linker.kb)
        self._shared = Shared(
            lambda: pipeline.linker.kb, pipeline.classifier, collections, settings.limits
        )
        self._handlers = Handlers(lambda: pipeline, settings.limits)
        super().__init__(collections)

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
        call = ClusterCall(self._shared)
        for number, request in enumerate(requests):
            if request.HasField("finish"):
                yield from finish(call.finish())
                return
            if request.HasField("start"):
                call.start(request.start, is_first=not number)
            else:
                yield call.accept(finish(self._handlers.prepare(request.input.SerializeToString())))

    def Relink(self, request: pb.RelinkRequest) -> pb.RelinkResponse:
        call = RelinkCall(self._shared, request)
        return finish(call.finish([*self.Link(finish(call.requests()))]))

    def GetInfo(self, request: pb.GetInfoRequest) -> pb.GetInfoResponse:
        return pb.GetInfoResponse.FromString(finish(self._handlers.info()))


class ClosedStub:
    def __getattr__(self, name: str) -> NoReturn:
        error = AttributeError if name.startswith("_") else EnlazaError
        raise error("this Enlaza is closed; call `enlaza.load` again")


def _finished(handler: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda request: finish(handler(request))
