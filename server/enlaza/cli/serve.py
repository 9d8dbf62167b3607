"""`enlaza serve` and `enlaza setup`."""

import asyncio
import logging
from dataclasses import replace
from typing import Annotated

import typer

from enlaza.cli.options import BaseModel, Cache, Kb, Recognizer, settings_from

log = logging.getLogger(__name__)


def serve(
    kb: Kb = None,
    host: Annotated[str, typer.Option(help="There is no TLS or authentication.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 50051,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Worker threads.", show_default="one a core")
    ] = None,
    recognizer: Recognizer = "tagger",
    cache: Cache = None,
    base_model: BaseModel = None,
) -> None:
    """Run the gRPC server. Once it is ready, print its address."""
    from enlaza.loading import load_pipeline
    from enlaza.service import server

    settings = settings_from(kb, cache, base_model, recognizer)
    settings = replace(settings, workers=workers or settings.workers)

    def ready(address: str) -> None:
        print(f"Listening on {address}", flush=True)

    asyncio.run(server.serve(load_pipeline(settings), settings, host, port, ready))


def setup(
    recognizer: Recognizer = "tagger", cache: Cache = None, base_model: BaseModel = None
) -> None:
    """Prepare all that a later start without a network needs."""
    from enlaza.loading import load_pipeline

    settings = settings_from(None, cache, base_model, recognizer)
    load_pipeline(settings)
    log.info("Ready. Everything is in %s.", settings.cache)
