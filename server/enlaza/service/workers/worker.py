"""One worker process, as the pool's event loop sees it."""

import asyncio
import os
import pickle
import socket
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from enlaza.errors import ServerError
from enlaza.service.workers.process import HEADER, PING, frame
from enlaza.settings import Settings

_ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}
_CHECKS = 15
"""In one timeout. They are counted, not timed, so that a suspended machine loses no worker."""
_EXIT_SECONDS = 3
_POLL_SECONDS = 0.01


@dataclass(slots=True, eq=False)
class Worker:
    process: subprocess.Popen[bytes]
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    jobs: dict[int, asyncio.Future[Any]] = field(default_factory=dict)
    load: int = 0
    """The bytes of its jobs' requests."""
    patience: int = 1
    """For how many timeouts it may be silent."""
    silent_checks: int = 0

    @classmethod
    async def started(cls, settings: Settings, log_format: str, verbose: bool) -> Self:
        """A worker that has loaded its pipeline.

        It is a new interpreter, since threads do not survive a fork, and multiprocessing's spawn
        would run the caller's script again. It imports from where this process does.
        """
        paths = os.pathsep.join(str(Path(path).absolute()) for path in sys.path)
        ours, theirs = socket.socketpair()
        with theirs:
            reader, writer = await asyncio.open_connection(sock=ours)
            try:
                process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __package__, str(theirs.fileno())],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    pass_fds=[theirs.fileno()],
                    env={**os.environ, **_ONE_THREAD, "PYTHONPATH": paths},
                )
            except OSError as error:
                writer.close()
                raise ServerError(f"cannot start a worker ({error.strerror})") from error
        worker = cls(process, reader, writer)
        worker.send((settings, log_format, verbose))
        try:
            if failure := await worker.receive():
                raise ServerError(failure)
        except (asyncio.IncompleteReadError, ConnectionError):
            status = await worker.stop()
            raise ServerError(f"a worker ended with status {status} as it started") from None
        except BaseException:
            worker.kill()
            await worker.stop()
            raise
        return worker

    @property
    def is_late(self) -> bool:
        return self.silent_checks > 1

    def send(self, message: object) -> None:
        if not self.writer.is_closing():
            self.writer.write(frame(message))

    async def receive(self) -> Any:
        size = int.from_bytes(await self.reader.readexactly(HEADER))
        message = pickle.loads(await self.reader.readexactly(size))
        self.silent_checks = 0
        return message

    async def watch(self, timeout: float) -> None:
        """Kill it once it makes no progress. It answers a ping between any two steps."""
        while self.silent_checks < _CHECKS * self.patience:
            if not self.silent_checks:
                self.send(PING)
            self.silent_checks += 1
            await asyncio.sleep(timeout / _CHECKS)
        self.kill()

    def kill(self) -> None:
        self.process.kill()
        self.writer.transport.abort()

    async def stop(self) -> int | None:
        """Let it end by itself, so that it frees what it holds, and return its exit status."""
        self.writer.transport.abort()
        try:
            await self._exit()
        finally:
            self.process.kill()
            await self._exit()
        return self.process.returncode

    async def _exit(self) -> None:
        for _ in range(int(_EXIT_SECONDS / _POLL_SECONDS)):
            if self.process.poll() is not None:
                return
            await asyncio.sleep(_POLL_SECONDS)
