"""Running model work off the event loop, one window at a time."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from enlaza.steps import Steps

T = TypeVar("T")
U = TypeVar("U")


class Workers:
    """After each step a document goes to the back of the queue, so a long one holds up no other.

    The queue has at most one entry for each document in flight, and those are bounded by the
    number of calls and by `in_order`'s window.
    """

    def __init__(self, count: int) -> None:
        self._threads = ThreadPoolExecutor(count, thread_name_prefix="enlaza-worker")

    async def call(self, function: Callable[..., T], *arguments: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, function, *arguments)

    async def run(self, steps: Steps[T]) -> T:
        """Advance the steps to their end. Cancelling this abandons the rest of them."""
        done: tuple[T] | None = None
        while done is None:
            done = await self.call(_advance, steps)
        return done[0]

    async def in_order(
        self, items: AsyncIterable[T], work: Callable[[T], Steps[U]], window: int
    ) -> AsyncGenerator[U, None]:
        """Yield each item's result, reading at most `window` items ahead of the consumer."""
        room = asyncio.Semaphore(window)
        started: asyncio.Queue[asyncio.Task[U] | None] = asyncio.Queue(window + 1)

        async def start_all() -> None:
            try:
                await room.acquire()
                async for item in items:
                    started.put_nowait(asyncio.create_task(self.run(work(item))))
                    await room.acquire()
            finally:
                started.put_nowait(None)

        reader = asyncio.create_task(start_all())
        try:
            while task := await started.get():
                yield await task
                room.release()
            await reader
        finally:
            reader.cancel()
            while not started.empty():
                if task := started.get_nowait():
                    task.cancel()

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)


def _advance(steps: Steps[T]) -> tuple[T] | None:
    try:
        next(steps)
    except StopIteration as stop:
        return (stop.value,)
    return None
