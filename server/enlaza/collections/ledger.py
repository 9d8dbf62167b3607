"""One write to a collection: its documents, their items, and the groups' counts of those."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from msgspec import structs
from sqlalchemy import Connection, select

from enlaza.cluster.items import Item
from enlaza.cluster.naming import count_names
from enlaza.cluster.vote import count_votes
from enlaza.collections import schema
from enlaza.collections.entities import Entities
from enlaza.collections.keys import blocking_keys_of, document_key, hashed
from enlaza.collections.lookup import StoredItem
from enlaza.collections.records import Record
from enlaza.collections.rows import Facts, GroupRow, Rows, delete, insert
from enlaza.collections.storage import ERASED


class Ledger:
    """Clusters follow from groups, and `settle` brings them up to date at the end."""

    def __init__(self, db: Connection) -> None:
        self.db = db
        self._facts = Rows(db, schema.facts, Facts)
        self.facts = self._facts[1]
        self.groups = Rows(db, schema.groups, GroupRow)
        self.entities = Entities(db)
        self.documents: set[int] = set()
        """Those whose items have changed."""
        self.removed: Counter[int] = Counter()
        """How many stored mentions each group has lost."""
        self.flows: Counter[tuple[int, int]] = Counter()
        """How many of those went from one group to another, or back to the same."""

    def new_group(self) -> GroupRow:
        number = self.facts.next_number(schema.groups)
        return self.groups.add(GroupRow(number, self.facts.nil_id(number)))

    def put_documents(
        self, documents: Sequence[tuple[int | None, Record, Sequence[Item]]]
    ) -> list[int]:
        """Return their numbers. One that is stored already comes with its own, and keeps it."""
        self.delete_documents([number for number, _, _ in documents if number])
        numbers = [number or self.facts.next_number(schema.documents) for number, _, _ in documents]
        rows = [
            {
                "number": number,
                "key": document_key(record.id),
                "day": record.day,
                "record": structs.replace(record, packed_text=b""),
                "text": record.packed_text if self.facts.keeps_text else b"",
                # All of a document's named items share its bags, which are stored once.
                "terms": next((item.terms for item in items if item.words), b""),
                "entities": next((item.entities for item in items if item.words), b""),
            }
            for number, (_, record, items) in zip(numbers, documents, strict=True)
        ]
        insert(self.db, schema.documents, rows)
        self.facts.documents += len(rows)
        return numbers

    def delete_documents(self, numbers: Sequence[int]) -> None:
        """Their items are removed separately."""
        delete(self.db, schema.documents.c.number, numbers)
        self.facts.documents -= len(numbers)
        if numbers:
            self.db.info[ERASED] = True

    def add_items(self, placed: Iterable[tuple[int, int, Item]]) -> None:
        """Each comes after the numbers of its document and its group."""
        added = [StoredItem(self.facts.next_number(schema.items), *one) for one in placed]
        for version in dict.fromkeys(one.item.kb_version for one in added):
            self.note_version(version)
        insert(self.db, schema.items, [*map(_row, added)])
        keys = [{"key": k, "item": one.number} for one in added for k in blocking_keys_of(one.item)]
        insert(self.db, schema.blocking_keys, keys)
        self._count(added, 1)

    def remove_items(self, removed: Sequence[StoredItem]) -> None:
        for column in (schema.items.c.number, schema.blocking_keys.c.item):
            delete(self.db, column, [one.number for one in removed])
        self._count(removed, -1)
        for one in removed:
            self.removed[one.group] += len(one.item.members)

    def merge(self, old: GroupRow, into: GroupRow) -> None:
        items = schema.items
        if old.cluster != into.cluster:
            self.documents.update(self.documents_of(old))
        self.db.execute(items.update().filter_by(group=old.number).values(group=into.number))
        self.removed[old.number] += old.mentions
        self.flows[old.number, into.number] += old.mentions
        into.mentions += old.mentions
        into.votes, into.names = into.votes + old.votes, into.names + old.names
        into.exported_as = into.exported_as or old.exported_as
        old.successor, old.mentions, old.votes, old.names = into.number, 0, Counter(), Counter()

    def present(self, number: int) -> GroupRow:
        """The group with this number, or the one that has taken its items."""
        group = self.groups[number]
        while group.successor:
            group = self.groups[group.successor]
        return group

    def documents_of(self, group: GroupRow) -> Sequence[int]:
        return self.db.scalars(select(schema.items.c.document).filter_by(group=group.number)).all()

    def note_version(self, kb_version: str) -> None:
        if kb_version not in self.facts.kb_versions:
            self.facts.kb_versions += (kb_version,)

    def save(self) -> None:
        for rows in (self._facts, self.groups, self.entities.rows):
            rows.save()

    def _count(self, stored: Sequence[StoredItem], sign: int) -> None:
        by_group: defaultdict[int, list[Item]] = defaultdict(list)
        for one in stored:
            by_group[one.group].append(one.item)
            self.documents.add(one.document)
        self.groups.load(by_group)
        for number, items in by_group.items():
            group = self.groups[number]
            votes, names = count_votes(items, self.facts.kb_versions), count_names(items)
            group.mentions += sign * sum(len(item.members) for item in items)
            group.votes = group.votes + votes if sign > 0 else group.votes - votes
            group.names = group.names + names if sign > 0 else group.names - names


def _row(one: StoredItem) -> dict[str, object]:
    item = one.item
    return {
        "number": one.number,
        "document": one.document,
        "group": one.group,
        "name": hashed(item.key),
        "size": len(item.members),
        "body": structs.replace(item, document="", members=(), terms=b"", entities=b""),
        "members": [structs.replace(member, document_id="") for member in item.members],
    }
