"""Bringing a collection of format 1 up to date. There, an item's body held its mentions."""

import sqlite3

import msgspec

from enlaza.collections.schema import MENTIONS
from enlaza_client import wire
from enlaza_client.v1 import entity_service_pb2 as pb

_ITEMS_AT_ONCE = 1_000


def migrate_from_format_1(db: sqlite3.Connection) -> None:
    """Run this within a transaction, so that all of it happens or none."""
    for statement in (
        MENTIONS,
        "ALTER TABLE clues RENAME TO blocking_keys",
        "ALTER TABLE blocking_keys RENAME COLUMN clue TO key",
        "DROP INDEX clues_by_item",
        "CREATE INDEX blocking_keys_by_item ON blocking_keys (item)",
    ):
        db.execute(statement)
    last = 0
    query = f"SELECT number, body FROM items WHERE number > ? ORDER BY 1 LIMIT {_ITEMS_AT_ONCE}"
    while items := db.execute(query, [last]).fetchall():
        for last, encoded in items:
            body = msgspec.msgpack.decode(encoded)
            rows = [(last, place, *_columns(packed)) for place, packed in body["members"]]
            db.executemany(f"INSERT INTO mentions VALUES ({', '.join('?' * 12)})", rows)
            without_members = msgspec.msgpack.encode(body | {"members": []})
            db.execute("UPDATE items SET body = ? WHERE number = ?", [without_members, last])


def _columns(packed: bytes) -> tuple[object, ...]:
    m = wire.read_mention(pb.Mention.FromString(packed))
    return m.start, m.end, m.text, m.type, m.kind, m.kb_id, m.label, m.url, m.confidence, m.path
