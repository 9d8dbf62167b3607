"""The pool for a caller with no event loop: the library and the command line."""

import asyncio
import os
import weakref
from concurrent.futures import Future
from threading import Thread, current_thread
from typing import Any

from google.protobuf.message import Message

from enlaza.service.metrics import Metrics
from enlaza.service.workers.pool import Workers
from enlaza.settings import Settings


class BlockingPool:
    """It has a loop of its own in a thread, so it also works where one runs, as in a notebook."""

    def __init__(self, settings: Settings) -> None:
        self._workers = Workers(settings, Metrics(), "text")
        self._loop = asyncio.new_event_loop()
        thread = Thread(target=_run, args=[self._loop], name="enlaza-workers", daemon=True)
        thread.start()
        self._owner = os.getpid()
        self._stop = weakref.finalize(self, _stop, self._workers, self._loop, thread, self._owner)
        self.size = 0

    @property
    def is_usable(self) -> bool:
        """A forked child has our sockets, but not the thread that reads them."""
        return self._stop.alive and os.getpid() == self._owner and not self._workers.is_down

    @property
    def is_ready(self) -> bool:
        return bool(self._workers.ready)

    def grow_to(self, size: int) -> None:
        for _ in range(self.size, size):
            self._loop.call_soon_threadsafe(self._workers.add)
        self.size = max(self.size, size)

    def submit(self, method: str, request: Message) -> Future[Any]:
        return asyncio.run_coroutine_threadsafe(self._workers.run(method, request), self._loop)

    def close(self) -> None:
        """End the workers. That also happens when this is collected, and when Python exits."""
        self._stop()


def _run(loop: asyncio.AbstractEventLoop) -> None:
    loop.run_forever()
    loop.close()


def _stop(workers: Workers, loop: asyncio.AbstractEventLoop, thread: Thread, owner: int) -> None:
    if os.getpid() == owner:
        closing = asyncio.run_coroutine_threadsafe(_closed(workers), loop)
        closing.add_done_callback(lambda _: loop.call_soon_threadsafe(loop.stop))
        if thread is not current_thread():  # The garbage collector can run in any thread.
            thread.join()


async def _closed(workers: Workers) -> None:
    await workers.close()
    await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)
