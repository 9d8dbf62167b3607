"""The commands that correct a collection."""

import logging
from typing import Annotated

import typer
from msgspec.structs import asdict

from enlaza.cli.collection.finding import id_of
from enlaza.cli.collection.shared import (
    ClusterId,
    Format,
    Name,
    client_of,
    report,
    with_a_client,
    write,
)
from enlaza.cli.options import connect, pipeline_options
from enlaza.settings import Settings
from enlaza_client import Corrected, Correction, Options, Result
from enlaza_client.commands import (
    Clustering,
    MinConfidence,
    Remote,
    Translation,
    log_failure,
    remote_options,
    taking,
)

log = logging.getLogger(__name__)


@with_a_client
def link(
    collection: Name,
    cluster_id: ClusterId,
    kb_id: Annotated[
        str, typer.Argument(metavar="KB_ID|NIL", help="`enlaza kb search NAME` finds the id.")
    ],
    remote: Remote,
    settings: Settings,
    format_: Format = None,
) -> None:
    """Say which entity of the KB a cluster is, or that it is none of them."""
    with client_of(remote, settings) as client:
        cluster_id = id_of(client, collection, cluster_id)
        _confirm(client.link_cluster(collection, cluster_id, kb_id), format_)


@with_a_client
def merge(
    collection: Name,
    cluster_ids: Annotated[
        list[str], typer.Argument(metavar="CLUSTER CLUSTER...", help="Their ids or names.")
    ],
    remote: Remote,
    settings: Settings,
    format_: Format = None,
) -> None:
    """Merge clusters. The result has the first KB id among them, or else the first id."""
    with client_of(remote, settings) as client:
        cluster_ids = [id_of(client, collection, given) for given in cluster_ids]
        _confirm(client.merge_clusters(collection, cluster_ids), format_)


@with_a_client
def split(
    collection: Name,
    cluster_id: ClusterId,
    documents: Annotated[list[str], typer.Argument(metavar="DOCUMENT...")],
    remote: Remote,
    settings: Settings,
    format_: Format = None,
) -> None:
    """Move a cluster's mentions in some documents to a new NIL cluster."""
    with client_of(remote, settings) as client:
        cluster_id = id_of(client, collection, cluster_id)
        _confirm(client.split_cluster(collection, cluster_id, documents), format_)


@with_a_client
def corrections(
    collection: Name,
    remote: Remote,
    settings: Settings,
    undo: Annotated[
        int | None, typer.Option(metavar="ID", min=1, max=2**31 - 1, help="Undo this one.")
    ] = None,
    format_: Format = None,
) -> None:
    """List the corrections in force, or undo one."""
    with client_of(remote, settings) as client:
        if undo:
            report(client.undo_correction(collection, undo))
        else:
            _write([*client.list_corrections(collection)], format_)


@taking(remote=remote_options, settings=pipeline_options)
def relink(
    collection: Name,
    remote: Remote,
    settings: Settings,
    clustering: Clustering = "inductive",
    translation: Translation = "fallback",
    min_confidence: MinConfidence = 0,
) -> None:
    """Link the stored names again, with this KB and these models. Corrections stay."""
    with connect(remote, settings) as client:
        done = client.relink(collection, Options(translation, min_confidence), clustering)
    report(done.changes)
    log.info("Relinked %s documents.", f"{done.document_count:,}")
    for document_id, error in done.errors.items():
        log_failure(Result(document_id, error=error))
    if done.errors:
        raise typer.Exit(1)


def _confirm(done: Corrected, format_: Format) -> None:
    report(done.changes)
    _write([done.correction], format_)


def _write(made: list[Correction], format_: Format) -> None:
    columns = "id", "time", "action", "cluster_id", "arguments", "result_id"
    write("Corrections", columns, map(asdict, made), format_)
