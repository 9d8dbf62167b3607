"""What every call goes through: authentication, overload, and a status for each way to fail."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from typing import Any, NamedTuple, Protocol

import grpc
from google.protobuf.message import DecodeError

from enlaza import errors
from enlaza.service.activity import Activity, current_activity
from enlaza.service.logs import log_fault
from enlaza.service.metrics import Metrics
from enlaza.service.rpc.streams import StoppingError
from enlaza.service.security import Security
from enlaza.settings import Limits

log = logging.getLogger(__name__)

Status = tuple[grpc.StatusCode, str]

_CODES: dict[type[Exception], grpc.StatusCode] = {
    errors.InvalidArgumentError: grpc.StatusCode.INVALID_ARGUMENT,
    errors.NotFoundError: grpc.StatusCode.NOT_FOUND,
    errors.CollectionError: grpc.StatusCode.FAILED_PRECONDITION,
    errors.UnfinishedError: grpc.StatusCode.ABORTED,
    errors.OverloadedError: grpc.StatusCode.RESOURCE_EXHAUSTED,
    errors.WorkerLostError: grpc.StatusCode.UNAVAILABLE,
    errors.NoWorkerError: grpc.StatusCode.UNAVAILABLE,
}
_STOPPING = (
    grpc.StatusCode.UNAVAILABLE,
    "the server is stopping; send what it has not answered again",
)
_GAVE_WAY = grpc.StatusCode.UNAVAILABLE, "the server is full, and this call was idle; call again"
_IDLE_SECONDS = 1
"""How long a call must have waited for its client before a new one can take its place."""


class Context(Protocol):
    """A call, over gRPC or HTTP."""

    def invocation_metadata(self) -> Iterable[tuple[str, str | bytes]] | None: ...
    def done(self) -> bool: ...
    async def write(self, message: Any) -> None: ...
    async def abort(self, code: grpc.StatusCode, details: str) -> None: ...


class _Call(NamedTuple):
    activity: Activity
    deadline: asyncio.Timeout
    """It has none until it has to give way."""


class Gate:
    def __init__(
        self, security: Security, limits: Limits, metrics: Metrics, backlog: Callable[[], int]
    ) -> None:
        self._security, self._limits, self._metrics, self._backlog = (
            security,
            limits,
            metrics,
            backlog,
        )
        self._open: dict[Context, _Call] = {}
        self.stopping = asyncio.Event()
        metrics.open_calls.set_function(lambda: len(self._open))
        metrics.backlog.set_function(backlog)

    @asynccontextmanager
    async def admit(self, rpc: str, context: Context) -> AsyncIterator[None]:
        """No fault's text reaches the client, since it may quote another's document."""
        if context in self._open:  # HTTP admits a call before it reads the body.
            yield
            return
        start, failure, outcome = time.monotonic(), None, "CANCELLED"
        deadline = asyncio.timeout(None)
        try:
            if not (failure := await self._refusal(context)):
                async with deadline:
                    self._open[context] = call = _Call(Activity(), deadline)
                    current_activity.set(call.activity)
                    yield
                outcome = "OK"
        except grpc.aio.InternalError:
            pass  # This is how a write fails once the caller has left.
        except Exception as error:
            if not context.done():
                failure = _GAVE_WAY if deadline.expired() else _status_of(error)
        finally:
            self._open.pop(context, None)
            outcome = failure[0].name if failure else outcome
            self._metrics.calls.labels(rpc, outcome).inc()
            facts = {"rpc": rpc, "status": outcome, "seconds": round(time.monotonic() - start, 3)}
            log.info("%(rpc)s ended with %(status)s after %(seconds)s s.", facts, extra=facts)
        if failure:
            await context.abort(*failure)

    async def drain(self, seconds: float) -> None:
        """Take nothing more, and wait for what was taken."""
        self.stopping.set()
        deadline = time.monotonic() + seconds
        while self._open and time.monotonic() < deadline:
            await asyncio.sleep(0.05)

    async def _refusal(self, context: Context) -> Status | None:
        if not self._security.admits(context.invocation_metadata() or ()):
            return grpc.StatusCode.UNAUTHENTICATED, "send a valid `authorization: Bearer TOKEN`"
        has_room = self._backlog() < self._limits.backlog_bytes and await self._made_room()
        if self.stopping.is_set():
            return _STOPPING
        if not has_room:
            return grpc.StatusCode.RESOURCE_EXHAUSTED, "the server is overloaded; try again later"
        return None

    async def _made_room(self) -> bool:
        """If every place is taken, the call that has been idle the longest gives way."""
        for may_wait in (True, False):
            calls = [call for call in self._open.values() if call.deadline.when() is None]
            if len(calls) < self._limits.concurrent_calls:
                return True
            idlest = max(calls, key=lambda call: call.activity.idle_seconds)
            if (seconds := idlest.activity.idle_seconds) >= _IDLE_SECONDS:
                idlest.deadline.reschedule(0)
                return True
            if not seconds or not may_wait:
                break
            await asyncio.sleep(_IDLE_SECONDS)
        return False


def _status_of(error: Exception) -> Status:
    if isinstance(error, StoppingError):
        return (_STOPPING[0], f"the server is stopping; {error}") if error.args else _STOPPING
    if isinstance(error, DecodeError):
        return grpc.StatusCode.INVALID_ARGUMENT, "a request is not valid protobuf"
    if code := _CODES.get(type(error)):
        return code, str(error)
    log_fault(error)
    return grpc.StatusCode.INTERNAL, "the server failed; see its log"
