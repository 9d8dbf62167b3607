"""The commands that ask what a collection's documents mention."""

from typing import Annotated, Any

import typer
from msgspec.structs import asdict

from enlaza.cli.collection.finding import id_of
from enlaza.cli.collection.shared import (
    ClusterId,
    Format,
    Name,
    client_of,
    is_table,
    with_a_client,
    without_members,
    write,
)
from enlaza.settings import Settings
from enlaza_client import Member
from enlaza_client.commands import Remote
from enlaza_client.values import ClusterOrder, EntityType

Type = Annotated[
    EntityType | None, typer.Option("--type", case_sensitive=False, help="Only those of this type.")
]
Since = Annotated[
    str | None, typer.Option(metavar="DATE", help="Count only documents from this YYYY-MM-DD on.")
]
Until = Annotated[
    str | None, typer.Option(metavar="DATE", help="Count only documents up to and on this day.")
]


@with_a_client
def clusters(
    collection: Name,
    remote: Remote,
    settings: Settings,
    name: Annotated[str, typer.Option(help="Only those with this name, or these words.")] = "",
    nil: Annotated[bool, typer.Option("--nil", help="Only those outside the KB.")] = False,
    sort: Annotated[ClusterOrder, typer.Option(help="What comes first.")] = "oldest",
    type_: Type = None,
    since: Since = None,
    until: Until = None,
    nominals: Annotated[
        bool, typer.Option("--nominals", help='Also lone nominals, such as "the company".')
    ] = False,
    limit: Annotated[int | None, typer.Option(min=1, help="At most this many.")] = None,
    format_: Format = None,
) -> None:
    """Find, filter and rank a collection's clusters."""
    with client_of(remote, settings) as client:
        found = client.list_clusters(
            collection,
            nil,
            name,
            sort=sort,
            type=type_,
            since=since,
            until=until,
            nominals=nominals,
            limit=limit,
        )
        columns = "id", "type", "label", "mention_count", "document_count", "first_date"
        write(collection, columns, map(without_members, found), format_)


@with_a_client
def show(
    collection: Name,
    cluster_id: ClusterId,
    remote: Remote,
    settings: Settings,
    since: Since = None,
    until: Until = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="Only in this many of the newest documents.")
    ] = None,
    format_: Format = None,
) -> None:
    """Show a cluster's mentions, each in its sentence if the collection keeps text."""
    with client_of(remote, settings) as client:
        cluster_id = id_of(client, collection, cluster_id)
        found = client.get_cluster(
            collection, cluster_id, since=since, until=until, newest_first=bool(limit), limit=limit
        )
    names = ", ".join(dict.fromkeys([found.label, *found.names.values()]))
    columns = "document", "date", "start", "end", "text", "kb_id"
    rows = map(_row, found.members) if is_table(format_) else [found]
    write(f"{found.id} ({found.type}): {names}", columns, rows, format_)


@with_a_client
def related(
    collection: Name,
    cluster_id: ClusterId,
    remote: Remote,
    settings: Settings,
    type_: Type = None,
    since: Since = None,
    until: Until = None,
    limit: Annotated[int, typer.Option(min=1, max=1_000, help="At most this many.")] = 20,
    format_: Format = None,
) -> None:
    """List the entities that share the most documents with a cluster."""
    with client_of(remote, settings) as client:
        cluster_id = id_of(client, collection, cluster_id)
        found = client.related(
            collection, cluster_id, type=type_, since=since, until=until, limit=limit
        )
    records = (
        without_members(one.cluster)
        | {"shared_documents": one.shared_documents, "of_documents": one.of_documents}
        for one in found
    )
    columns = "id", "type", "label", "shared_documents", "of_documents"
    write(f"With {cluster_id}", columns, records, format_)


@with_a_client
def timeline(
    collection: Name,
    cluster_id: ClusterId,
    remote: Remote,
    settings: Settings,
    since: Since = None,
    until: Until = None,
    format_: Format = None,
) -> None:
    """Count a cluster's mentions and documents day by day."""
    with client_of(remote, settings) as client:
        cluster_id = id_of(client, collection, cluster_id)
        days = client.timeline(collection, cluster_id, since=since, until=until)
    rows = [asdict(day) for day in days]
    if is_table(format_):
        rows = [row | {"date": row["date"] or "no date"} for row in rows]
    write(cluster_id, ("date", "mention_count", "document_count"), rows, format_)


@with_a_client
def documents(
    collection: Name,
    remote: Remote,
    settings: Settings,
    limit: Annotated[int | None, typer.Option(min=1, help="At most this many.")] = None,
    format_: Format = None,
) -> None:
    """List a collection's documents, in the order stored."""
    columns = "id", "lang", "date", "source"
    with client_of(remote, settings) as client:
        records = (
            {field: getattr(one, field) for field in (*columns, "metadata")}
            for one in client.list_documents(collection, limit=limit)
        )
        write(collection, columns, records, format_)


@with_a_client
def document(
    collection: Name,
    document_id: Annotated[str, typer.Argument(metavar="DOCUMENT")],
    remote: Remote,
    settings: Settings,
    format_: Format = None,
) -> None:
    """Show a document's entities."""
    with client_of(remote, settings) as client:
        found = client.get_document(collection, document_id)
    entities = (asdict(one) | {"mentions": len(one.members)} for one in found.clusters)
    title = " ".join(filter(None, [document_id, found.document.date]))
    rows = entities if is_table(format_) else [found]
    write(title, ("id", "type", "label", "mentions"), rows, format_)


def _row(member: Member) -> dict[str, Any]:
    row = {"document": member.document_id, "date": member.date, **asdict(member.mention)}
    if around := member.sentence:
        row["text"] = f"{around.before}[{member.mention.text}]{around.after}"
    return row
