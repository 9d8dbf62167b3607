"""What the `enlaza` command and the client's own script have in common."""

import io
import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from inspect import Signature, signature
from pathlib import Path
from typing import Annotated, Any, Literal

import grpc
import typer

from enlaza_client.channels import Tls
from enlaza_client.client import DEFAULT_ADDRESS, Client
from enlaza_client.formats.files import FormatError
from enlaza_client.values import ClusterMode, Result

log = logging.getLogger(__name__)

Command = Callable[..., None]

_ADVICE = {
    grpc.StatusCode.UNAVAILABLE: "; is `enlaza serve` running there, and does it use TLS?",
    grpc.StatusCode.UNAUTHENTICATED: "; put its token in $ENLAZA_TOKEN",
}

Translation = Annotated[
    Literal["off", "fallback", "always"], typer.Option(help="When to link through English too.")
]
MinConfidence = Annotated[
    float, typer.Option(min=0, max=1, help="Less confident links become NIL.")
]


Clustering = Annotated[
    ClusterMode,
    typer.Option(help="Whether links are evidence for the clusterer, or facts."),
]


def taking(**builders: Callable[..., object]) -> Callable[[Command], Command]:
    """Give a command the options of each builder, and pass it what they build."""

    def decorate(command: Command) -> Command:
        taken = {name: signature(builder).parameters for name, builder in builders.items()}
        own = [p for name, p in signature(command).parameters.items() if name not in builders]

        @wraps(command)
        def built(**given: Any) -> None:
            for name, parameters in taken.items():
                given[name] = builders[name](**{key: given.pop(key) for key in parameters})
            command(**given)

        every = [*own, *(p for parameters in taken.values() for p in parameters.values())]
        every = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in every]
        built.__signature__ = Signature(every)  # type: ignore[attr-defined]
        built.__annotations__ = {parameter.name: parameter.annotation for parameter in every}
        return built

    return decorate


@dataclass(frozen=True, slots=True)
class Remote:
    address: str | None
    tls: Tls | None

    @contextmanager
    def client(self) -> Iterator[Client]:
        """The token comes from the environment, where other users cannot read it."""
        address = self.address or DEFAULT_ADDRESS
        try:
            client = Client(address, self.tls, os.environ.get("ENLAZA_TOKEN"))
        except ValueError as error:
            raise typer.BadParameter(str(error)) from error
        try:
            with client:
                yield client
        except grpc.RpcError as error:
            advice = _ADVICE.get(error.code(), "")
            raise ConnectionError(
                f"the call to {address} failed with {error.code().name} ({error.details()}){advice}"
            ) from error


def _pem(help_: str) -> Any:
    return typer.Option(metavar="FILE", exists=True, help=help_, rich_help_panel="Server")


def remote_options(
    server: Annotated[
        str | None,
        typer.Option(
            metavar="HOST:PORT",
            help="A running server. $ENLAZA_TOKEN is its token.",
            rich_help_panel="Server",
        ),
    ] = None,
    tls: Annotated[
        bool, typer.Option("--tls", help="Connect with TLS.", rich_help_panel="Server")
    ] = False,
    tls_ca: Annotated[Path | None, _pem("Who signed the server's certificate.")] = None,
    tls_cert: Annotated[Path | None, _pem("Your own certificate, for mutual TLS.")] = None,
    tls_key: Annotated[Path | None, _pem("Its key.")] = None,
) -> Remote:
    files = tls_ca, tls_cert, tls_key
    return Remote(server, Tls(*files) if tls or any(files) else None)


def log_failure(result: Result) -> None:
    if result.error:
        log.error("%.300r failed: %s", result.id, result.error.message)
    for warning in result.warnings:
        log.warning("%r: %s", result.id, warning)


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
