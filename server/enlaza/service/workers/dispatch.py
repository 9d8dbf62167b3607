"""Running documents in this process, and in workers too once the input is worth their start."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from threading import Lock
from typing import Any, NamedTuple

from enlaza.errors import NoWorkerError, WorkerLostError
from enlaza.service.rpc.handlers import Handlers
from enlaza.service.workers.blocking import BlockingPool
from enlaza.settings import Settings
from enlaza.steps import finish
from enlaza_client.v1 import entity_service_pb2 as pb

Request = pb.RecognizeRequest | pb.LinkRequest | pb.ClusterInput

_OVERHEAD = 100
"""What a document costs however short it is, as bytes of text."""
_WORTH_A_WORKER = 50_000
"""Bytes that take about as long to link as a worker takes to start."""
_AHEAD = 16_000
"""Bytes that are read ahead for each worker, so that none waits while the caller is busy."""
_SLOW_INPUT_SECONDS = 0.25


class _Sent(NamedTuple):
    request: Request
    size: int
    answer: Future[Any]


class Dispatcher:
    def __init__(
        self, handlers: Handlers, settings: Settings, is_input_ready: Callable[[], bool]
    ) -> None:
        """`is_input_ready` says whether the next document can be read without waiting."""
        self._handlers, self._settings, self._is_input_ready = handlers, settings, is_input_ready
        self._pool: BlockingPool | None = None
        self._batched_bytes = 0
        self._may_start = settings.workers > 1
        self._lock = Lock()

    def answers(self, method: str, requests: Iterable[Request]) -> Iterator[Any]:
        """What a method of `Handlers` returns for each request, in order.

        Requests are read on the caller's thread, since a database's cursor allows no other.
        """
        sent: deque[_Sent] = deque()
        ahead, asked = 0, time.monotonic()
        try:
            for number, request in enumerate(requests):
                is_slow = time.monotonic() - asked > _SLOW_INPUT_SECONDS
                size = request.document.ByteSize() + _OVERHEAD
                # A lone document is quickest here, so the first of each call stays.
                if pool := self._pool_for(size) if number else None:
                    sent.append(_Sent(request, size, pool.submit(method, request)))
                    ahead += size
                # No answer is held back while the input keeps us waiting.
                room = pool.size if pool and not is_slow and self._is_input_ready() else 0
                while sent and (sent[0].answer.done() or self._is_full(len(sent), ahead, room)):
                    ahead -= sent[0].size
                    yield self._take(method, sent)
                if not pool:
                    yield self._run_here(method, request)
                asked = time.monotonic()
            while sent:
                yield self._take(method, sent)
        finally:
            for one in sent if self._pool and self._pool.is_usable else ():
                one.answer.cancel()

    def close(self) -> None:
        with self._lock:
            self._may_start = False
        if self._pool:
            self._pool.close()

    def _pool_for(self, size: int) -> BlockingPool | None:
        """Workers start as the input grows. Until one is ready, short documents run here."""
        with self._lock:
            self._batched_bytes += size
            if not self._may_start or self._batched_bytes < _WORTH_A_WORKER:
                return None
            self._pool = pool = self._pool or BlockingPool(self._settings)
            if not pool.is_usable:
                self._may_start = False
                pool.close()
                return None
            pool.grow_to(min(1 + self._batched_bytes // _WORTH_A_WORKER, self._settings.workers))
        return pool if pool.is_ready or size >= _WORTH_A_WORKER else None

    def _is_full(self, documents: int, size: int, workers: int) -> bool:
        least = self._settings.limits.documents_in_flight
        return documents >= least * workers and size >= _AHEAD * workers

    def _take(self, method: str, sent: deque[_Sent]) -> Any:
        """The oldest answer. What the workers could not do is done here."""
        try:
            with suppress(NoWorkerError, WorkerLostError):
                return sent[0].answer.result()
            return self._run_here(method, sent[0].request)
        finally:
            sent.popleft().answer.cancel()

    def _run_here(self, method: str, request: Request) -> Any:
        return finish(getattr(self._handlers, method)(request.SerializeToString()))
