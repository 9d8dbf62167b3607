"""`enlaza annotate`."""

import sys
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from enlaza.cli.options import BaseModel, Cache, Kb, Recognizer, Server, connect, settings_from
from enlaza.progress import track
from enlaza_client import Document, Options, Result
from enlaza_client.annotate import with_clusters
from enlaza_client.calls import Input
from enlaza_client.client import StubClient
from enlaza_client.commands import MinConfidence, Translation, log_failure
from enlaza_client.formats.documents import read_documents
from enlaza_client.formats.results import Format, write_results


def annotate(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            exists=True,
            dir_okay=False,
            allow_dash=True,
            help="Text, TAC source documents or JSON Lines. - reads JSON Lines from stdin.",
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
    translation: Translation = "fallback",
    min_confidence: MinConfidence = 0,
    format_: Annotated[
        Format | None, typer.Option("--format", show_default="table on a terminal, else jsonl")
    ] = None,
    recognizer: Recognizer = "tagger",
    cache: Cache = None,
    base_model: BaseModel = None,
) -> None:
    """Find, link and cluster the entities in some files. Exit with 1 if any document failed."""
    documents = (document for file in files for document in read_documents(file, given_mentions))
    options = Options(translation, min_confidence)
    failed = False

    def with_texts(annotated: Iterable[tuple[Input, Result]]) -> Iterator[tuple[str, Result]]:
        nonlocal failed
        for document, result in annotated:
            log_failure(result)
            failed = failed or bool(result.error)
            yield document.text if isinstance(document, Document) else "", result

    with connect(server, settings_from(kb, cache, base_model, recognizer)) as client:
        annotated = (_clustered if cluster else _streamed)(client, documents, options)
        write_results(
            with_texts(annotated), format_ or ("table" if sys.stdout.isatty() else "jsonl")
        )
    if failed:
        raise typer.Exit(1)


def _clustered(
    client: StubClient, documents: Iterable[Input], options: Options
) -> Iterator[tuple[Input, Result]]:
    kept = list(documents)
    linked = list(track(client.link(kept, options), "Linking", "documents", len(kept)))
    return zip(kept, with_clusters(client, kept, linked), strict=True)


def _streamed(
    client: StubClient, documents: Iterable[Input], options: Options
) -> Iterator[tuple[Input, Result]]:
    unanswered: deque[Input] = deque()

    def remembered() -> Iterator[Input]:
        for document in documents:
            unanswered.append(document)
            yield document

    results = client.link(remembered(), options)
    # On a terminal the results are their own sign of progress.
    for result in results if sys.stdout.isatty() else track(results, "Linking", "documents"):
        yield unanswered.popleft(), result
