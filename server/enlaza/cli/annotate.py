"""`enlaza annotate`."""

import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from enlaza.cli.options import connect, pipeline_options
from enlaza.progress import track
from enlaza.settings import Settings
from enlaza_client import Document, Options, Result
from enlaza_client.annotate import Storing, with_clusters, with_source
from enlaza_client.client import StubClient
from enlaza_client.commands import (
    Clustering,
    MinConfidence,
    Remote,
    Translation,
    log_failure,
    remote_options,
    taking,
)
from enlaza_client.formats.documents import read_documents
from enlaza_client.formats.results import Format, write_results
from enlaza_client.inputs import Input
from enlaza_client.values import ClusterMode

_BY_SUFFIX: dict[str, Format] = {
    ".parquet": "parquet",
    ".html": "html",
    ".ttl": "nif",
    ".tab": "tac",
}


@taking(remote=remote_options, settings=pipeline_options)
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
    remote: Remote,
    settings: Settings,
    given_mentions: Annotated[
        bool, typer.Option("--given-mentions", help='Link each document\'s "mentions".')
    ] = False,
    cluster: Annotated[
        bool, typer.Option(help="Without clustering, results stream in constant memory.")
    ] = True,
    clustering: Clustering = "inductive",
    collection: Annotated[
        str | None, typer.Option(metavar="NAME", help="Add the documents to a stored collection.")
    ] = None,
    keep_text: Annotated[
        bool, typer.Option("--keep-text", help="Make the collection one that stores the text.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace stored documents from other files too.")
    ] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show each path's candidates and their features.")
    ] = False,
    translation: Translation = "fallback",
    min_confidence: MinConfidence = 0,
    format_: Annotated[
        Format | None, typer.Option("--format", show_default="table on a terminal, else jsonl")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, show_default="standard output")
    ] = None,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Ray cluster. Takes --out.")
    ] = None,
) -> None:
    """Find, link and cluster the entities in some files. Exit with 1 if any document failed."""
    usual: Format = "table" if sys.stdout.isatty() else "jsonl"
    format_ = format_ or (_BY_SUFFIX.get(out.suffix.lower(), "jsonl") if out else usual)
    for is_wrong, message in (
        (collection is not None and not cluster, "--collection cannot go with --no-cluster"),
        ((keep_text or replace) and not collection, "--keep-text and --replace take --collection"),
        (collection == "", "--collection takes a name"),
        (
            explain and format_ not in ("table", "jsonl", "parquet"),
            f"{format_} has no place for --explain",
        ),
        (out and format_ == "table", "a table is for the terminal; choose another --format"),
        (
            out and out.exists() and any(f.exists() and out.samefile(f) for f in files),
            "--out is also an input",
        ),
        (ray and (remote.address or not out), "--ray takes --out FILE, and no --server"),
        (ray and settings.web_search, "Ray's nodes cannot share a rate limit, so no --web-search"),
        (ray and format_ not in ("jsonl", "parquet"), "--ray writes jsonl or parquet"),
    ):
        if is_wrong:
            raise typer.BadParameter(message)
    documents = (
        with_source(document, file)
        for file in files
        for document in read_documents(file, given_mentions)
    )
    storing = Storing(collection, keep_text, protect_other_sources=not replace)
    options = Options(translation, min_confidence, explain)
    failed = False

    def with_texts(annotated: Iterable[tuple[Input, Result]]) -> Iterator[tuple[str, Result]]:
        nonlocal failed
        for document, result in annotated:
            log_failure(result)
            failed = failed or bool(result.error)
            yield document.text if isinstance(document, Document) else "", result

    with ExitStack() as stack:
        target = stack.enter_context(_replacing(out)) if out else sys.stdout.buffer
        annotated: Iterable[tuple[Input, Result]]
        if ray:
            from enlaza.cli.distributed import annotate_on_ray

            mode, work = clustering if cluster else None, Path(f"{out}.work")
            results = annotate_on_ray(ray, documents, options, mode, storing, settings, work)
            annotated = ((result, result) for result in results)
        elif cluster:
            client = stack.enter_context(connect(remote, settings))
            annotated = _clustered(client, documents, options, storing, clustering)
        else:
            annotated = _streamed(
                stack.enter_context(connect(remote, settings)), documents, options
            )
        write_results(with_texts(annotated), format_, target)
    if failed:
        raise typer.Exit(1)


@contextmanager
def _replacing(out: Path) -> Iterator[BinaryIO]:
    """The file appears whole, or stays as it was."""
    partial = Path(f"{out}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(out)
    finally:
        partial.unlink(missing_ok=True)


def _clustered(
    client: StubClient,
    documents: Iterable[Input],
    options: Options,
    storing: Storing,
    mode: ClusterMode,
) -> Iterator[tuple[Input, Result]]:
    if storing.collection:
        from enlaza.collections.storage import check_name

        check_name(storing.collection)  # Before the time that linking takes.
    kept = list(documents)
    linked = list(track(client.link(kept, options), "Linking", "documents", len(kept)))
    return zip(kept, with_clusters(client, kept, linked, storing, mode), strict=True)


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
