"""A collection's SQLite file, with its write lock and its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path

import regex
from filelock import FileLock, Timeout

from enlaza.collections.migration import migrate_from_format_1
from enlaza.collections.schema import FORMAT, create_tables
from enlaza.collections.tables import Tables
from enlaza.errors import CollectionError, InvalidArgumentError, NotFoundError
from enlaza.steps import Steps

Transaction = AbstractContextManager[Tables]
"""All that its block does is kept, or none of it."""

_NAME = regex.compile(r"[a-z0-9][a-z0-9_-]{0,63}")
_SUFFIX = ".sqlite"


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise InvalidArgumentError(
            f"{name[:80]!r} cannot name a collection; use up to 64 lower-case letters, digits, "
            "- and _, starting with a letter or digit"
        )


def stored_names(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob(f"*{_SUFFIX}") if _NAME.fullmatch(path.stem))


class Storage:
    def __init__(self, folder: Path, name: str) -> None:
        check_name(name)
        self._name, self._path = name, folder / f"{name}{_SUFFIX}"

    def reading(self) -> Steps[Transaction]:
        """A reader takes no lock, unless the collection has to be migrated first."""
        yield
        with self._connection() as db:
            is_old = 0 < self._format(db) < FORMAT
        return (yield from self.writing()) if is_old else self._transaction(None)

    def writing(self, create: bool = False) -> Steps[Transaction]:
        if not create:
            self._check_exists()  # No lock file is made for a collection that does not exist.
        return self._transaction((yield from self._write_lock()), create)

    def delete(self) -> Steps[None]:
        self._check_exists()
        lock = yield from self._write_lock()
        try:
            for ending in ("", "-wal", "-shm"):
                Path(f"{self._path}{ending}").unlink(missing_ok=True)
        finally:
            lock.release()

    def _write_lock(self) -> Steps[FileLock]:
        """Wait for the other writers, in any process, without holding up a thread for long."""
        lock = FileLock(self._path.with_suffix(".lock"), thread_local=False)
        while True:
            try:
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                lock.acquire(timeout=0.05)
            except Timeout:
                yield
            except OSError as error:
                raise CollectionError(
                    f"collections cannot be written ({error.strerror})"
                ) from error
            else:
                return lock

    @contextmanager
    def _transaction(self, lock: FileLock | None, create: bool = False) -> Iterator[Tables]:
        with ExitStack() as stack:
            if lock:
                stack.callback(lock.release)
            db = stack.enter_context(self._connection(create))
            db.execute("BEGIN IMMEDIATE" if lock else "BEGIN")
            if (found := self._format(db)) < FORMAT:
                if not found and not create:  # The call that was to create it did not finish.
                    raise self._unknown()
                (migrate_from_format_1 if found else create_tables)(db)
                db.execute(f"PRAGMA user_version = {FORMAT}")
            yield Tables(db)
            db.execute("COMMIT")

    @contextmanager
    def _connection(self, create: bool = False) -> Iterator[sqlite3.Connection]:
        if not create:
            self._check_exists()
        address = f"{self._path.resolve().as_uri()}?mode={'rwc' if create else 'rw'}"
        try:
            db = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)
            with closing(db):
                for pragma in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = ON"):
                    db.execute(f"PRAGMA {pragma}")
                if create:
                    db.execute("PRAGMA journal_mode = WAL")
                yield db
        except sqlite3.Error as error:
            raise CollectionError(
                f"the collection {self._name!r} cannot be used ({error}); it is left as it was"
            ) from error

    def _format(self, db: sqlite3.Connection) -> int:
        found: int = db.execute("PRAGMA user_version").fetchone()[0]
        if found > FORMAT:
            raise CollectionError(
                f"the collection {self._name!r} has format {found}, and this Enlaza reads format "
                f"{FORMAT}; upgrade Enlaza"
            )
        return found

    def _check_exists(self) -> None:
        if not self._path.exists():
            raise self._unknown()

    def _unknown(self) -> NotFoundError:
        return NotFoundError(
            f"there is no collection {self._name!r}; `enlaza collection list` shows them"
        )
