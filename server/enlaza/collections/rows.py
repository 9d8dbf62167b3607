"""Rows that a write changes in memory, and then saves together."""

import hashlib
import secrets
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from sqlalchemy import ColumnElement, Connection, Row, Select, Table, bindparam, select

from enlaza.cluster.naming import Labels
from enlaza.cluster.tally import Tally
from enlaza.collections import schema
from enlaza.collections.records import UNDATED
from enlaza.steps import chunks

R = TypeVar("R")

AT_ONCE = 500
"""Values in one `IN` list, far under what either database takes."""


@dataclass
class Facts:
    keeps_text: bool
    number: int = 1
    format: int = schema.FORMAT
    salt: bytes = field(default_factory=lambda: secrets.token_bytes(16))
    documents: int = 0
    kb_versions: tuple[str, ...] = ()
    """In the order in which they were first used."""
    last_numbers: Mapping[str, int] = field(default_factory=dict)

    def next_number(self, table: Table) -> int:
        number = self.last_numbers.get(table.name, 0) + 1
        self.last_numbers = {**self.last_numbers, str(table.name): number}
        return number

    def nil_id(self, group: int) -> str:
        """The salt keeps a collection from repeating the ids of a deleted one."""
        return f"NIL{hashlib.blake2b(group.to_bytes(8), key=self.salt, digest_size=8).hexdigest()}"


@dataclass
class GroupRow:
    number: int
    nil_id: str
    """Its cluster's id whenever it has no link."""
    successor: int | None = None
    """The group that has taken its items."""
    cluster: int | None = None
    mentions: int = 0
    votes: Tally = field(default_factory=Counter)
    names: Tally = field(default_factory=Counter)
    exported_as: str | None = None
    """The id of the KB record that was made from it."""
    correction: int | None = None
    """The latest one that applies to it."""
    ruling: str | None = None
    """The id of the cluster that a correction has put it in."""
    is_firm: bool = False
    """Unless a ruling is firm, the groups under it still vote on a link, but together."""


@dataclass
class ClusterRow:
    number: int
    id: str
    is_nil: bool
    type: str | None = None
    is_nominal: bool = False
    mentions: int = 0
    documents: int = 0
    first_day: int = UNDATED
    last_day: int = UNDATED
    names: Tally = field(default_factory=Counter)


@dataclass
class EntityRow:
    id: str
    present_id: str
    is_gone: bool = False
    kb_version: str = ""
    """Of the KB that it was last looked up in."""
    labels: Labels | None = None


class Rows(Generic[R]):
    """Assign to a row's fields, and never change a value in place: copies are shallow."""

    def __init__(self, db: Connection, table: Table, kind: type[R]) -> None:
        self._db, self._table, self._kind = db, table, kind
        (self._key,) = table.primary_key
        self.loaded: dict[Any, R] = {}
        self.before: dict[Any, R] = {}
        """The stored rows as this transaction found them."""
        self._saved: dict[Any, R] = {}

    def __getitem__(self, key: object) -> R:
        self.load([key])
        return self.loaded[key]

    def load(self, keys: Iterable[object]) -> None:
        self.having(self._key, {key for key in keys if key not in self.loaded})

    def having(self, column: ColumnElement[Any], values: Iterable[object]) -> list[R]:
        """The rows that were last saved with one of these values."""
        found = []
        for row in among(self._db, select(self._table), column, values):
            if (key := getattr(row, self._key.name)) not in self.loaded:
                self.loaded[key] = self._kind(**row._asdict())
                self.before[key] = self._saved[key] = copy(self.loaded[key])
            found.append(self.loaded[key])
        return found

    def add(self, row: R) -> R:
        self.loaded[getattr(row, self._key.name)] = row
        return row

    def changed(self) -> list[R]:
        return [row for key, row in self.loaded.items() if row != self.before.get(key)]

    def save(self) -> None:
        unsaved = {key: row for key, row in self.loaded.items() if row != self._saved.get(key)}
        insert(self._db, self._table, [vars(r) for k, r in unsaved.items() if k not in self._saved])
        if old := [vars(row) | {"own": key} for key, row in unsaved.items() if key in self._saved]:
            self._db.execute(self._table.update().where(self._key == bindparam("own")), old)
        self._saved |= {key: copy(row) for key, row in unsaved.items()}


def among(
    db: Connection,
    query: Select[*tuple[Any, ...]],
    column: ColumnElement[Any],
    values: Iterable[Any],
) -> Iterator[Row[*tuple[Any, ...]]]:
    """The query's rows that have one of any number of values in a column."""
    for chunk in chunks(sorted(values), AT_ONCE):
        yield from db.execute(query.where(column.in_(chunk))).all()


def insert(db: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        db.execute(table.insert(), rows)


def delete(db: Connection, column: Any, values: Iterable[Any]) -> None:
    for chunk in chunks(sorted(values), AT_ONCE):
        db.execute(column.table.delete().where(column.in_(chunk)))


def read_facts(db: Connection) -> Facts:
    return Facts(**db.execute(select(schema.facts)).one()._asdict())
