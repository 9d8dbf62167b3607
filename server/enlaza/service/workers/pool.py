"""The pool of worker processes, as the server's event loop sees it."""

import asyncio
import logging
import multiprocessing
import pickle
import socket
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from multiprocessing.process import BaseProcess
from typing import Any

from google.protobuf.message import Message

from enlaza.errors import ServerError, WorkerLostError
from enlaza.service.metrics import Metrics
from enlaza.service.workers.process import HEADER, frame, work
from enlaza.settings import Settings

log = logging.getLogger(__name__)

_ATTEMPTS = 2
_RESTART_SECONDS = 2


@dataclass(slots=True, eq=False)
class _Worker:
    process: BaseProcess
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    jobs: dict[int, asyncio.Future[Any]] = field(default_factory=dict)
    load: int = 0
    """The bytes of its jobs' requests."""

    async def receive(self) -> Any:
        size = int.from_bytes(await self.reader.readexactly(HEADER))
        return pickle.loads(await self.reader.readexactly(size))

    def stop(self) -> None:
        self.writer.close()
        self.process.kill()
        self.process.join()


class Workers:
    def __init__(self, settings: Settings, metrics: Metrics, log_format: str) -> None:
        self._settings, self._metrics, self._log_format = settings, metrics, log_format
        self._ready: list[_Worker] = []
        self._changed = asyncio.Event()
        self._keepers: list[asyncio.Task[None]] = []
        self._numbers = count()
        self._cannot_start = False
        self.backlog = 0
        """The bytes of the requests that are not answered yet."""

    async def start(self) -> None:
        """All start at once. The first logs what it prepares, while the others wait for that."""
        starts = [self._started(is_first=not at) for at in range(self._settings.workers)]
        started = await asyncio.gather(*starts, return_exceptions=True)
        self._ready = [worker for worker in started if isinstance(worker, _Worker)]
        for failure in started:
            if isinstance(failure, BaseException):
                raise failure
        self._keepers = [asyncio.create_task(self._keep(worker)) for worker in self._ready]

    async def close(self) -> None:
        for keeper in self._keepers:
            keeper.cancel()
        await asyncio.gather(*self._keepers, return_exceptions=True)
        for worker in self._ready:
            worker.stop()

    async def run(self, method: str, request: Message) -> Any:
        """What a method of `Handlers` returns. Cancelling this stops the work at its next step."""
        size = request.ByteSize() + 1
        self.backlog += size
        try:
            for _ in range(_ATTEMPTS):
                with suppress(WorkerLostError):
                    return await self._attempt(method, request, size)
            raise WorkerLostError
        finally:
            self.backlog -= size

    async def _attempt(self, method: str, request: Message, size: int) -> Any:
        while not self._ready:
            if self._cannot_start:
                raise WorkerLostError
            self._changed.clear()
            await self._changed.wait()
        worker, number = min(self._ready, key=lambda one: one.load), next(self._numbers)
        worker.jobs[number] = answer = asyncio.get_running_loop().create_future()
        worker.load += size
        worker.writer.write(frame((number, method, request.SerializeToString())))
        try:
            return await answer
        finally:
            worker.load -= size
            if worker.jobs.pop(number, None) and not worker.writer.is_closing():
                worker.writer.write(frame((number, None, None)))

    async def _keep(self, worker: _Worker) -> None:
        """Hand out one worker's answers, and replace it when it dies."""
        while True:
            with suppress(asyncio.IncompleteReadError, ConnectionError):
                while True:
                    number, result, seconds = await worker.receive()
                    self._metrics.count_stages(seconds)
                    if (answer := worker.jobs.pop(number, None)) and not answer.done():
                        answer.set_result(result)
            self._ready.remove(worker)
            worker.stop()
            log.error("A worker ended with status %s. Replacing it.", worker.process.exitcode)
            self._metrics.worker_restarts.inc()
            for answer in worker.jobs.values():
                if not answer.done():
                    answer.set_exception(WorkerLostError())
            worker = await self._replacement()
            self._ready.append(worker)

    async def _replacement(self) -> _Worker:
        while True:
            try:
                worker = await self._started(is_first=False)
            except ServerError as error:
                log.error("A worker cannot start: %s", error)
                self._cannot_start = True
                self._changed.set()
                await asyncio.sleep(_RESTART_SECONDS)
            else:
                self._cannot_start = False
                self._changed.set()
                return worker

    async def _started(self, is_first: bool) -> _Worker:
        ours, theirs = socket.socketpair()
        with theirs:  # gRPC's threads do not survive a fork, hence spawn.
            process = multiprocessing.get_context("spawn").Process(
                target=work, args=(theirs, self._settings, self._log_format, is_first)
            )
            process.start()
        worker = _Worker(process, *await asyncio.open_connection(sock=ours))
        try:
            if failure := await worker.receive():
                raise ServerError(failure)
        except asyncio.IncompleteReadError:
            worker.stop()
            raise ServerError(
                f"a worker ended with status {process.exitcode} as it started"
            ) from None
        except BaseException:
            worker.stop()
            raise
        return worker
