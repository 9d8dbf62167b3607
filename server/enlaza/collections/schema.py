"""The tables of a collection, which are the same in every store.

A document has items, an item is in a group, and a group is in the cluster that it votes for.
"""

from collections import Counter
from typing import Any

import msgspec
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

from enlaza.cluster.items import Item
from enlaza.cluster.naming import Labels
from enlaza.collections.records import Record
from enlaza.collections.values import Correction, Effect
from enlaza.document import Member

FORMAT = 2

TABLES = MetaData()
_Number = BigInteger().with_variant(Integer, "sqlite")


class _Packed(TypeDecorator[Any]):
    """A value in MessagePack. Users' text is stored so, as PostgreSQL's own refuses some."""

    impl = LargeBinary
    cache_ok = True

    def __init__(self, kind: Any) -> None:
        super().__init__()
        self.kind, self._decode = kind, msgspec.msgpack.Decoder(kind).decode

    def process_bind_param(self, value: Any, dialect: Dialect) -> bytes | None:
        return None if value is None else msgspec.msgpack.encode(value)

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return None if value is None else self._decode(value)


class _Tally(TypeDecorator[Any]):
    impl = _Packed(list[tuple[tuple[str, str], int]])
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> Any:
        return [*value.items()]

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return Counter(dict(value))


def _table(name: str, key: str, /, **columns: Any) -> Table:
    """Numbers are handed out under the write lock, and never by the database."""
    keys = key.split()
    return Table(
        name,
        TABLES,
        *(Column(n, t, primary_key=n in keys, autoincrement=False) for n, t in columns.items()),
        sqlite_with_rowid=len(keys) == 1,
    )


facts = _table(
    "facts",
    "number",
    number=_Number,
    format=Integer,
    salt=LargeBinary,
    keeps_text=Boolean,
    documents=_Number,
    kb_versions=_Packed(tuple[str, ...]),
    last_numbers=_Packed(dict[str, int]),
)
documents = _table(
    "documents",
    "number",
    number=_Number,
    key=LargeBinary,
    day=Integer,
    record=_Packed(Record),
    terms=LargeBinary,
    entities=LargeBinary,
    text=LargeBinary,
)
items = _table(
    "items",
    "number",
    number=_Number,
    document=_Number,
    group=_Number,
    name=BigInteger,
    size=Integer,
    body=_Packed(Item),
    members=_Packed(tuple[Member, ...]),
)
# A row outlives its items, so that an id is never reused and an old one still resolves.
groups = _table(
    "groups",
    "number",
    number=_Number,
    nil_id=Text,
    successor=_Number,
    cluster=_Number,
    mentions=_Number,
    votes=_Tally,
    names=_Tally,
    exported_as=Text,
    correction=_Number,
    ruling=Text,
    is_firm=Boolean,
)
clusters = _table(
    "clusters",
    "number",
    number=_Number,
    id=Text,
    type=Text,
    is_nil=Boolean,
    is_nominal=Boolean,
    mentions=_Number,
    documents=_Number,
    first_day=Integer,
    last_day=Integer,
    names=_Tally,
)
entities = _table(
    "entities",
    "id",
    id=Text,
    present_id=Text,
    is_gone=Boolean,
    kb_version=Text,
    labels=_Packed(Labels),
)
corrections = _table(
    "corrections",
    "number",
    number=_Number,
    correction=_Packed(Correction),
    effects=_Packed(tuple[Effect, ...]),
)

# These three follow from the tables above. They find what new items may join, what a cluster's
# documents are, and which clusters a word names.
blocking_keys = _table("blocking_keys", "key item", key=BigInteger, item=_Number)
appearances = _table(
    "appearances",
    "cluster day document",
    cluster=_Number,
    day=Integer,
    document=_Number,
    mentions=Integer,
)
words = _table("words", "key cluster", key=BigInteger, cluster=_Number)

Index("documents_by_key", documents.c.key, unique=True)
Index("items_in_document", items.c.document)
Index("items_in_group", items.c.group, items.c.name, items.c.number)
Index("groups_by_nil_id", groups.c.nil_id, unique=True)
Index("groups_in_cluster", groups.c.cluster)
Index("clusters_by_id", clusters.c.id, unique=True)
Index("clusters_by_mentions", clusters.c.mentions.desc(), clusters.c.number)
Index("clusters_by_documents", clusters.c.documents.desc(), clusters.c.number)
Index("clusters_by_first_day", clusters.c.first_day, clusters.c.number)
Index("blocking_keys_by_item", blocking_keys.c.item)
Index("appearances_in_document", appearances.c.document, appearances.c.cluster)
Index("words_of_cluster", words.c.cluster)
