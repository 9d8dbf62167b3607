"""Bringing a collection of format 1, which is always in SQLite, up to date."""

from collections.abc import Callable

import msgspec
from sqlalchemy import Connection

from enlaza.cluster.items import Item
from enlaza.cluster.naming import Labels
from enlaza.collections import schema
from enlaza.collections.keys import document_key
from enlaza.collections.ledger import Ledger
from enlaza.collections.records import UNDATED, Record
from enlaza.collections.rows import AT_ONCE, EntityRow, Facts, GroupRow, insert
from enlaza.collections.settling import settle
from enlaza.document import Member
from enlaza.kb.index import KnowledgeBase
from enlaza.steps import Steps
from enlaza_client import wire
from enlaza_client.nil import is_nil_id
from enlaza_client.v1 import entity_service_pb2 as pb

_OLD_TABLES = "clues", "items", "clusters", "documents", "facts"
_ITEMS = """
SELECT document, cluster, body, terms, entities
FROM old_items JOIN old_documents ON old_documents.number = document ORDER BY old_items.number
"""


def migrate_from_format_1(db: Connection, kb: Callable[[], KnowledgeBase]) -> Steps[None]:
    """Run this within a transaction. Each cluster becomes one group, and keeps its id."""
    for table in _OLD_TABLES:
        db.exec_driver_sql(f"ALTER TABLE {table} RENAME TO old_{table}")
    schema.TABLES.create_all(db, checkfirst=False)
    salt, count = db.exec_driver_sql("SELECT salt, documents FROM old_facts").one()
    last = {
        new: db.exec_driver_sql(f"SELECT coalesce(max(number), 0) FROM old_{old}").scalar_one()
        for new, old in (("documents", "documents"), ("groups", "clusters"))
    }
    insert(db, schema.facts, [vars(Facts(False, salt=salt, documents=count, last_numbers=last))])
    ledger, ids = Ledger(db), dict[int, str]()
    for number, id_, successor in db.exec_driver_sql(
        "SELECT number, id, successor FROM old_clusters"
    ):
        nil_id = id_ if is_nil_id(id_) else ledger.facts.nil_id(number)
        ledger.groups.add(GroupRow(number, nil_id, successor))
        ids |= {} if successor else {number: id_}
    yield from _copy_documents(db)
    for rows in db.exec_driver_sql(_ITEMS).partitions(AT_ONCE):
        placed = [(document, cluster, _item(*rest)) for document, cluster, *rest in rows]
        ledger.add_items(placed)
        for link in (m.link for _, _, item in placed for m in item.members if m.link):
            if link.kb_id not in ledger.entities.rows.loaded:
                row = EntityRow(link.kb_id, link.kb_id, labels=Labels(link.label))
                ledger.entities.rows.add(row)
        yield
    # Format 1 kept no labels but those of the links, so a KB that has the entity gives the rest.
    for kb_id in (id_ for id_ in ids.values() if not is_nil_id(id_)):
        if entity := kb().by_id(kb_id):
            ledger.entities.label(entity)
    yield from settle(ledger, ids)
    for table in _OLD_TABLES:
        db.exec_driver_sql(f"DROP TABLE old_{table}")


def _copy_documents(db: Connection) -> Steps[None]:
    query = "SELECT number, id, terms, entities FROM old_documents"
    for rows in db.exec_driver_sql(query).partitions(AT_ONCE):
        new = [
            {"key": document_key(id_), "record": Record(id_), "day": UNDATED, "text": b""}
            | {"number": number, "terms": terms, "entities": entities}
            for number, id_, terms, entities in rows
        ]
        insert(db, schema.documents, new)
        yield


def _item(encoded: bytes, terms: bytes, entities: bytes) -> Item:
    """An item's body held its mentions, as protobuf messages."""
    body = msgspec.msgpack.decode(encoded)
    members = [_member(place, packed) for place, packed in body["members"]]
    return msgspec.convert(body | {"members": members, "terms": terms, "entities": entities}, Item)


def _member(place: int, packed: bytes) -> Member:
    m = wire.read_mention(pb.Mention.FromString(packed))
    fields = "kb_id", "label", "url", "confidence", "path"
    link = {field: getattr(m, field) for field in fields} | {"label": m.label or ""}
    own = "", place, m.start, m.end, m.text, m.type, m.kind
    return msgspec.convert([*own, link if m.kb_id else None], Member)
