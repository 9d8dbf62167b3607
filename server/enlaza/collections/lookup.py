"""Finding a collection's clusters, documents and items by their ids and numbers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from msgspec import structs
from sqlalchemy import ColumnElement, Connection, Row, select

from enlaza.cluster.items import Item
from enlaza.cluster.naming import named_cluster
from enlaza.collections.keys import document_key
from enlaza.collections.records import Record, date_of
from enlaza.collections.rows import among
from enlaza.collections.schema import clusters, documents, entities, groups, items
from enlaza.document import Cluster
from enlaza.errors import NotFoundError


class StoredItem(NamedTuple):
    number: int
    document: int
    group: int
    item: Item


def find_group(db: Connection, nil_id: str) -> int | None:
    """The group that was given this id, or the one that has taken its items."""
    query = select(groups.c.number, groups.c.successor)
    row = db.execute(query.where(groups.c.nil_id == nil_id)).first()
    while row and row.successor:
        row = db.execute(query.where(groups.c.number == row.successor)).first()
    return row.number if row else None


def find_cluster(db: Connection, cluster_id: str) -> int:
    """The number of the cluster that has this id, or that has taken over from the one that had."""
    query, present = select(clusters.c.number, clusters.c.mentions), cluster_id
    if "\0" in cluster_id:  # PostgreSQL cannot even look for it.
        row = None
    elif group := find_group(db, cluster_id):
        own = select(groups.c.cluster).where(groups.c.number == group).scalar_subquery()
        row = db.execute(query.where(clusters.c.number == own)).first()
    else:
        present = db.scalar(select(entities.c.present_id).filter_by(id=cluster_id)) or cluster_id
        row = db.execute(query.where(clusters.c.id == present)).first()
    if not row or not row.mentions:
        why = ", since its documents were deleted or its mentions have another link now"
        advice = why if row else "; give a cluster's id, which a search by name finds"
        raise NotFoundError(f"the collection has no cluster {cluster_id[:200]!r}{advice}")
    return int(row.number)


def read_clusters(db: Connection, numbers: Iterable[int]) -> dict[int, Cluster]:
    """Without their members."""
    query = select(clusters, entities.c.labels).outerjoin(entities, entities.c.id == clusters.c.id)
    return {
        row.number: replace(
            named_cluster(row.id, row.names, row.labels, (), row.mentions, row.documents),
            first_date=date_of(row.first_day),
            last_date=date_of(row.last_day),
        )
        for row in among(db, query, clusters.c.number, numbers)
    }


def find_documents(db: Connection, ids: Iterable[str]) -> dict[str, tuple[int, Record]]:
    """The number and the record, without its text, of each that is there."""
    query = select(documents.c.number, documents.c.record)
    found = among(db, query, documents.c.key, {*map(document_key, ids)})
    return {record.id: (number, record) for number, record in found}


def require_documents(db: Connection, ids: Sequence[str], outcome: str = "") -> dict[str, int]:
    found = find_documents(db, ids)
    for document_id in ids:
        if document_id not in found:
            raise NotFoundError(
                f"the collection has no document {document_id[:200]!r}{outcome}; "
                "`enlaza collection documents` lists their ids"
            )
    return {document_id: found[document_id][0] for document_id in ids}


def read_records(db: Connection, numbers: Iterable[int]) -> dict[int, Record]:
    """With their text, if it is kept."""
    query = select(documents.c.number, documents.c.record, documents.c.text)
    return {
        number: structs.replace(record, packed_text=text)
        for number, record, text in among(db, query, documents.c.number, numbers)
    }


def read_items(
    db: Connection, column: ColumnElement[int], values: Iterable[int], members: bool = True
) -> Iterator[StoredItem]:
    """The items with one of these values in a column. Clustering reads no members."""
    query = select(
        *items.c["number", "document", "group", "body"],
        *documents.c["record", "terms", "entities"],
        *[items.c.members] * members,
    ).join(documents, documents.c.number == items.c.document)
    for row in among(db, query.order_by(items.c.number), column, values):
        yield StoredItem(row.number, row.document, row.group, _whole(row, members))


def _whole(row: Row[*tuple[Any, ...]], with_members: bool) -> Item:
    id_ = row.record.id
    members = (structs.replace(m, document_id=id_) for m in (row.members if with_members else ()))
    item: Item = structs.replace(
        row.body, document=id_, members=tuple(members), terms=row.terms, entities=row.entities
    )
    return item
