"""The commands that list, copy and delete collections and their documents."""

import logging
from dataclasses import replace
from typing import Annotated

import typer

from enlaza.cli.collection.shared import (
    Format,
    Name,
    client_of,
    open_collections,
    report,
    with_a_client,
    write,
)
from enlaza.cli.options import storage_options
from enlaza.settings import Settings, settings_from
from enlaza.steps import finish
from enlaza_client.commands import Remote, taking

log = logging.getLogger(__name__)


@with_a_client
def list_(remote: Remote, settings: Settings, format_: Format = None) -> None:
    """List the collections."""
    with client_of(remote, settings) as client:
        found = client.describe_collections()
    records = [
        {"name": one.name, "documents": None, "error": one.error}
        if one.error
        else {"name": one.name, "documents": one.document_count}
        for one in found
    ]
    columns = ["name", "documents", *["error"] * any(one.error for one in found)]
    write("Collections", columns, records, format_)


@taking(settings=storage_options)
def copy(
    collection: Name,
    to: Annotated[
        str,
        typer.Option(metavar="DIR|URL", envvar="ENLAZA_TO", help="A folder, or postgresql://…"),
    ],
    settings: Settings,
) -> None:
    """Copy a collection from --collections to another store, with its ids and corrections."""
    there = replace(settings, collections=settings_from(collections=to).collections)
    source, target = (open_collections(one)[collection] for one in (settings, there))
    log.info("Copied %s documents.", f"{finish(source.copy_to(target)):,}")


@with_a_client
def remove(
    collection: Name,
    documents: Annotated[list[str], typer.Argument(metavar="DOCUMENT_ID...")],
    remote: Remote,
    settings: Settings,
) -> None:
    """Delete some documents from a collection."""
    with client_of(remote, settings) as client:
        report(client.delete_documents(collection, documents))


@with_a_client
def delete(collection: Name, remote: Remote, settings: Settings) -> None:
    """Delete a whole collection, with its ids."""
    with client_of(remote, settings) as client:
        client.delete_collection(collection)
