"""The options that several commands share, and what they lead to."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from enlaza.errors import ServerError
from enlaza.settings import Settings

if TYPE_CHECKING:
    from enlaza_client.client import StubClient

Kb = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A compiled KB.", show_default="the starter KB"),
]
Cache = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        envvar="ENLAZA_CACHE",
        help="Where converted models and the starter KB are kept.",
        show_default="the user's cache folder",
    ),
]
BaseModel = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        help="A folder with the tagger's base encoder.",
        show_default="the Hugging Face hub",
    ),
]
Server = Annotated[
    str | None,
    typer.Option(metavar="HOST:PORT", help="Use a running server.", show_default="in process"),
]


def settings_from(kb: Path | None, cache: Path | None, base_model: Path | None = None) -> Settings:
    settings = Settings(kb=kb, base_model=base_model)
    return replace(settings, cache=cache) if cache else settings


@contextmanager
def connect(server: str | None, settings: Settings) -> Iterator["StubClient"]:
    """A client of the server at this address, or of a pipeline in this process."""
    import grpc

    from enlaza_client.client import Client, StubClient

    if server is None:
        from enlaza.loading import load_pipeline
        from enlaza.service.handlers import Handlers
        from enlaza.service.local import LocalStub

        # One document runs at a time, so its matrix products get all the cores.
        pipeline = load_pipeline(replace(settings, workers=1, threads=settings.workers))
        yield StubClient(LocalStub(Handlers(pipeline, settings.limits)))
        return
    if settings.kb:
        raise typer.BadParameter("a server has its own KB, so give either --kb or --server")
    try:
        with Client(server) as client:
            yield client
    except grpc.RpcError as error:
        raise ServerError(
            f"the call to {server} failed with {error.code().name} ({error.details()}); "
            "check that `enlaza serve` is running there"
        ) from error
