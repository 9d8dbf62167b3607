"""`enlaza collection`."""

import logging
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import typer

from enlaza.cli.options import connect, storage_options
from enlaza.settings import Settings
from enlaza_client import Cluster
from enlaza_client.client import StubClient
from enlaza_client.commands import Remote, remote_options, taking

log = logging.getLogger(__name__)

app = typer.Typer(help="Inspect, export and delete stored collections.", no_args_is_help=True)
_with_a_client = taking(remote=remote_options, settings=storage_options)

Name = Annotated[str, typer.Argument(help="The collection.")]
Format = Annotated[
    Literal["table", "jsonl"] | None,
    typer.Option("--format", show_default="table on a terminal, else jsonl"),
]


@app.command("list")
@_with_a_client
def list_(remote: Remote, settings: Settings, format_: Format = None) -> None:
    """List the collections."""
    with connect(remote, settings, _without_a_pipeline) as client:
        records = [{"name": name, "documents": n} for name, n in client.collections().items()]
    _write("Collections", ("name", "documents"), records, format_)


@app.command()
@_with_a_client
def clusters(
    collection: Name,
    remote: Remote,
    settings: Settings,
    name: Annotated[str, typer.Option(help="Only those that a document calls so.")] = "",
    nil: Annotated[bool, typer.Option("--nil", help="Only those outside the KB.")] = False,
    format_: Format = None,
) -> None:
    """List a collection's clusters, the oldest first."""
    with connect(remote, settings, _without_a_pipeline) as client:
        found = map(msgspec.structs.asdict, client.list_clusters(collection, nil, name))
        records = ({key: one[key] for key in one if key != "members"} for one in found)
        _write(collection, ("id", "type", "label", "mention_count"), records, format_)


@app.command()
@_with_a_client
def show(
    collection: Name,
    cluster_id: Annotated[str, typer.Argument(help="A present id, or a retired one.")],
    remote: Remote,
    settings: Settings,
    format_: Format = None,
) -> None:
    """Show one cluster with its members."""
    with connect(remote, settings, _without_a_pipeline) as client:
        found = client.get_cluster(collection, cluster_id)
    if _is_table(format_):
        names = ", ".join(dict.fromkeys([found.label, *found.names.values()]))
        title = f"{found.id} ({found.type}): {names}"
        members = (
            {"document": m.document_id, **msgspec.structs.asdict(m.mention)} for m in found.members
        )
        _write(title, ("document", "start", "end", "text", "kb_id"), members, format_)
    else:
        _write("", (), [found], format_)


@app.command()
@_with_a_client
def export(
    collection: Name,
    remote: Remote,
    settings: Settings,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", show_default="standard output")
    ] = None,
    min_mentions: Annotated[int, typer.Option(min=1, help="Leave out smaller clusters.")] = 1,
) -> None:
    """Write the NIL clusters as KB records, for `enlaza kb add`."""
    with connect(remote, settings, _without_a_pipeline) as client:
        nils = client.list_clusters(collection, nil_only=True)
        records = [
            _record(collection, c) for c in nils if c.names and c.mention_count >= min_mentions
        ]
    lines = msgspec.json.Encoder().encode_lines(records)
    (out.write_bytes if out else sys.stdout.buffer.write)(lines)
    log.info("Exported %s entities.", f"{len(records):,}")


@app.command()
@_with_a_client
def remove(
    collection: Name,
    documents: Annotated[list[str], typer.Argument(metavar="DOCUMENT_ID...")],
    remote: Remote,
    settings: Settings,
) -> None:
    """Delete some documents from a collection."""
    with connect(remote, settings, _without_a_pipeline) as client:
        client.delete_documents(collection, documents)


@app.command()
@_with_a_client
def delete(collection: Name, remote: Remote, settings: Settings) -> None:
    """Delete a whole collection, with its ids."""
    with connect(remote, settings, _without_a_pipeline) as client:
        client.delete_collection(collection)


def _without_a_pipeline(settings: Settings) -> StubClient:
    from enlaza.collections.collection import Collections
    from enlaza.loading import open_kb
    from enlaza.service.rpc.local import CollectionsStub

    kb = cache(lambda: open_kb(settings))
    return StubClient(CollectionsStub(Collections(settings.collections), kb))


def _record(collection: str, cluster: Cluster) -> object:
    from enlaza.collections.adding import exported_id
    from enlaza.kb.entity import Entity
    from enlaza.names.script import HAN_LANGUAGE, has_han

    latin = next((lang for lang in cluster.names if lang != HAN_LANGUAGE), "en")
    aliases: dict[str, list[str]] = {}
    for name in cluster.other_names:
        aliases.setdefault(str(HAN_LANGUAGE) if has_han(name) else latin, []).append(name)
    return Entity(exported_id(collection, cluster.id), cluster.type, cluster.names, aliases)


def _is_table(format_: Format) -> bool:
    return format_ == "table" if format_ else sys.stdout.isatty()


def _write(title: str, columns: tuple[str, ...], records: Iterable[Any], format_: Format) -> None:
    if _is_table(format_):
        from enlaza_client.formats.table import print_table

        print_table(title, columns, ([record[column] for column in columns] for record in records))
    else:
        sys.stdout.buffer.writelines(msgspec.json.encode(record) + b"\n" for record in records)
