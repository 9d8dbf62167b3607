"""The RPCs."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Any

import grpc
from google.protobuf.message import DecodeError, Message

from enlaza.service.cluster_call import ClusterCall
from enlaza.service.handlers import Handlers
from enlaza.service.replies import log_fault
from enlaza.service.workers import Workers
from enlaza_client.v1 import entity_service_pb2 as pb

Context = grpc.aio.ServicerContext[Any, Any]


class Servicer:
    def __init__(self, handlers: Handlers, workers: Workers) -> None:
        self._handlers = handlers
        self._workers = workers
        self._window = handlers.limits.documents_in_flight

    async def Recognize(
        self, requests: AsyncIterator[pb.RecognizeRequest], context: Context
    ) -> None:
        await _send(
            self._workers.in_order(requests, self._handlers.recognize, self._window), context
        )

    async def Link(self, requests: AsyncIterator[pb.LinkRequest], context: Context) -> None:
        await _send(self._workers.in_order(requests, self._handlers.link, self._window), context)

    async def Cluster(self, requests: AsyncIterator[pb.ClusterRequest], context: Context) -> None:
        await _send(self._cluster(requests), context)

    async def GetInfo(self, request: pb.GetInfoRequest, context: Context) -> pb.GetInfoResponse:
        return self._handlers.info()

    async def _cluster(
        self, requests: AsyncIterator[pb.ClusterRequest]
    ) -> AsyncGenerator[pb.ClusterResponse, None]:
        call, workers = ClusterCall(self._handlers), self._workers
        documents = workers.in_order(_until_finish(requests), call.prepare, self._window)
        async with aclosing(documents):
            async for prepared in documents:
                yield await workers.call(call.accept, prepared)
        responses = await workers.run(call.finish())
        while response := await workers.call(next, responses, None):
            yield response


class _UnfinishedError(Exception):
    pass


async def _until_finish(
    requests: AsyncIterator[pb.ClusterRequest],
) -> AsyncIterator[pb.ClusterRequest]:
    async for request in requests:
        if request.HasField("finish"):
            return
        yield request
    raise _UnfinishedError


async def _send(responses: AsyncGenerator[Message, None], context: Context) -> None:
    """Write a stream, freeing its work however it ends. No fault's text reaches the client."""
    try:
        async with aclosing(responses):
            async for response in responses:
                await context.write(response)
    except _UnfinishedError:
        await context.abort(grpc.StatusCode.ABORTED, "the stream ended without a finish message")
    except DecodeError:
        await context.abort(grpc.StatusCode.INVALID_ARGUMENT, "a request is not valid protobuf")
    except Exception as error:
        if not context.done():
            log_fault(error)
            await context.abort(grpc.StatusCode.INTERNAL, "the server failed; see its log")
