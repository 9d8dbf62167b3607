"""`POST /v1/NAME` for every RPC in the proto, answered by the servicer that answers gRPC."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterable
from http import HTTPStatus
from typing import NoReturn

from aiohttp import web
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from grpc import StatusCode

from enlaza.errors import InvalidArgumentError
from enlaza.service.activity import working
from enlaza.service.rpc.gate import Gate
from enlaza.service.rpc.servicer import Servicer
from enlaza.service.web.failures import failure
from enlaza.service.web.messages import read_requests, write_replies
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.wire import MAX_REQUEST_BYTES

_METHODS = {
    method.name.lower(): method
    for method in pb.DESCRIPTOR.services_by_name["EntityService"].methods
}


def path_of(method: MethodDescriptor) -> str:
    """ListClusters is at /v1/list-clusters."""
    return "/v1/" + re.sub(r"\B(?=[A-Z])", "-", method.name).lower()


class _AbortedError(Exception):
    """The gate has ended the call, with a code and a message."""


class _Call:
    """One HTTP request, as the gate and the servicer see a gRPC call."""

    def __init__(self, request: web.Request) -> None:
        self._request = request
        self.replies: list[Message] = []
        self.status: HTTPStatus | None = None
        """Set where HTTP has a more exact status for a failure than gRPC's code gives."""

    def invocation_metadata(self) -> Iterable[tuple[str, str]]:
        token = self._request.headers.get("Authorization", "")
        return [("authorization", token)] if token.isascii() else []

    def done(self) -> bool:
        """Never, since a caller that leaves cancels its handler."""
        return False

    async def write(self, message: Message) -> None:
        self.replies.append(message)

    async def abort(self, code: StatusCode, details: str) -> NoReturn:
        raise _AbortedError(code, details)

    async def body(self) -> bytes:
        try:
            if (self._request.content_length or 0) <= MAX_REQUEST_BYTES:
                return await self._request.clone(client_max_size=MAX_REQUEST_BYTES).read()
        except web.HTTPRequestEntityTooLarge:
            pass
        except (web.RequestPayloadError, ConnectionError):
            raise InvalidArgumentError("the body is cut short or wrongly compressed") from None
        self.status = HTTPStatus.REQUEST_ENTITY_TOO_LARGE
        raise InvalidArgumentError(
            f"the body has more than {MAX_REQUEST_BYTES:,} bytes; send it in several calls"
        )


class Api:
    def __init__(self, servicer: Servicer, gate: Gate) -> None:
        self._servicer, self._gate = servicer, gate

    async def handle(self, request: web.Request) -> web.Response:
        method = _METHODS.get(re.sub("[-_]", "", request.match_info["rpc"]).lower())
        if not method:
            paths = ", ".join(map(path_of, _METHODS.values()))
            return failure(StatusCode.NOT_FOUND, f"there is no such call; there are {paths}")
        if request.method != "POST":
            advice = f"POST a {method.input_type.name} as JSON"
            return failure(StatusCode.UNIMPLEMENTED, advice, HTTPStatus.METHOD_NOT_ALLOWED)
        call = _Call(request)
        try:
            async with self._gate.admit(method.name, call):  # A refused call's body is never held.
                answer = await self._answer(method, call)
        except _AbortedError as aborted:
            code, message = aborted.args
            return failure(code, message, call.status)
        return web.Response(body=answer, content_type="application/json", charset="utf-8")

    async def _answer(self, method: MethodDescriptor, call: _Call) -> bytes:
        """JSON is converted in a thread, so that a large body holds up no other call."""
        body = await call.body()
        with working():  # From here on, nothing waits for the caller.
            requests, as_array = await asyncio.to_thread(read_requests, method, body)
            given = _streamed(requests) if method.client_streaming else requests[0]
            reply = await getattr(self._servicer, method.name)(given, call)
            replies = call.replies if method.server_streaming else [reply]
            return await asyncio.to_thread(write_replies, replies, as_array)


async def _streamed(requests: Iterable[Message]) -> AsyncIterator[Message]:
    for request in requests:
        yield request
