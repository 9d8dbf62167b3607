"""The bookkeeping of one streaming call, which the sync and the async client share.

A document that cannot be sent gets its error here, in its place among the server's replies.
"""

from collections import Counter, deque
from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Generic, TypeGuard, TypeVar

import grpc
from google.protobuf.message import Message
from msgspec.structs import replace

from enlaza_client import wire
from enlaza_client.inputs import Given, checked, id_of_text, several
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.values import (
    Cluster,
    Clustering,
    Document,
    Error,
    Options,
    Result,
    invalid,
)

Item = TypeVar("Item")
Request = TypeVar("Request", bound=Message)

ClusterInput = Document | str | tuple[Document | str, Result]


class Call(Generic[Item, Request]):
    def __init__(
        self,
        prepare: Callable[[Item], Request | Result],
        opening: Sequence[Request] = (),
        closing: Sequence[Request] = (),
    ) -> None:
        self._prepare = prepare
        self._opening, self._closing = opening, closing
        self._waiting: deque[Result | str] = deque()
        """In input order: a failure of our own, or the text of a reply that the server owes."""
        self._input_error: Exception | None = None

    # gRPC would report an exception of the caller's iterable as a bare cancellation. These two end
    # the upload instead, so that `end` can raise it after the replies that are still owed.

    def requests(self, items: Iterable[Item] | Item) -> Iterator[Request]:
        try:
            yield from self._opening
            for item in several(items):
                yield from self._send(item)
            yield from self._closing
        except Exception as error:
            self._input_error = error

    async def async_requests(
        self, items: Iterable[Item] | AsyncIterable[Item] | Item
    ) -> AsyncIterator[Request]:
        try:
            for request in self._opening:
                yield request
            async for item in (
                items if isinstance(items, AsyncIterable) else _as_async(several(items))
            ):
                for request in self._send(item):
                    yield request
            for request in self._closing:
                yield request
        except Exception as error:
            self._input_error = error

    def answered(self, result: Result) -> Iterator[Result]:
        """Yield the failures that come before this reply, and then the reply."""
        while isinstance(waiting := self._waiting.popleft(), Result):
            yield waiting
        yield result if result.error else replace(result, text=waiting)

    def end(self) -> Iterator[Result]:
        """Yield the failures that come after the last reply."""
        yield from (waiting for waiting in self._waiting if isinstance(waiting, Result))
        self.raise_input_error()

    def raise_input_error(self) -> None:
        if self._input_error:
            raise self._input_error

    def _send(self, item: Item) -> list[Request]:
        prepared = self._prepare(item)
        text = item if isinstance(item, str) else getattr(item, "text", None) or ""
        self._waiting.append(prepared if isinstance(prepared, Result) else text)
        return [] if isinstance(prepared, Result) else [prepared]


def recognize_call() -> Call[Given, pb.RecognizeRequest]:
    return Call(lambda item: _request(item, wire.recognize_request))


def link_call(options: Options) -> Call[Given, pb.LinkRequest]:
    wire.check_options(options)
    return Call(lambda item: _request(item, lambda document: wire.link_request(options, document)))


class ClusterCall(Call[ClusterInput, pb.ClusterRequest]):
    def __init__(self, options: Options, start: pb.ClusterRequest.Start) -> None:
        wire.check_options(options)

        def prepare(item: ClusterInput) -> pb.ClusterRequest | Result:
            document, linked = item if _is_linked(item) else (item, None)
            if linked and linked.error:
                return linked
            if isinstance(document, str):
                document = self._with_own_id(document)
            return _request(document, lambda one: wire.cluster_request(options, one, linked))

        finish = pb.ClusterRequest(finish=pb.ClusterRequest.Finish())
        super().__init__(prepare, [pb.ClusterRequest(start=start)], [finish])
        self._repeats: Counter[str] = Counter()
        self._changes = pb.ClusterChunk()
        self._errors: list[Error | None] = []
        self._clusters: dict[str, Cluster] = {}

    def receive(self, response: pb.ClusterResponse) -> None:
        if response.HasField("status"):
            status = response.status
            error = wire.read_error(status.error) if status.HasField("error") else None
            self._errors += (
                r.error for r in self.answered(Result(status.document_id, error=error))
            )
        self._changes.id_changes.extend(response.chunk.id_changes)
        self._changes.moves.extend(response.chunk.moves)
        self._changes.replaced_document_ids.extend(response.chunk.replaced_document_ids)
        for part in map(wire.read_cluster, response.chunk.clusters):
            if (whole := self._clusters.setdefault(part.id, part)) is not part:
                whole.members.extend(part.members)

    def clustering(self) -> Clustering:
        errors = [*self._errors, *(result.error for result in self.end())]
        changes, replaced = wire.read_changes(self._changes), self._changes.replaced_document_ids
        clusters = list(self._clusters.values())
        return Clustering(clusters, errors, changes.id_changes, changes.moves, tuple(replaced))

    def _with_own_id(self, text: str) -> Document:
        """A text that is repeated is another document, so its id gets a number."""
        self._repeats[id_ := id_of_text(text)] += 1
        return Document(id_ if self._repeats[id_] == 1 else f"{id_}-{self._repeats[id_]}", text)


def _is_linked(item: object) -> TypeGuard[tuple[Document | str, Result]]:
    return isinstance(item, tuple) and len(item) == 2 and isinstance(item[1], Result)


@contextmanager
def opened(responses: Any, call: Call[Any, Any]) -> Iterator[Any]:
    """Cancel the RPC when the caller stops reading, and blame bad input before the server."""
    try:
        yield responses
    except grpc.RpcError:
        call.raise_input_error()
        raise
    finally:
        if hasattr(responses, "cancel"):
            responses.cancel()


def _request(given: object, build: Callable[[Document], Request]) -> Request | Result:
    if isinstance(item := checked(given), Result):
        return item
    try:
        request = build(item)
    except UnicodeError:
        return invalid(item.id, "the document holds a lone surrogate, which is not valid Unicode")
    except (ValueError, TypeError, AttributeError) as error:  # Its mentions are malformed.
        return invalid(item.id, str(error))
    if (size := request.ByteSize()) > wire.MAX_REQUEST_BYTES:  # It would end the whole stream.
        message = f"the document takes {size:,} bytes, far over the server's limit; split it"
        return Result(item.id, error=Error("TOO_LARGE", message))
    return request


async def _as_async(items: Iterable[Item]) -> AsyncIterator[Item]:
    for item in items:
        yield item
