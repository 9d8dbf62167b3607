"""A worker process: one pipeline, and the documents that it takes turns on."""

import pickle
import select
import socket
import time
from dataclasses import dataclass, field
from typing import Any

from enlaza.errors import EnlazaError
from enlaza.loading import LivePipeline
from enlaza.service.logs import configure_logs
from enlaza.service.rpc.handlers import Handlers
from enlaza.steps import Steps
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


@dataclass(slots=True)
class _Job:
    steps: Steps[Any]
    spent: float = 0
    waiting_since: float = field(default_factory=time.monotonic)
    """In the future, while it waits for something other than its turn."""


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
    """The oldest of the jobs that have had the fewest turns goes next, so short ones overtake."""
    jobs: dict[int, _Job] = {}
    while True:
        while not jobs or select.select([channel], [], [], _idle_for(jobs))[0]:
            if (message := _receive(channel)) == PING:
                channel.sendall(frame(PING))
                continue
            number, method, request = message
            if method:
                jobs[number] = _Job(getattr(handlers, method)(request))
            else:
                jobs.pop(number, None)
        start = time.monotonic()
        if not (ready := [number for number, job in jobs.items() if job.waiting_since <= start]):
            continue
        if start - jobs[number := ready[0]].waiting_since < _PATIENCE:
            number = min(ready, key=lambda other: jobs[other].spent // _TURN)
        try:
            pause = next(jobs[number].steps)
        except StopIteration as stop:
            del jobs[number]
            channel.sendall(frame((number, stop.value, stage_seconds.copy())))
            stage_seconds.clear()
        else:
            jobs[number].waiting_since = time.monotonic()
            jobs[number].spent += jobs[number].waiting_since - start
            jobs[number].waiting_since += pause or 0


def _idle_for(jobs: dict[int, _Job]) -> float:
    return max(min(job.waiting_since for job in jobs.values()) - time.monotonic(), 0)


def _receive(channel: socket.socket) -> Any:
    return pickle.loads(_read(channel, int.from_bytes(_read(channel, HEADER))))


def _read(channel: socket.socket, size: int) -> bytearray:
    received = bytearray()
    while len(received) < size:
        if not (part := channel.recv(min(size - len(received), 2**20))):
            raise EOFError
        received += part
    return received
