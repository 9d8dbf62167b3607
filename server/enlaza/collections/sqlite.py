"""Collections as SQLite files in a folder, each with a lock file for its writers."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Connection, Engine, NullPool, create_engine
from sqlalchemy.exc import SQLAlchemyError

from enlaza.collections.schema import FORMAT
from enlaza.collections.storage import ERASED, NAME, Transaction, explaining, unknown
from enlaza.errors import CollectionError
from enlaza.steps import Steps

log = logging.getLogger(__name__)

_SUFFIX = ".sqlite"
# Without fullfsync, macOS acknowledges a commit that the drive has not written.
_PRAGMAS = "synchronous = FULL", "fullfsync = ON", "secure_delete = ON"
_LOCK_SECONDS = 0.2
_READER_MILLISECONDS = 10_000


class SqliteStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def names(self) -> list[str]:
        return sorted(p.stem for p in self._folder.glob(f"*{_SUFFIX}") if NAME.fullmatch(p.stem))

    def reading(self, name: str) -> Transaction:
        return self._transaction(name, None)

    def writing(self, name: str, create: bool = False) -> Steps[Transaction]:
        return self._transaction(name, (yield from self._write_lock(name, create)), create)

    def format(self, db: Connection) -> int:
        return int(db.exec_driver_sql("PRAGMA user_version").scalar_one())

    def prepare(self, db: Connection, name: str) -> None:
        db.exec_driver_sql(f"PRAGMA user_version = {FORMAT}")

    def delete(self, name: str) -> Steps[None]:
        lock = yield from self._write_lock(name)
        try:
            for ending in ("", "-wal", "-shm"):
                Path(f"{self._path(name)}{ending}").unlink(missing_ok=True)
        finally:
            lock.release()

    def _path(self, name: str, create: bool = True) -> Path:
        path = self._folder / f"{name}{_SUFFIX}"
        if not create and not path.exists():
            raise unknown(name)
        return path

    def _write_lock(self, name: str, create: bool = False) -> Steps[FileLock]:
        """It pauses between tries, so that a waiting call can be cancelled."""
        lock = FileLock(self._path(name, create).with_suffix(".lock"), thread_local=False)
        while True:
            try:
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                lock.acquire(timeout=_LOCK_SECONDS)
            except Timeout:
                yield
            except OSError as error:
                raise CollectionError(
                    f"collections cannot be written ({error.strerror})"
                ) from error
            else:
                return lock

    @contextmanager
    def _transaction(
        self, name: str, lock: FileLock | None, create: bool = False
    ) -> Iterator[Connection]:
        with ExitStack() as stack:
            if lock:
                stack.callback(lock.release)
            stack.enter_context(explaining(f"the collection {name!r}"))
            path = self._path(name, create).resolve()
            db = stack.enter_context(_engine(path, "rwc" if create else "rw").connect())
            if create:
                db.exec_driver_sql("PRAGMA journal_mode = WAL")
            db.exec_driver_sql("BEGIN IMMEDIATE" if lock else "BEGIN")
            yield db
            db.commit()
            _empty_log(db, name)


@lru_cache(64)
def _engine(path: Path, mode: str) -> Engine:
    """It holds no connection. It is kept for the queries that it has compiled."""

    def connect() -> sqlite3.Connection:
        address = f"{path.as_uri()}?mode={mode}"
        db = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)
        for pragma in _PRAGMAS:
            db.execute(f"PRAGMA {pragma}")
        return db

    return create_engine("sqlite://", creator=connect, poolclass=NullPool, hide_parameters=True)


def _empty_log(db: Connection, name: str) -> None:
    """The write-ahead log holds old pages, with deleted names, for as long as the file is open.

    After a deletion this waits for the readers that began before it. Every later call tries too.
    """
    has_erased = db.info.get(ERASED)
    with suppress(SQLAlchemyError):  # The transaction is committed, whatever happens here.
        db.exec_driver_sql(f"PRAGMA busy_timeout = {_READER_MILLISECONDS if has_erased else 0}")
        if db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar() and has_erased:
            log.warning(
                "Another program is still reading the collection %r. What was deleted stays on "
                "disk until the first call after that program has finished.",
                name,
            )
