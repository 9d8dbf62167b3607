"""What the `enlaza` command and the client's own script have in common."""

import io
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

import grpc
import typer

from enlaza_client.client import Client
from enlaza_client.formats.files import FormatError
from enlaza_client.values import Result

log = logging.getLogger(__name__)

Translation = Annotated[
    Literal["off", "fallback", "always"], typer.Option(help="When to link through English too.")
]
MinConfidence = Annotated[
    float, typer.Option(min=0, max=1, help="Less confident links become NIL.")
]


@contextmanager
def remote(address: str) -> Iterator[Client]:
    try:
        with Client(address) as client:
            yield client
    except grpc.RpcError as error:
        raise ConnectionError(
            f"the call to {address} failed with {error.code().name} ({error.details()}); "
            "check that `enlaza serve` is running there"
        ) from error


def log_failure(result: Result) -> None:
    if result.error:
        log.error("%r failed: %s", result.id, result.error.message)


def run_command(app: Callable[[], object], *user_errors: type[Exception]) -> None:
    """Run a command, ending with one line, not a traceback, on an error that a user can cause."""
    logging.basicConfig(format="%(message)s")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    expected: tuple[type[Exception], ...] = (FormatError, OSError, *user_errors)
    try:
        app()
    except expected as error:
        sys.exit(f"error: {error}")
