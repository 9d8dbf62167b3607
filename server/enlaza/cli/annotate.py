"""`enlaza annotate`."""

import dataclasses
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from enlaza.cli.options import Workers, connect, pipeline_options, with_a_pipeline, with_workers
from enlaza.cli.reading import Inputs, reading_options
from enlaza.cli.stored_files import StoredFiles
from enlaza.progress import track
from enlaza.settings import Settings
from enlaza_client import Options, Result
from enlaza_client.annotate import Storing, with_clusters
from enlaza_client.client import StubClient
from enlaza_client.commands import (
    Clustering,
    MinConfidence,
    Remote,
    Translation,
    remote_options,
    taking,
)
from enlaza_client.formats.documents import find_files
from enlaza_client.formats.readers.reading import Reading
from enlaza_client.formats.results import Format, format_of, replacing, write_results
from enlaza_client.inputs import Input
from enlaza_client.values import ClusterMode


@taking(reading=reading_options, remote=remote_options, settings=pipeline_options)
def annotate(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...",
            exists=True,
            allow_dash=True,
            help="Folders, or files: text, JSON, CSV, Excel, Parquet, HTML, XML, feeds, PDF or "
            "Word. - is standard input.",
        ),
    ],
    reading: Reading,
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
    names_only: Annotated[
        bool, typer.Option("--names-only", help='Leave out nominals, such as "the president".')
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
    workers: Workers = None,
) -> None:
    """Find, link and cluster the entities in some files. Exit with 1 if any document failed."""
    usual: Format = "table" if sys.stdout.isatty() else "jsonl"
    try:
        format_ = format_ or (format_of(out) if out else usual)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    files = [file for file in find_files(paths) if not _is_standard_output(file)]
    for is_wrong, message in (
        (collection is not None and not cluster, "--collection cannot go with --no-cluster"),
        ((keep_text or replace) and not collection, "--keep-text and --replace take --collection"),
        (names_only and given_mentions, "--names-only cannot go with --given-mentions"),
        (collection == "", "--collection takes a name"),
        (
            explain and format_ not in ("table", "jsonl", "html", "parquet"),
            f"{format_} has no place for --explain",
        ),
        (out and format_ == "table", "a table is for the terminal; choose another --format"),
        (
            out and out.exists() and any(f.exists() and out.samefile(f) for f in files),
            "--out is also an input, or in a folder that is one",
        ),
        (ray and (remote.address or not out), "--ray takes --out FILE, and no --server"),
        (ray and settings.web_search, "Ray's nodes cannot share a rate limit, so no --web-search"),
        (ray and format_ not in ("jsonl", "parquet"), "--ray writes jsonl or parquet"),
    ):
        if is_wrong:
            raise typer.BadParameter(message)
    reading = dataclasses.replace(
        reading,
        given_mentions=given_mentions,
        needs_dates=bool(collection),
        repeats=reading.repeats if cluster else None,  # Counting them takes memory.
    )
    inputs = Inputs(
        files, reading, StoredFiles(collection, remote, settings) if collection else None
    )
    storing = Storing(collection, keep_text, protect_other_sources=not replace)
    options = Options(translation, min_confidence, explain, names_only)
    settings, local = with_workers(settings, workers), partial(with_a_pipeline, files=files)

    with ExitStack() as stack:
        target = stack.enter_context(replacing(out)) if out else sys.stdout.buffer
        results: Iterable[Result]
        if ray:
            from enlaza.cli.distributed import annotate_on_ray

            mode, work = clustering if cluster else None, Path(f"{out}.work")
            results = annotate_on_ray(ray, inputs.sent(), options, mode, storing, settings, work)
        elif cluster:
            client = stack.enter_context(connect(remote, settings, local))
            results = _clustered(client, inputs.sent(), options, storing, clustering)
        else:
            results = stack.enter_context(connect(remote, settings, local)).link(
                inputs.sent(), options
            )
            # On a terminal the results are their own sign of progress.
            results = results if sys.stdout.isatty() else track(results, "Linking", "documents")
        write_results(inputs.paired(results), format_, target)
    if inputs.have_failed:
        raise typer.Exit(1)


def _is_standard_output(file: Path) -> bool:
    """`annotate news > news/out.jsonl` must not read what it writes."""
    with suppress(OSError):
        return file.is_file() and os.path.samestat(file.stat(), os.fstat(sys.stdout.fileno()))
    return False


def _clustered(
    client: StubClient,
    documents: Iterator[Input],
    options: Options,
    storing: Storing,
    mode: ClusterMode,
) -> list[Result]:
    if storing.collection:
        from enlaza.collections.storage import check_name

        check_name(storing.collection)  # Before the time that linking takes.
    kept = list(documents)
    linked = list(track(client.link(kept, options), "Linking", "documents", len(kept)))
    return with_clusters(client, kept, linked, storing, mode)
