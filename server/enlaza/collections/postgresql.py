"""Collections as schemas of a PostgreSQL database, which any number of replicas can share."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

import psycopg
from sqlalchemy import Connection, create_engine, func, select, text
from sqlalchemy.exc import OperationalError
from sqlalchemy.schema import CreateSchema, DropSchema

from enlaza.collections.schema import facts
from enlaza.collections.storage import Transaction, explaining, unknown
from enlaza.errors import SettingError
from enlaza.steps import Steps

_CONNECTIONS, _MORE_CONNECTIONS = 4, 12
_LOCK_SECONDS = 0.5
_CONNECT_SECONDS = 10
_SETTINGS = {
    # A replica whose machine has vanished must not keep the write lock.
    "idle_in_transaction_session_timeout": "5min",
    # Compiling a query takes longer than any of ours runs.
    "jit": "off",
}
_NAMES = text(
    "SELECT obj_description(oid, 'pg_namespace') FROM pg_namespace "
    "WHERE starts_with(nspname, 'enlaza_') AND has_schema_privilege(oid, 'USAGE')"
)
# `current_schema()` answers from a cache, which misses what was made while we waited for the lock.
_IS_THERE = text("SELECT true FROM pg_namespace WHERE nspname = current_setting('search_path')")


class PostgresqlStore:
    def __init__(self, url: str) -> None:
        try:
            given = psycopg.conninfo.conninfo_to_dict(url)
        except psycopg.Error:  # Its message may quote the password.
            raise SettingError(
                "the collections' URL is malformed; write postgresql://USER@HOST:PORT/DATABASE"
            ) from None
        # A prepared statement would keep one plan for every collection and every cluster.
        options = {"connect_timeout": _CONNECT_SECONDS, **given, "prepare_threshold": None}
        self._engine = create_engine(
            "postgresql+psycopg://",
            connect_args=options,
            pool_size=_CONNECTIONS,
            max_overflow=_MORE_CONNECTIONS,
            pool_pre_ping=True,
            hide_parameters=True,
        )
        self._turns: defaultdict[str, Lock] = defaultdict(Lock)

    def names(self) -> list[str]:
        with explaining("the collections' database"), self._engine.connect() as db:
            return sorted(filter(None, db.scalars(_NAMES)))

    def reading(self, name: str) -> Transaction:
        return self._transaction(name, "REPEATABLE READ")

    def writing(self, name: str, create: bool = False) -> Steps[Transaction]:
        """One writer of this process waits in the database, and the others need no connection."""
        turn = self._turns[name]
        while not turn.acquire(timeout=_LOCK_SECONDS):
            yield
        with ExitStack() as stack:
            stack.callback(turn.release)
            db = stack.enter_context(self._transaction(name, "READ COMMITTED"))
            while not _lock(db, name):
                yield
            return _within(stack.pop_all(), db)

    def format(self, db: Connection) -> int:
        is_there = db.scalar(_IS_THERE)
        return int(db.execute(select(facts.c.format)).scalar_one()) if is_there else 0

    def prepare(self, db: Connection, name: str) -> None:
        db.execute(CreateSchema(_schema(name)))
        db.exec_driver_sql(f"COMMENT ON SCHEMA {_schema(name)} IS '{name}'")

    def delete(self, name: str) -> Steps[None]:
        with (yield from self.writing(name)) as db:
            if name not in db.scalars(_NAMES).all():
                raise unknown(name)
            db.execute(DropSchema(_schema(name), cascade=True))

    @contextmanager
    def _transaction(self, name: str, isolation: str) -> Iterator[Connection]:
        with explaining(f"the collection {name!r}"), self._engine.connect() as db:
            db.execution_options(isolation_level=isolation)
            settings = _SETTINGS | {"search_path": _schema(name)}
            db.execute(select(*(func.set_config(*pair, True) for pair in settings.items())))
            yield db
            db.commit()


@contextmanager
def _within(stack: ExitStack, db: Connection) -> Iterator[Connection]:
    with stack:
        yield db


def _schema(name: str) -> str:
    """A collection's name may be longer than a schema's can, so the schema's comment holds it."""
    return f"enlaza_{name[:40].replace('-', '_')}_{_digest(name).hex()[:12]}"


def _digest(name: str) -> bytes:
    return hashlib.blake2b(name.encode(), digest_size=8, person=b"enlaza").digest()


def _lock(db: Connection, name: str) -> bool:
    """Queue for a moment for the write lock. The database frees it when its holder dies."""
    try:
        with db.begin_nested():
            db.exec_driver_sql(f"SET LOCAL lock_timeout = '{_LOCK_SECONDS}s'")
            key = int.from_bytes(_digest(name), signed=True)
            db.execute(select(func.pg_advisory_xact_lock(key)))
            db.exec_driver_sql("SET LOCAL lock_timeout = DEFAULT")
    except OperationalError as error:
        if not isinstance(error.orig, psycopg.errors.LockNotAvailable):
            raise
        return False
    return True
