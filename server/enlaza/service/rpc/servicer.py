"""The RPCs."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from functools import partial
from typing import Any, TypeVar

from google.protobuf.message import Message

from enlaza.errors import UnfinishedError, WorkerLostError
from enlaza.service.metrics import Metrics
from enlaza.service.rpc.cluster_call import ClusterCall, Shared
from enlaza.service.rpc.collection_calls import RPCS, CollectionCalls
from enlaza.service.rpc.gate import Context, Gate
from enlaza.service.rpc.handlers import Prepared
from enlaza.service.rpc.relink_call import RelinkCall
from enlaza.service.rpc.replies import error_message
from enlaza.service.rpc.requests import echoed_id
from enlaza.service.rpc.streams import StoppingError, in_order, in_thread
from enlaza.service.workers.pool import Workers
from enlaza.service.workers.sizes import SHORT, room_taken
from enlaza.steps import chunks
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.wire import CODE

Reply = TypeVar("Reply", pb.RecognizeResponse, pb.LinkResponse)


class Servicer:
    def __init__(
        self, workers: Workers, shared: Shared, gate: Gate, metrics: Metrics, room: int
    ) -> None:
        self._workers, self._shared, self._gate = workers, shared, gate
        self._metrics, self._room = metrics, room
        self._calls: set[ClusterCall] = set()
        # A thread for each call, so that those that wait for a collection hold up no other.
        self._threads = ThreadPoolExecutor(shared.limits.concurrent_calls, "enlaza-cluster")
        collections = CollectionCalls(shared.collections)
        for rpc in RPCS:
            setattr(self, rpc, self._unary(rpc, getattr(collections, rpc)))

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    async def Recognize(
        self, requests: AsyncIterator[pb.RecognizeRequest], context: Context
    ) -> None:
        answer = partial(self._answer, "Recognize", pb.RecognizeResponse)
        await self._stream("Recognize", self._in_order(requests, answer), context)

    async def Link(self, requests: AsyncIterator[pb.LinkRequest], context: Context) -> None:
        answer = partial(self._answer, "Link", pb.LinkResponse)
        await self._stream("Link", self._in_order(requests, answer), context)

    async def Cluster(self, requests: AsyncIterator[pb.ClusterRequest], context: Context) -> None:
        await self._stream("Cluster", self._cluster(requests), context)

    async def Relink(self, request: pb.RelinkRequest, context: Context) -> pb.RelinkResponse:
        async with self._gate.admit("Relink", context):
            call, replies = RelinkCall(self._shared, request), list[pb.LinkResponse]()
            for some in chunks(
                await in_thread(self._threads, call.requests()), self._room // SHORT
            ):
                replies += await asyncio.gather(
                    *(self._answer("Link", pb.LinkResponse, one) for one in some)
                )
            return await in_thread(self._threads, call.finish(replies))

    async def GetInfo(self, request: pb.GetInfoRequest, context: Context) -> pb.GetInfoResponse:
        async with self._gate.admit("GetInfo", context):
            return pb.GetInfoResponse.FromString(await self._workers.run("info", request))

    def _unary(
        self, rpc: str, handler: Callable[[Any], Any]
    ) -> Callable[..., Coroutine[Any, Any, Any]]:
        async def call(request: Message, context: Context) -> Any:
            async with self._gate.admit(rpc, context):
                return await in_thread(self._threads, handler(request))

        return call

    async def _stream(
        self, rpc: str, responses: AsyncGenerator[Message, None], context: Context
    ) -> None:
        """Write a stream, freeing its work however it ends."""
        async with self._gate.admit(rpc, context), aclosing(responses):
            async for response in responses:
                await context.write(response)

    def _in_order(self, requests: AsyncIterator[Any], work: Any) -> AsyncGenerator[Any, None]:
        return in_order(
            requests, work, self._room, lambda one: room_taken(one.ByteSize()), self._gate.stopping
        )

    async def _answer(self, rpc: str, reply: type[Reply], request: pb.LinkRequest) -> Reply:
        start = time.monotonic()
        try:
            response = reply.FromString(await self._workers.run(rpc.lower(), request))
        except WorkerLostError as error:
            id_ = echoed_id(request.document, self._shared.limits)
            response = reply(document_id=id_, error=error_message(error))
        self._metrics.document_seconds.labels(rpc).observe(time.monotonic() - start)
        self._count(rpc, response.error)
        return response

    def _count(self, rpc: str, error: pb.DocumentError) -> None:
        self._metrics.documents.labels(rpc, CODE.name(error.code) or "OK").inc()

    async def _prepare(self, given: pb.ClusterInput) -> Prepared:
        try:
            prepared: Prepared = await self._workers.run("prepare", given)
        except WorkerLostError as error:
            id_ = echoed_id(given.document, self._shared.limits)
            return Prepared(id_, [], error_message(error).SerializeToString())
        return prepared

    async def _cluster(
        self, requests: AsyncIterator[pb.ClusterRequest]
    ) -> AsyncGenerator[pb.ClusterResponse, None]:
        call = ClusterCall(self._shared)
        self._calls.add(call)

        async def inputs() -> AsyncIterator[pb.ClusterInput]:
            is_first = True
            async for request in requests:
                if request.HasField("finish"):
                    return
                if request.HasField("start"):
                    call.start(request.start, is_first)
                else:
                    yield request.input
                is_first = False
            raise UnfinishedError("the stream ended without a finish message")

        try:
            async with aclosing(self._in_order(inputs(), self._prepare)) as documents:
                async for prepared in documents:
                    elsewhere = sum(other.batch.size for other in self._calls) - call.batch.size
                    response = call.accept(prepared, elsewhere)
                    self._count("Cluster", response.status.error)
                    yield response
            responses = await in_thread(self._threads, call.finish())
            for response in responses:
                yield response
        except StoppingError:
            raise StoppingError("nothing was stored, so send the whole call again") from None
        finally:
            self._calls.remove(call)
