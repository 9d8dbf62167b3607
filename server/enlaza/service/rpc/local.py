"""The service without a socket, so that the library answers exactly as a server does."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NoReturn

from enlaza.collections.collection import Collections
from enlaza.errors import EnlazaError
from enlaza.kb.index import KnowledgeBase
from enlaza.pipeline import Pipeline
from enlaza.service.rpc.cluster_call import ClusterCall, Shared
from enlaza.service.rpc.collection_calls import RPCS, CollectionCalls
from enlaza.service.rpc.handlers import Handlers
from enlaza.service.rpc.relink_call import RelinkCall
from enlaza.service.workers.dispatch import Dispatcher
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
    def __init__(
        self,
        current: Callable[[], Pipeline],
        settings: Settings,
        is_input_ready: Callable[[], bool],
    ) -> None:
        def kb() -> KnowledgeBase:
            return current().linker.kb

        collections = Collections(settings.collections, kb)
        self._shared = Shared(kb, current().classifier, collections, settings.limits)
        self._handlers = Handlers(current, settings.limits)
        self._dispatcher = Dispatcher(self._handlers, settings, is_input_ready)
        super().__init__(collections)

    def close(self) -> None:
        self._dispatcher.close()

    def Recognize(self, requests: Iterable[pb.RecognizeRequest]) -> Iterator[pb.RecognizeResponse]:
        return map(pb.RecognizeResponse.FromString, self._dispatcher.answers("recognize", requests))

    def Link(self, requests: Iterable[pb.LinkRequest]) -> Iterator[pb.LinkResponse]:
        return map(pb.LinkResponse.FromString, self._dispatcher.answers("link", requests))

    def Cluster(self, requests: Iterable[pb.ClusterRequest]) -> Iterator[pb.ClusterResponse]:
        call, is_finished = ClusterCall(self._shared), False

        def inputs() -> Iterator[pb.ClusterInput]:
            nonlocal is_finished
            for number, request in enumerate(requests):
                if is_finished := request.HasField("finish"):
                    return
                if request.HasField("start"):
                    call.start(request.start, is_first=not number)
                else:
                    yield request.input

        yield from map(call.accept, self._dispatcher.answers("prepare", inputs()))
        if is_finished:
            yield from finish(call.finish())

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
