"""The tables of a collection."""

import secrets
import sqlite3

FORMAT = 2

MENTIONS = """
CREATE TABLE mentions (
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE, place INTEGER NOT NULL,
    start_offset INTEGER NOT NULL, end_offset INTEGER NOT NULL, text TEXT NOT NULL, type TEXT,
    kind TEXT NOT NULL, kb_id TEXT, label TEXT, url TEXT, confidence REAL, path TEXT,
    PRIMARY KEY (item, place)
) WITHOUT ROWID
"""
_SCHEMA = f"""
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
{MENTIONS};
CREATE TABLE blocking_keys (
    key INTEGER, item INTEGER REFERENCES items ON DELETE CASCADE, PRIMARY KEY (key, item)
) WITHOUT ROWID;
CREATE INDEX blocking_keys_by_item ON blocking_keys (item)
"""


def create_tables(db: sqlite3.Connection) -> None:
    for statement in _SCHEMA.split(";"):
        db.execute(statement)
    db.execute("INSERT INTO facts VALUES (?, 0)", [secrets.token_bytes(16)])
