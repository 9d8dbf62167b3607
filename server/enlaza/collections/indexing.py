"""Keeping up to date what the questions read: clusters' documents, dates, types and names."""

from collections import Counter

from sqlalchemy import func, select

from enlaza.cluster.naming import Labels, every_name, is_named, type_of
from enlaza.collections.keys import search_keys
from enlaza.collections.ledger import Ledger
from enlaza.collections.records import UNDATED
from enlaza.collections.rows import AT_ONCE, ClusterRow, Rows, among, delete, insert
from enlaza.collections.schema import appearances, clusters, documents, groups, items, words
from enlaza.document import Changes
from enlaza.steps import Steps, chunks

_APPEARANCES = (
    select(groups.c.cluster, documents.c.day, items.c.document, func.sum(items.c.size))
    .join_from(items, groups, groups.c.number == items.c.group)
    .join(documents, documents.c.number == items.c.document)
    .group_by(groups.c.cluster, documents.c.day, items.c.document)
)
_DAYS = select(
    clusters.c.number,
    *(
        select(end(appearances.c.day))
        .where(appearances.c.cluster == clusters.c.number, appearances.c.day > UNDATED)
        .scalar_subquery()
        for end in (func.min, func.max)
    ),
)


def count_documents(ledger: Ledger, rows: Rows[ClusterRow]) -> Steps[None]:
    """Note anew which clusters the changed documents mention. The groups must be saved."""
    db, gained = ledger.db, Counter[int]()
    mentioned = select(appearances.c.cluster)
    for chunk in chunks(sorted(ledger.documents), AT_ONCE):
        own = appearances.c.document.in_(chunk)
        gained.subtract(db.scalars(mentioned.where(own)).all())
        db.execute(appearances.delete().where(own))
        found = _APPEARANCES.where(items.c.document.in_(chunk))
        db.execute(appearances.insert().from_select([*appearances.c], found))
        gained.update(db.scalars(mentioned.where(own)).all())
        yield
    rows.load(gained)
    rows.save()
    for number, first, last in among(db, _DAYS, clusters.c.number, gained):
        row = rows[number]
        row.documents += gained[number]
        row.first_day, row.last_day = first or UNDATED, last or UNDATED


def index_names(ledger: Ledger, rows: Rows[ClusterRow], changes: Changes) -> Steps[None]:
    entities = ledger.entities.rows
    relabelled = {
        row.id
        for row in entities.changed()
        if row.id not in entities.before or row.labels != entities.before[row.id].labels
    }
    changed = {
        row.number: row for row in (*rows.changed(), *rows.having(clusters.c.id, relabelled))
    }
    entities.load(row.id for row in changed.values() if not row.is_nil)
    for chunk in chunks([*changed.values()], AT_ONCE):
        keys: dict[int, set[int]] = {}
        for row in chunk:
            row.type, row.is_nominal = type_of(row.names), row.is_nil and not is_named(row.names)
            entity, before = entities.loaded.get(row.id), rows.before.get(row.number)
            is_emptied = before and before.mentions and not row.mentions
            if entity and is_emptied and row.id not in changes.id_changes:  # So it was deleted.
                entity.labels, entity.kb_version = None, ""
            names = every_name(row.names)
            if not before or names != every_name(before.names) or row.id in relabelled:
                keys[row.number] = _keys(names, entity.labels if entity and names else None)
        delete(ledger.db, words.c.cluster, keys)
        insert(ledger.db, words, [{"key": k, "cluster": n} for n in keys for k in keys[n]])
        yield


def _keys(names: set[str], labels: Labels | None) -> set[int]:
    known = (labels.label, *labels.by_language.values(), *labels.others) if labels else ()
    return {key for whole, parts in map(search_keys, {*names, *known}) for key in (whole, *parts)}
