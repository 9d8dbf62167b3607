"""Running documents in this process, and in workers too once the input is worth their start."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from itertools import takewhile
from threading import Lock
from typing import Any, NamedTuple

from enlaza.errors import NoWorkerError, WorkerLostError
from enlaza.service.rpc.handlers import Handlers
from enlaza.service.workers.blocking import BlockingPool
from enlaza.service.workers.sizes import GROUP, room_for, room_taken, size_of
from enlaza.settings import Settings
from enlaza.steps import finish, together
from enlaza_client.v1 import entity_service_pb2 as pb

Request = pb.RecognizeRequest | pb.LinkRequest | pb.ClusterInput

_WORTH_A_WORKER = 50_000
"""Bytes that take about as long to link as a worker takes to start."""
_SLOW_INPUT_SECONDS = 0.25


class _Sent(NamedTuple):
    request: Request
    room: int
    answer: Future[Any]
    is_with_a_worker: bool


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
        ahead, waited, asked = 0, 0.0, time.monotonic()
        try:
            for number, request in enumerate(requests):
                # Nothing runs here while we read, so the waits of a group add up.
                is_gathering = sent and not sent[-1].is_with_a_worker
                waited = (waited if is_gathering else 0) + time.monotonic() - asked
                is_slow = waited > _SLOW_INPUT_SECONDS
                size = request.document.ByteSize()
                # A lone document is quickest here, so the first of each call stays.
                pool = self._pool_for(size_of(size)) if number else None
                answer = pool.submit(method, request) if pool else Future[Any]()
                sent.append(_Sent(request, room_taken(size), answer, bool(pool)))
                ahead += sent[-1].room
                # No answer is held back while the input keeps us waiting.
                room = self._room(pool) if number and not is_slow and self._is_input_ready() else 0
                while sent and (sent[0].answer.done() or ahead >= room):
                    ahead -= sent[0].room
                    yield self._take(method, sent)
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

    def _room(self, pool: BlockingPool | None) -> int:
        if pool:
            return room_for(pool.size, self._settings.limits)
        return GROUP if self._batched_bytes >= _WORTH_A_WORKER else 0

    def _take(self, method: str, sent: deque[_Sent]) -> Any:
        """The oldest answer. What the workers could not do is done here."""
        run, oldest = getattr(self._handlers, method), sent[0]
        try:
            if not oldest.is_with_a_worker and not oldest.answer.done():
                ours = takewhile(lambda one: not one.is_with_a_worker, sent)
                group = {one.answer: run(one.request.SerializeToString()) for one in ours}
                finish(together(group, Future.set_result))
            with suppress(NoWorkerError, WorkerLostError):
                return oldest.answer.result()
            return finish(run(oldest.request.SerializeToString()))
        finally:
            sent.popleft().answer.cancel()
