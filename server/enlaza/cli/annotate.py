"""`enlaza annotate`."""

import logging
import sys
from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from enlaza.cli.options import BaseModel, Cache, Kb, Server, connect, settings_from
from enlaza.progress import track

if TYPE_CHECKING:
    from enlaza_client import Result

log = logging.getLogger(__name__)


class Format(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"


def annotate(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            exists=True,
            dir_okay=False,
            allow_dash=True,
            help="Text files, each one document, or JSON Lines. - reads JSON Lines from stdin.",
        ),
    ],
    kb: Kb = None,
    server: Server = None,
    given_mentions: Annotated[
        bool, typer.Option("--given-mentions", help='Link each document\'s "mentions".')
    ] = False,
    cluster: Annotated[
        bool, typer.Option(help="Without clustering, results stream in constant memory.")
    ] = True,
    translation: Annotated[
        Literal["off", "fallback", "always"], typer.Option(help="When to link through English too.")
    ] = "fallback",
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="Less confident links become NIL.")
    ] = 0,
    format_: Annotated[
        Format | None, typer.Option("--format", show_default="table on a terminal, else jsonl")
    ] = None,
    cache: Cache = None,
    base_model: BaseModel = None,
) -> None:
    """Find, link and cluster the entities in some files. Exit with 1 if any document failed."""
    from enlaza_client import Options
    from enlaza_client.annotate import with_clusters
    from enlaza_client.formats.documents import read_documents

    documents = (document for file in files for document in read_documents(file, given_mentions))
    options = Options(translation, min_confidence)
    failed = False

    def reported(results: Iterable["Result"]) -> Iterator["Result"]:
        nonlocal failed
        for result in results:
            if result.error:
                failed = True
                log.error("%r failed: %s", result.id, result.error.message)
            yield result

    with connect(server, settings_from(kb, cache, base_model)) as client:
        results: Iterable[Result]
        if cluster:
            kept = list(documents)
            linked = list(track(client.link(kept, options), "Linking", "documents", len(kept)))
            results = with_clusters(client, kept, linked)
        else:
            results = client.link(documents, options)
            results = results if sys.stdout.isatty() else track(results, "Linking", "documents")
        _write(
            reported(results), format_ or (Format.TABLE if sys.stdout.isatty() else Format.JSONL)
        )
    if failed:
        raise typer.Exit(1)


def _write(results: Iterable["Result"], format_: Format) -> None:
    from enlaza.cli.tables import print_result
    from enlaza_client.formats.jsonl import result_line

    for result in results:
        if format_ is Format.TABLE:
            print_result(result)
        else:
            sys.stdout.buffer.write(result_line(result).encode())
            sys.stdout.buffer.flush()
