"""The documents, items and clusters of one collection, within one transaction."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import msgspec
from msgspec import structs

from enlaza.cluster.items import Item
from enlaza.cluster.likeness import blocking_keys
from enlaza.cluster.namesakes import clues
from enlaza.kb.tables import key_of

_ITEMS = """
SELECT items.number, cluster, body, documents.id, terms, entities
FROM items JOIN documents ON documents.number = document
"""
_BY_NAME, _BY_CLUE = 16, 4
_decode = msgspec.msgpack.Decoder(Item).decode


class Row(NamedTuple):
    number: int
    id: str
    size: int
    """Its mentions."""

    @property
    def kb_id(self) -> str | None:
        return None if self.id.startswith("NIL") else self.id


def name_clue(key: str, clue: object = 0) -> int:
    return key_of(f"{key}\0{clue}") >> 1


class Collection:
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
        named = "SELECT cluster FROM clues JOIN items ON number = item WHERE clue = :clue"
        query = (
            "SELECT number, id, size FROM clusters WHERE number > :after AND size > 0 "
            + "AND id GLOB 'NIL*' " * nil_only
            + f"AND number IN ({named}) " * (key is not None)
            + "ORDER BY number LIMIT :limit"
        )
        values = {"after": after, "limit": limit, "clue": name_clue(key or "")}
        return [Row(*row) for row in self._db.execute(query, values)]

    def items(self, cluster: int, after: int, limit: int) -> dict[int, Item]:
        """A cluster's items by their numbers, the oldest first."""
        query = f"{_ITEMS} WHERE cluster = ? AND items.number > ? ORDER BY items.number LIMIT ?"
        return {number: item for number, _, item in self._read(query, cluster, after, limit)}

    def recall(self, items: Iterable[Item], seen: set[int]) -> Iterator[tuple[int, int, Item]]:
        """The latest stored items that share a clue with these: number, cluster and item."""
        latest = "SELECT item FROM clues WHERE clue = ? ORDER BY item DESC LIMIT ?"
        for item in items:
            for clue in _clues(item):
                if clue not in seen:
                    seen.add(clue)
                    limit = _BY_NAME if clue == name_clue(item.key) else _BY_CLUE
                    yield from self._read(f"{_ITEMS} WHERE items.number IN ({latest})", clue, limit)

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
        body = msgspec.msgpack.encode(structs.replace(item, document="", terms=b"", entities=b""))
        number = self._db.execute(
            "INSERT INTO items (document, cluster, size, body) VALUES (?, ?, ?, ?)",
            [document, cluster, len(item.members), body],
        ).lastrowid
        rows = [(clue, number) for clue in _clues(item)]
        self._db.executemany("INSERT INTO clues VALUES (?, ?)", rows)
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


def _clues(item: Item) -> list[int]:
    if not item.words:
        return []
    found = [name_clue(item.key, clue) for clue in ([0] if item.sure_id else clues(item))]
    return [*dict.fromkeys([*found, *(name_clue("", key) for key in sorted(blocking_keys(item)))])]
