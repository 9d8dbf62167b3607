"""A collection's SQLite file: where it lives, its format, and opening it."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import regex
from filelock import FileLock, Timeout

from enlaza.errors import CollectionError, InvalidArgumentError, NotFoundError
from enlaza.steps import Steps

FORMAT = 1

_NAME = regex.compile(r"[a-z0-9][a-z0-9_-]{0,63}")
_SUFFIX = ".sqlite"
_SCHEMA = """
CREATE TABLE facts (salt BLOB NOT NULL, documents INTEGER NOT NULL);
CREATE TABLE documents (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, terms BLOB NOT NULL, entities BLOB NOT NULL
);
-- A row outlives its cluster, so that an id is never reused and an old one still resolves
CREATE TABLE clusters (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, size INTEGER NOT NULL DEFAULT 0,
    successor INTEGER REFERENCES clusters
);
CREATE INDEX clusters_by_successor ON clusters (successor) WHERE successor IS NOT NULL;
CREATE TABLE items (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    cluster INTEGER NOT NULL REFERENCES clusters, size INTEGER NOT NULL, body BLOB NOT NULL
);
CREATE INDEX items_by_document ON items (document);
CREATE INDEX items_by_cluster ON items (cluster);
CREATE TABLE clues (
    clue INTEGER, item INTEGER REFERENCES items ON DELETE CASCADE, PRIMARY KEY (clue, item)
) WITHOUT ROWID;
CREATE INDEX clues_by_item ON clues (item)
"""


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise InvalidArgumentError(
            f"{name[:80]!r} cannot name a collection; use up to 64 lower-case letters, digits, "
            "- and _, starting with a letter or digit"
        )


class Store:
    """The collections in one folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def names(self) -> list[str]:
        return sorted(p.stem for p in self._folder.glob(f"*{_SUFFIX}") if _NAME.fullmatch(p.stem))

    def path(self, name: str) -> Path:
        check_name(name)
        return self._folder / f"{name}{_SUFFIX}"

    @contextmanager
    def transaction(
        self, name: str, create: bool = False, write: bool = False
    ) -> Iterator[sqlite3.Connection]:
        """All that the block does is kept, or none of it. A writer must hold `turn`'s lock."""
        path = self.path(name)
        if not create and not path.exists():
            raise _unknown(name)
        address = f"{path.resolve().as_uri()}?mode={'rwc' if create else 'rw'}"
        try:
            db = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)
            with closing(db):
                for pragma in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = ON"):
                    db.execute(f"PRAGMA {pragma}")
                if create:
                    db.execute("PRAGMA journal_mode = WAL")
                db.execute("BEGIN IMMEDIATE" if create or write else "BEGIN")
                _check_format(db, name, create)
                yield db
                db.execute("COMMIT")
        except sqlite3.Error as error:
            raise CollectionError(
                f"the collection {name!r} cannot be used ({error}); it is left as it was"
            ) from error

    def turn(self, name: str) -> Steps[FileLock]:
        """Wait for the other writers, in any process, without holding up a thread for long."""
        lock = FileLock(self.path(name).with_suffix(".lock"), thread_local=False)
        while True:
            try:
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                lock.acquire(timeout=0.05)
            except Timeout:
                yield
            except OSError as error:
                raise CollectionError(
                    f"collections cannot be written ({error.strerror})"
                ) from error
            else:
                return lock

    def delete(self, name: str) -> Steps[None]:
        if not (path := self.path(name)).exists():
            raise _unknown(name)
        lock = yield from self.turn(name)
        try:
            for ending in ("", "-wal", "-shm"):
                Path(f"{path}{ending}").unlink(missing_ok=True)
        finally:
            lock.release()


def _check_format(db: sqlite3.Connection, name: str, create: bool) -> None:
    (found,) = db.execute("PRAGMA user_version").fetchone()
    if found > FORMAT:
        raise CollectionError(
            f"the collection {name!r} has format {found}, and this Enlaza reads format {FORMAT}; "
            "upgrade Enlaza"
        )
    if not found and not create:  # The call that was to create it did not finish.
        raise _unknown(name)
    if not found:
        for statement in _SCHEMA.split(";"):
            db.execute(statement)
        db.execute("INSERT INTO facts VALUES (?, 0)", [secrets.token_bytes(16)])
        db.execute(f"PRAGMA user_version = {FORMAT}")


def _unknown(name: str) -> NotFoundError:
    return NotFoundError(f"there is no collection {name!r}; `enlaza collection list` shows them")
