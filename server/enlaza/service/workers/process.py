"""A worker process: one pipeline, and the documents that it takes turns on."""

import pickle
import select
import socket
import time
from collections.abc import Callable
from typing import Any

from enlaza.errors import EnlazaError
from enlaza.loading import LivePipeline
from enlaza.service.logs import configure_logs
from enlaza.service.rpc.handlers import Handlers
from enlaza.service.workers.sizes import GROUP, SHORT, size_of
from enlaza.steps import Steps, together
from enlaza.timing import stage_seconds

HEADER = 8
PING = "ping"
"""The pool sends this, and a worker that makes progress sends it back."""
_TURN = 0.02
"""Seconds of a job's turn. Most short documents end within one, and so in the order they came."""
_PATIENCE = 2.0
"""Seconds after which the oldest job gets a step, however many short ones keep coming."""


def frame(message: object) -> bytes:
    """Pickle is safe here: both ends of the socket pair are our own processes."""
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return len(body).to_bytes(HEADER) + body


class _Job:
    """One request, or short ones that came while the worker was busy and so run together."""

    def __init__(self, deliver: Callable[[int, Any], None]) -> None:
        self.requests: dict[int, Steps[Any]] = {}
        self.steps = together(self.requests, deliver)
        self.room = GROUP
        self.spent = 0.0
        """For each of its requests."""
        self.waiting_since = time.monotonic()
        """In the future, while it waits for something other than its turn."""

    def take_a_step(self) -> None:
        start, count = time.monotonic(), len(self.requests)
        pause = next(self.steps)
        self.room, self.waiting_since = 0, time.monotonic()
        self.spent += (self.waiting_since - start) / count
        self.waiting_since += pause or 0


def work(channel: socket.socket) -> None:
    """Run until the pool closes the channel."""
    try:
        settings, log_format, verbose = _receive(channel)
        configure_logs(log_format, verbose)
        try:
            handlers = Handlers(LivePipeline(settings), settings.limits)
            handlers.warm_up()
        except (EnlazaError, OSError) as error:
            channel.sendall(frame(str(error)))
            return
        channel.sendall(frame(None))
        _take_turns(channel, handlers)
    except (EOFError, ConnectionError):
        return


def _take_turns(channel: socket.socket, handlers: Handlers) -> None:
    jobs: list[_Job] = []

    def deliver(number: int, result: Any) -> None:
        channel.sendall(frame((number, result, stage_seconds.copy())))
        stage_seconds.clear()

    while True:
        jobs = [job for job in jobs if job.requests]
        if jobs and not select.select([channel], [], [], _idle_for(jobs))[0]:
            if job := _next_of(jobs):
                job.take_a_step()
        elif (message := _receive(channel)) == PING:
            channel.sendall(frame(PING))
        else:
            number, method, request = message
            if not method:
                for job in jobs:
                    job.requests.pop(number, None)
                continue
            size = size_of(len(request)) if size_of(len(request)) < SHORT else GROUP
            if not jobs or jobs[-1].room < size:
                jobs.append(_Job(deliver))
            jobs[-1].room -= size
            jobs[-1].requests[number] = getattr(handlers, method)(request)


def _next_of(jobs: list[_Job]) -> _Job | None:
    """The oldest of the jobs that have had the fewest turns, so that short ones overtake."""
    now = time.monotonic()
    ready = [job for job in jobs if job.waiting_since <= now]
    if ready and now - ready[0].waiting_since >= _PATIENCE:
        return ready[0]
    return min(ready, key=lambda job: job.spent // _TURN, default=None)


def _idle_for(jobs: list[_Job]) -> float:
    return max(min(job.waiting_since for job in jobs) - time.monotonic(), 0)


def _receive(channel: socket.socket) -> Any:
    return pickle.loads(_read(channel, int.from_bytes(_read(channel, HEADER))))


def _read(channel: socket.socket, size: int) -> bytearray:
    received = bytearray()
    while len(received) < size:
        if not (part := channel.recv(min(size - len(received), 2**20))):
            raise EOFError
        received += part
    return received
