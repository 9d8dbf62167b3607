"""The sync and the async client."""

from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Self

import grpc

from enlaza_client import wire
from enlaza_client.calls import Call, ClusterCall, ClusterInput, Input, link_call, recognize_call
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.v1.entity_service_pb2_grpc import EntityServiceStub
from enlaza_client.values import Clustering, Options, Result

DEFAULT_ADDRESS = "localhost:50051"

_CHANNEL_OPTIONS = [("grpc.max_receive_message_length", wire.MAX_RESPONSE_BYTES)]
_DEFAULTS = Options()


class StubClient:
    """The client's methods over anything that has the generated stub's."""

    def __init__(self, stub: Any) -> None:
        self._stub = stub

    def recognize(self, documents: Iterable[Input]) -> Iterator[Result]:
        """Yield each document's mentions, in order, as they arrive."""
        return self._stream(self._stub.Recognize, recognize_call(), documents)

    def link(self, documents: Iterable[Input], options: Options = _DEFAULTS) -> Iterator[Result]:
        """Yield each document's linked mentions, in order, as they arrive."""
        return self._stream(self._stub.Link, link_call(options), documents)

    def cluster(
        self, documents: Iterable[ClusterInput], options: Options = _DEFAULTS
    ) -> Clustering:
        """Cluster documents. Pair one with its result from `link` to avoid linking it again."""
        call = ClusterCall(options)
        with _opened(self._stub.Cluster(call.requests(documents)), call) as responses:
            for response in responses:
                call.receive(response)
        return call.clustering()

    def info(self) -> pb.GetInfoResponse:
        response: pb.GetInfoResponse = self._stub.GetInfo(pb.GetInfoRequest())
        return response

    @staticmethod
    def _stream(rpc: Any, call: Call[Input, Any], documents: Iterable[Input]) -> Iterator[Result]:
        with _opened(rpc(call.requests(documents)), call) as responses:
            for response in responses:
                yield from call.answered(wire.read_result(response))
        yield from call.end()


class Client(StubClient):
    def __init__(self, address: str = DEFAULT_ADDRESS) -> None:
        self._channel = grpc.insecure_channel(address, _CHANNEL_OPTIONS)
        super().__init__(EntityServiceStub(self._channel))

    def close(self) -> None:
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncClient:
    """`Client` for asyncio. Documents can come from a plain or an async iterable."""

    def __init__(self, address: str = DEFAULT_ADDRESS) -> None:
        self._channel = grpc.aio.insecure_channel(address, _CHANNEL_OPTIONS)
        self._stub = EntityServiceStub(self._channel)

    def recognize(self, documents: Iterable[Input] | AsyncIterable[Input]) -> AsyncIterator[Result]:
        return self._stream(self._stub.Recognize, recognize_call(), documents)

    def link(
        self, documents: Iterable[Input] | AsyncIterable[Input], options: Options = _DEFAULTS
    ) -> AsyncIterator[Result]:
        return self._stream(self._stub.Link, link_call(options), documents)

    async def cluster(
        self,
        documents: Iterable[ClusterInput] | AsyncIterable[ClusterInput],
        options: Options = _DEFAULTS,
    ) -> Clustering:
        call = ClusterCall(options)
        with _opened(self._stub.Cluster(call.async_requests(documents)), call) as responses:
            async for response in responses:
                call.receive(response)
        return call.clustering()

    async def info(self) -> pb.GetInfoResponse:
        return await self._stub.GetInfo(pb.GetInfoRequest())

    async def close(self) -> None:
        await self._channel.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @staticmethod
    async def _stream(
        rpc: Any, call: Call[Input, Any], documents: Iterable[Input] | AsyncIterable[Input]
    ) -> AsyncIterator[Result]:
        with _opened(rpc(call.async_requests(documents)), call) as responses:
            async for response in responses:
                for result in call.answered(wire.read_result(response)):
                    yield result
        for result in call.end():
            yield result


@contextmanager
def _opened(responses: Any, call: Call[Any, Any]) -> Iterator[Any]:
    """Cancel the RPC when the caller stops reading, and blame bad input before the server."""
    try:
        yield responses
    except grpc.RpcError:
        call.raise_input_error()
        raise
    finally:
        if hasattr(responses, "cancel"):
            responses.cancel()
