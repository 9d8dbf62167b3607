"""The options that several commands share, and what they lead to."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from enlaza.settings import RecognizerName, Settings
from enlaza_client.client import StubClient
from enlaza_client.commands import remote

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
Recognizer = Annotated[RecognizerName, typer.Option(help="What finds the mentions.")]
Server = Annotated[
    str | None,
    typer.Option(metavar="HOST:PORT", help="Use a running server.", show_default="in process"),
]


def settings_from(
    kb: Path | None,
    cache: Path | None,
    base_model: Path | None = None,
    recognizer: RecognizerName = "tagger",
) -> Settings:
    settings = Settings(kb=kb, base_model=base_model, recognizer=recognizer)
    return replace(settings, cache=cache) if cache else settings


@contextmanager
def connect(server: str | None, settings: Settings) -> Iterator[StubClient]:
    """A client of the server at this address, or of a pipeline in this process."""
    if server:
        if settings.kb or settings.recognizer != "tagger":
            raise typer.BadParameter("with --server, the server chooses the KB and the recogniser")
        with remote(server) as client:
            yield client
        return

    from enlaza.loading import load_pipeline
    from enlaza.service.local import local_client

    # One document runs at a time, so its matrix products get all the cores.
    pipeline = load_pipeline(replace(settings, workers=1, threads=settings.workers))
    yield local_client(pipeline, settings.limits)
