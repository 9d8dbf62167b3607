"""Working on a stream's requests side by side, and on steps in a thread."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Coroutine
from concurrent.futures import Executor
from typing import Any, TypeVar

from enlaza.service.activity import working
from enlaza.steps import Steps

T = TypeVar("T")
U = TypeVar("U")


class StoppingError(Exception):
    """The server is stopping, and has answered all that it had read."""


async def in_order(
    items: AsyncIterable[T],
    work: Callable[[T], Coroutine[Any, Any, U]],
    room: int,
    room_taken: Callable[[T], int],
    stopping: asyncio.Event,
) -> AsyncGenerator[U, None]:
    """Yield each item's result, reading ahead of the consumer while there is room."""
    freed = asyncio.Event()
    started: asyncio.Queue[tuple[asyncio.Task[U], int] | None] = asyncio.Queue()

    async def start_all() -> None:
        nonlocal room
        async for item in items:
            started.put_nowait((asyncio.create_task(work(item)), taken := room_taken(item)))
            room -= taken
            while room <= 0:
                freed.clear()
                await freed.wait()

    reader, stop = asyncio.create_task(start_all()), asyncio.create_task(stopping.wait())
    reader.add_done_callback(lambda _: started.put_nowait(None))
    stop.add_done_callback(lambda _: reader.cancel())
    try:
        while oldest := await started.get():
            task, taken = oldest
            yield await task
            room += taken
            freed.set()
        if reader.cancelled():
            raise StoppingError
        await reader
    finally:
        reader.cancel()
        stop.cancel()
        while not started.empty():
            if oldest := started.get_nowait():
                oldest[0].cancel()


async def in_thread(threads: Executor, steps: Steps[T]) -> T:
    """Advance the steps to their end. Cancelling this closes them after the current one."""
    done: tuple[T] | None = None
    while done is None:
        step = threads.submit(_advance, steps)
        try:
            with working():
                done = await asyncio.wrap_future(step)
        except asyncio.CancelledError:
            step.add_done_callback(lambda _: steps.close())
            raise
    return done[0]


def _advance(steps: Steps[T]) -> tuple[T] | None:
    try:
        next(steps)
    except StopIteration as stop:
        return (stop.value,)
    return None
