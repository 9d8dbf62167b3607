"""What a collection knows of the KB's entities, so that reading it needs no KB."""

from collections.abc import Iterable

from sqlalchemy import Connection, select

from enlaza.cluster.naming import Labels, labels_of
from enlaza.collections import schema
from enlaza.collections.rows import EntityRow, Rows
from enlaza.document import Link
from enlaza.kb.entity import Entity
from enlaza.kb.index import KnowledgeBase
from enlaza.steps import Steps, chunks

_A_STEP = 500


class Entities:
    def __init__(self, db: Connection) -> None:
        self._db = db
        self.rows = Rows(db, schema.entities, EntityRow)
        self.changed: set[str] = set()
        """The ids whose entities this transaction found renamed, gone or back."""

    def latest(self, kb_id: str) -> str:
        """The id that the entity has now, or had last. Load its row first."""
        row = self.rows.loaded.get(kb_id)
        return row.present_id if row else kb_id

    def present(self, kb_id: str) -> str | None:
        """None if the KB no longer has the entity. Load its row first."""
        row = self.rows.loaded.get(kb_id)
        return None if row and row.is_gone else self.latest(kb_id)

    def look_up(self, kb_ids: Iterable[str], kb: KnowledgeBase) -> None:
        """Bring these up to date with the KB, each once for a version of it."""
        self.rows.load(ids := {*kb_ids})
        for kb_id in sorted(ids):
            row = self._row(kb_id)
            if row.kb_version != kb.manifest.fingerprint:
                self._update(row, _entity(row, kb), kb)

    def accept(self, links: Iterable[Link], kb: KnowledgeBase) -> None:
        """Links that were made with this KB are taken at their word."""
        labels = {link.kb_id: link.label for link in links}
        self.look_up(labels, kb)
        for row in (self.rows[kb_id] for kb_id in labels):
            if row.is_gone:
                row.is_gone, row.labels = False, row.labels or Labels(labels[row.id])

    def follow_new_ids(self, kb: KnowledgeBase) -> Steps[None]:
        """Find every entity that the KB has under another id than before."""
        known = self._db.execute(select(schema.entities.c.id, schema.entities.c.present_id)).all()
        for chunk in chunks(known, _A_STEP):
            renamed = (
                old for old, now in chunk if (entity := kb.resolve(now)) and entity.id != now
            )
            self.look_up(renamed, kb)
            yield

    def label(self, entity: Entity) -> None:
        self.rows.load([entity.id])
        self._row(entity.id).labels = labels_of(entity)

    def _row(self, kb_id: str) -> EntityRow:
        return self.rows.loaded.get(kb_id) or self.rows.add(EntityRow(kb_id, kb_id))

    def _update(self, row: EntityRow, entity: Entity | None, kb: KnowledgeBase) -> None:
        before = self.present(row.id)
        row.kb_version, row.is_gone = kb.manifest.fingerprint, entity is None
        if self.present(row.id) != before or (entity and entity.id != before):
            self.changed |= {row.id, row.present_id}
        if entity:
            row.present_id = entity.id
            self.label(entity)


def _entity(row: EntityRow, kb: KnowledgeBase) -> Entity | None:
    return kb.resolve(row.present_id) or kb.resolve(row.id)
