"""The documents, items and clusters of one collection, within one transaction."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple
from typing import Any, NamedTuple

import msgspec
from msgspec import structs

from enlaza.cluster.items import Item
from enlaza.cluster.likeness import name_keys
from enlaza.cluster.namesakes import context_keys
from enlaza.document import Link, Member, Route
from enlaza.kb.tables import key_of

_ITEMS = """
SELECT items.number, cluster, body, documents.id, terms, entities
FROM items JOIN documents ON documents.number = document
"""
_MEMBERS = """
SELECT id, place, start_offset, end_offset, text, type, kind, kb_id, label, url, confidence, path
FROM mentions JOIN items ON items.number = item JOIN documents ON documents.number = document
"""
_BY_NAME, _BY_OTHER_KEY = 16, 4
_decode = msgspec.msgpack.Decoder(Item).decode


class Row(NamedTuple):
    number: int
    id: str
    size: int
    """Its mentions."""

    @property
    def kb_id(self) -> str | None:
        return None if self.id.startswith("NIL") else self.id


def _hashed(name: str, key: object = 0) -> int:
    return key_of(f"{name}\0{key}") >> 1


class Tables:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    @property
    def document_count(self) -> int:
        return int(self._db.execute("SELECT documents FROM facts").fetchone()[0])

    def find(self, cluster_id: str) -> Row | None:
        """The cluster that has this id, or that has taken over from the one that had."""
        found = self._db.execute(
            "SELECT number, id, size FROM clusters WHERE number = "
            "(SELECT coalesce(successor, number) FROM clusters WHERE id = ?)",
            [cluster_id],
        ).fetchone()
        return Row(*found) if found else None

    def row(self, number: int) -> Row:
        query = "SELECT number, id, size FROM clusters WHERE number = ?"
        return Row(*self._db.execute(query, [number]).fetchone())

    def rows(self, after: int, limit: int, nil_only: bool, key: str | None) -> list[Row]:
        """The clusters in order of age. With a name key, those that have an item of that name."""
        named = "SELECT cluster FROM blocking_keys JOIN items ON number = item WHERE key = :key"
        query = (
            "SELECT number, id, size FROM clusters WHERE number > :after AND size > 0 "
            + "AND id GLOB 'NIL*' " * nil_only
            + f"AND number IN ({named}) " * (key is not None)
            + "ORDER BY number LIMIT :limit"
        )
        values = {"after": after, "limit": limit, "key": _hashed(key or "")}
        return [Row(*row) for row in self._db.execute(query, values)]

    def items(self, cluster: int, after: int, limit: int) -> dict[int, Item]:
        """A cluster's items by their numbers, the oldest first."""
        query = f"{_ITEMS} WHERE cluster = ? AND items.number > ? ORDER BY items.number LIMIT ?"
        return {number: item for number, _, item in self._read(query, cluster, after, limit)}

    def members(self, items: Sequence[int]) -> list[Member]:
        """The mentions of the items with these numbers, in the order of their documents' ids."""
        query = f"{_MEMBERS} WHERE item IN ({', '.join('?' * len(items))}) ORDER BY 1, 2"
        return [_member(*row) for row in self._db.execute(query, items)]

    def recall(self, items: Iterable[Item], seen: set[int]) -> Iterator[tuple[int, int, Item]]:
        """The latest items that share a blocking key with these: number, cluster and item."""
        latest = "SELECT item FROM blocking_keys WHERE key = ? ORDER BY item DESC LIMIT ?"
        for item in items:
            for key in _blocking_keys(item):
                if key not in seen:
                    seen.add(key)
                    limit = _BY_NAME if key == _hashed(item.key) else _BY_OTHER_KEY
                    yield from self._read(f"{_ITEMS} WHERE items.number IN ({latest})", key, limit)

    def items_in(self, document_id: str) -> Iterator[tuple[int, int, Item]]:
        return self._read(f"{_ITEMS} WHERE documents.id = ?", document_id)

    def delete_document(self, document_id: str) -> bool:
        sizes = self._db.execute(
            "SELECT size, cluster FROM items WHERE document = "
            "(SELECT number FROM documents WHERE id = ?)",
            [document_id],
        ).fetchall()
        self._db.executemany("UPDATE clusters SET size = size - ? WHERE number = ?", sizes)
        deleted = self._db.execute("DELETE FROM documents WHERE id = ?", [document_id]).rowcount
        self._db.execute("UPDATE facts SET documents = documents - ?", [deleted])
        return bool(deleted)

    def add_document(self, document_id: str, items: Sequence[Item]) -> int:
        """All of a document's named items share its bags, which are stored once."""
        bags = next(((item.terms, item.entities) for item in items if item.words), (b"", b""))
        self._db.execute("UPDATE facts SET documents = documents + 1")
        query = "INSERT INTO documents (id, terms, entities) VALUES (?, ?, ?)"
        return self._db.execute(query, [document_id, *bags]).lastrowid or 0

    def add_item(self, item: Item, document: int, cluster: int) -> None:
        own = structs.replace(item, document="", members=(), terms=b"", entities=b"")
        body = msgspec.msgpack.encode(own)
        number = self._db.execute(
            "INSERT INTO items (document, cluster, size, body) VALUES (?, ?, ?, ?)",
            [document, cluster, len(item.members), body],
        ).lastrowid
        mentions = [(number, m.place, *_columns(m)) for m in item.members]
        self._db.executemany(f"INSERT INTO mentions VALUES ({', '.join('?' * 12)})", mentions)
        rows = [(key, number) for key in _blocking_keys(item)]
        self._db.executemany("INSERT INTO blocking_keys VALUES (?, ?)", rows)
        query = "UPDATE clusters SET size = size + ? WHERE number = ?"
        self._db.execute(query, [len(item.members), cluster])

    def new_cluster(self, kb_id: str | None) -> Row:
        query = "SELECT salt, (SELECT coalesce(max(number), 0) + 1 FROM clusters) FROM facts"
        salt, number = self._db.execute(query).fetchone()
        suffix = hashlib.blake2b(number.to_bytes(8), key=salt, digest_size=8).hexdigest()
        row = Row(number, kb_id or f"NIL{suffix}", 0)
        self._db.execute("INSERT INTO clusters (number, id, size) VALUES (?, ?, ?)", row)
        return row

    def merge(self, old: int, into: int) -> None:
        values = {"old": old, "into": into}
        for statement in (
            "UPDATE items SET cluster = :into WHERE cluster = :old",
            "UPDATE clusters SET size = size + (SELECT size FROM clusters WHERE number = :old) "
            "WHERE number = :into",
            "UPDATE clusters SET size = 0, successor = :into "
            "WHERE number = :old OR successor = :old",
        ):
            self._db.execute(statement, values)

    def _read(self, query: str, *values: object) -> Iterator[tuple[int, int, Item]]:
        for number, cluster, body, document, terms, entities in self._db.execute(
            query, values
        ).fetchall():
            item = structs.replace(_decode(body), document=document, terms=terms, entities=entities)
            yield number, cluster, item


def _columns(member: Member) -> tuple[object, ...]:
    link = astuple(member.link) if member.link else (None,) * 5
    return member.start, member.end, member.text, member.type, member.kind, *link


def _member(*row: Any) -> Member:
    *own, kb_id, label, url, confidence, path = row
    link = Link(kb_id, label or "", url, confidence, Route(path)) if kb_id else None
    return msgspec.convert([*own, link], Member)


def _blocking_keys(item: Item) -> list[int]:
    if not item.words:
        return []
    found = [_hashed(item.key, key) for key in ([0] if item.sure_id else context_keys(item))]
    return [*dict.fromkeys([*found, *(_hashed("", key) for key in sorted(name_keys(item)))])]
