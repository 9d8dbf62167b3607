"""The pool of worker processes: handing out jobs, and replacing workers that die or hang."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

from google.protobuf.message import Message

from enlaza.errors import NoWorkerError, ServerError, WorkerLostError
from enlaza.service.activity import working
from enlaza.service.metrics import Metrics
from enlaza.service.workers.process import PING
from enlaza.service.workers.worker import Worker
from enlaza.settings import Settings

log = logging.getLogger(__name__)

_RESTART_PAUSES = (1, 2, 4, 8, 15)
_SLOW_START_SECONDS = 60
"""After this long, calls no longer wait for a worker that is starting."""
_SECOND_PATIENCE = 8
"""Timeouts that a job's second attempt gets, in case one of its steps is merely slow."""


class Workers:
    def __init__(self, settings: Settings, metrics: Metrics, log_format: str) -> None:
        self._settings, self._metrics, self._log_format = settings, metrics, log_format
        self._changed = asyncio.Event()
        self._keepers: list[asyncio.Task[None]] = []
        self._numbers = count()
        self._cannot_start = False
        self._second_attempt = asyncio.Lock()
        self.ready: list[Worker] = []
        self.backlog = 0
        """The bytes of the requests that are not answered yet."""
        metrics.workers.set_function(lambda: len(self.ready))

    @property
    def is_down(self) -> bool:
        """Whether there is no worker, and none to wait for."""
        return self._cannot_start and not self.ready

    async def start(self) -> None:
        """All start at once. The first logs what it prepares, while the others wait for that."""

        async def start_one(verbose: bool) -> None:
            self.ready.append(await Worker.started(self._settings, self._log_format, verbose))

        starts = (start_one(verbose=not at) for at in range(self._settings.workers))
        for failure in await asyncio.gather(*starts, return_exceptions=True):
            if failure:
                raise failure
        self._keepers = [asyncio.create_task(self._keep(worker)) for worker in self.ready]

    def add(self) -> None:
        """Start one more worker, without waiting for it."""
        self._keepers.append(asyncio.create_task(self._keep(None)))

    async def close(self) -> None:
        for keeper in self._keepers:
            keeper.cancel()
        await asyncio.gather(*self._keepers, return_exceptions=True)
        workers, self.ready = self.ready, []
        for worker in workers:
            _fail_jobs(worker)
        self._set_cannot_start(True)
        await asyncio.gather(*(worker.stop() for worker in workers))

    async def wait_until(self, condition: Callable[[], object]) -> None:
        """The condition is checked whenever the workers' state changes."""
        while not condition():
            await self._changed.wait()

    async def run(self, method: str, request: Message) -> Any:
        """What a method of `Handlers` returns. Cancelling this stops the work at its next step."""
        size = request.ByteSize() + 1
        self.backlog += size
        try:
            with working():
                return await self._twice(method, request, size)
        finally:
            self.backlog -= size

    async def _twice(self, method: str, request: Message, size: int) -> Any:
        with suppress(WorkerLostError):
            worker = await self._least_loaded(lambda _: True)
            return await self._attempt(worker, method, request, size)
        # One at a time, so that a job which kills workers takes no other job with it twice.
        async with self._second_attempt:
            worker = await self._least_loaded(lambda one: not one.is_late)
            worker.patience = _SECOND_PATIENCE
            try:
                return await self._attempt(worker, method, request, size)
            finally:
                worker.patience = 1

    async def _least_loaded(self, will_do: Callable[[Worker], bool]) -> Worker:
        await self.wait_until(lambda: self.is_down or any(map(will_do, self.ready)))
        if self.is_down:
            raise NoWorkerError
        return min(self.ready, key=lambda one: (one.is_late, one.load))

    async def _attempt(self, worker: Worker, method: str, request: Message, size: int) -> Any:
        number = next(self._numbers)
        worker.jobs[number] = answer = asyncio.get_running_loop().create_future()
        worker.load += size
        worker.send((number, method, request.SerializeToString()))
        try:
            return await answer
        finally:
            worker.load -= size
            if worker.jobs.pop(number, None):
                worker.send((number, None, None))

    async def _keep(self, worker: Worker | None) -> None:
        """Keep one place in the pool filled."""
        while True:
            worker = worker or await self._replacement()
            has_hung = await self._hand_out_answers(worker)
            self.ready.remove(worker)
            self._changed_state()
            _fail_jobs(worker)
            self._metrics.worker_restarts.inc()
            status = await worker.stop()
            cause = "made no progress" if has_hung else f"ended with status {status}"
            log.error("A worker %s. Replacing it.", cause)
            worker = None

    async def _hand_out_answers(self, worker: Worker) -> bool:
        """Return when the worker is lost, with whether that is because it hung."""
        watch = asyncio.create_task(worker.watch(self._settings.limits.worker_timeout))
        try:
            while True:
                if (message := await worker.receive()) == PING:
                    self._changed_state()
                    continue
                number, result, seconds = message
                self._metrics.count_stages(seconds)
                if (answer := worker.jobs.pop(number, None)) and not answer.done():
                    answer.set_result(result)
        except (asyncio.IncompleteReadError, ConnectionError):
            return watch.done()
        finally:
            watch.cancel()

    async def _replacement(self) -> Worker:
        loop, pauses = asyncio.get_running_loop(), iter(_RESTART_PAUSES)
        while True:
            too_slow = loop.call_later(_SLOW_START_SECONDS, self._set_cannot_start, True)
            try:
                worker = await Worker.started(self._settings, self._log_format, verbose=False)
            except ServerError as error:
                log.error("A worker cannot start: %s", error)
                self._set_cannot_start(True)
            else:
                self.ready.append(worker)
                self._set_cannot_start(False)
                return worker
            finally:
                too_slow.cancel()
            await asyncio.sleep(next(pauses, _RESTART_PAUSES[-1]))

    def _set_cannot_start(self, cannot_start: bool) -> None:
        self._cannot_start = cannot_start
        self._changed_state()

    def _changed_state(self) -> None:
        self._changed.set()
        self._changed.clear()


def _fail_jobs(worker: Worker) -> None:
    for answer in worker.jobs.values():
        if not answer.done():
            answer.set_exception(WorkerLostError())
