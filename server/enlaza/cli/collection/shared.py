"""What the collection commands have in common: their arguments, their client and their output."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Literal

import grpc
import msgspec
import typer

from enlaza.cli.options import connect, storage_options
from enlaza.errors import NotFoundError
from enlaza.settings import Settings
from enlaza_client import Changes, Cluster
from enlaza_client.annotate import log_changes
from enlaza_client.client import StubClient
from enlaza_client.commands import Remote, remote_options, taking

if TYPE_CHECKING:
    from enlaza.collections.collection import Collections

with_a_client = taking(remote=remote_options, settings=storage_options)

Name = Annotated[str, typer.Argument(metavar="NAME", help="The collection.")]
ClusterId = Annotated[
    str,
    typer.Argument(metavar="CLUSTER", help="Its id, an old NIL id, or a name that only it has."),
]
Format = Annotated[
    Literal["table", "jsonl"] | None,
    typer.Option("--format", show_default="table on a terminal, else jsonl"),
]


def open_collections(settings: Settings) -> "Collections":
    from enlaza.collections.collection import Collections
    from enlaza.loading import open_kb

    return Collections(settings.collections, cache(lambda: open_kb(settings)))


def client_of(remote: Remote, settings: Settings) -> AbstractContextManager[StubClient]:
    """Without a server, it loads no model."""

    def local(settings: Settings) -> StubClient:
        from enlaza.service.rpc.local import CollectionsStub

        return StubClient(CollectionsStub(open_collections(settings)))

    return connect(remote, settings, local)


@contextmanager
def suppress_not_found() -> Iterator[None]:
    """The library and a server each have their own error for it."""
    try:
        yield
    except NotFoundError:
        pass
    except grpc.RpcError as error:
        if error.code() != grpc.StatusCode.NOT_FOUND:
            raise


def report(changes: Changes) -> None:
    log_changes(changes.id_changes, map(msgspec.structs.astuple, changes.moves))


def without_members(cluster: Cluster) -> dict[str, Any]:
    fields = msgspec.structs.asdict(cluster)
    return {key: value for key, value in fields.items() if key != "members"}


def is_table(format_: Format) -> bool:
    return format_ == "table" if format_ else sys.stdout.isatty()


def write(title: str, columns: Sequence[str], records: Iterable[Any], format_: Format) -> None:
    """A table has only the columns named, and a line of JSON has the whole record."""
    if is_table(format_):
        from enlaza_client.formats.table import print_table

        rows = [[one.get(column) for column in columns] for one in records]
        print_table(title if rows else f"{title}: nothing found", columns, rows)
    else:
        sys.stdout.buffer.writelines(msgspec.json.encode(record) + b"\n" for record in records)
