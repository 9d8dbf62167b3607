"""Where collections are stored: a folder of SQLite files, or a PostgreSQL database."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Protocol

import msgspec
import regex
from sqlalchemy import Connection
from sqlalchemy.exc import SQLAlchemyError

from enlaza.errors import CollectionError, InvalidArgumentError, NotFoundError
from enlaza.steps import Steps

Transaction = AbstractContextManager[Connection]
"""All that its block does is kept, or none of it."""

ERASED = "erased"
"""A key of `Connection.info`: the transaction has deleted something that must not linger."""
NAME = regex.compile(r"[a-z0-9][a-z0-9_-]{0,63}")


class Store(Protocol):
    def names(self) -> list[str]: ...

    def reading(self, name: str) -> Transaction:
        """One snapshot, which waits for no writer."""

    def writing(self, name: str, create: bool = False) -> Steps[Transaction]:
        """Wait for the collection's other writers, in any process."""

    def format(self, db: Connection) -> int:
        """0 if the collection has no tables yet."""

    def prepare(self, db: Connection, name: str) -> None:
        """Get ready for tables of the present format."""

    def delete(self, name: str) -> Steps[None]: ...


def open_store(location: Path | str) -> Store:
    """A string is the URL of a PostgreSQL database."""
    if isinstance(location, Path):
        from enlaza.collections.sqlite import SqliteStore

        return SqliteStore(location)
    from enlaza.collections.postgresql import PostgresqlStore

    return PostgresqlStore(location)


def check_name(name: str) -> None:
    if not NAME.fullmatch(name):
        raise InvalidArgumentError(
            f"{name[:80]!r} cannot name a collection; use up to 64 lower-case letters, digits, "
            "- and _, starting with a letter or digit"
        )


def unknown(name: str) -> NotFoundError:
    return NotFoundError(f"there is no collection {name!r}; `enlaza collection list` shows them")


@contextmanager
def explaining(what: str) -> Iterator[None]:
    """Only the first line of the database's message is passed on: the rest may quote a value."""
    try:
        yield
    except (SQLAlchemyError, msgspec.DecodeError) as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        raise CollectionError(f"{what} cannot be used ({cause})") from error
