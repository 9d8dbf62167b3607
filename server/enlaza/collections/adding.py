"""Adding documents to a collection, or replacing those that it has."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from enlaza.cluster.clusterer import Mode, find_groups
from enlaza.cluster.groups import Group
from enlaza.cluster.items import Item
from enlaza.cluster.naming import members_of
from enlaza.cluster.pairs import PairClassifier
from enlaza.collections import schema
from enlaza.collections.ledger import Ledger
from enlaza.collections.lookup import (
    StoredItem,
    find_documents,
    find_group,
    read_clusters,
    read_items,
)
from enlaza.collections.recall import recall
from enlaza.collections.records import Record
from enlaza.collections.rows import AT_ONCE, GroupRow
from enlaza.collections.settling import settle
from enlaza.document import Cluster, Clustering, Kind
from enlaza.errors import CollectionError
from enlaza.kb.index import KnowledgeBase
from enlaza.names.keys import name_key
from enlaza.steps import Steps, chunks
from enlaza_client.nil import is_nil_id


def exported_id(collection: str, nil_id: str) -> str:
    """The KB id under which `enlaza collection export` writes a NIL cluster."""
    return f"{collection}:{nil_id.removeprefix('NIL')}"


@dataclass(frozen=True, slots=True)
class Adder:
    ledger: Ledger
    collection: str
    kb: KnowledgeBase
    classifier: PairClassifier
    mode: Mode

    def add(
        self,
        documents: Mapping[str, Sequence[Item]],
        records: Mapping[str, Record],
        protect_other_sources: bool = False,
    ) -> Steps[Clustering]:
        """A document that is already there is replaced, after its items have served as evidence."""
        ledger = self.ledger
        replaced = find_documents(ledger.db, documents)
        if protect_other_sources:
            _check_sources(records, replaced)
        old: list[StoredItem] = []
        for numbers in chunks([number for number, _ in replaced.values()], AT_ONCE):
            old += read_items(ledger.db, schema.items.c.document, numbers)
            yield
        ledger.groups.load(one.group for one in old)
        new = [item for items in documents.values() for item in items]
        yield from self._consult_kb(new)

        forerunners = dict(_forerunners(old, documents))
        placed = [
            (before.group, item)
            for item in new
            if (before := forerunners.get(item.digest)) and self._stays(before, item)
        ]
        staying = {item.digest for _, item in placed}
        rest = [item for item in new if item.digest not in staying]
        stored = yield from recall(ledger, rest, old, self.kb)
        groups = yield from find_groups(rest, self.classifier, self.mode, stored)

        for chunk in chunks(old, AT_ONCE):
            ledger.remove_items(chunk)
            yield
        for some in chunks(groups, AT_ONCE // 10):
            for group in some:
                number = self._row_for(group).number
                placed += [(number, item) for item in group.items]
            yield
        placed = [(ledger.present(number).number, item) for number, item in placed]
        for number, item in placed:
            if before := forerunners.get(item.digest):
                ledger.flows[before.group, number] += len(item.members)
        yield from self._store(documents, records, replaced, placed)
        changes = yield from settle(ledger)
        clusters = yield from self._clusters(placed)
        return Clustering(
            clusters, sorted(replaced), id_changes=changes.id_changes, moves=changes.moves
        )

    def _consult_kb(self, items: Sequence[Item]) -> Steps[None]:
        ledger, version = self.ledger, self.kb.manifest.fingerprint
        if version not in ledger.facts.kb_versions:
            yield from ledger.entities.follow_new_ids(self.kb)
        linked = {item.kb_id: item for item in items if item.kb_id}
        for chunk in chunks([*linked], AT_ONCE):
            ledger.entities.look_up(chunk, self.kb)
            current = (linked[kb_id] for kb_id in chunk if linked[kb_id].kb_version == version)
            links = (m.link for item in current for m in item.members if m.link)
            ledger.entities.accept(links, self.kb)
            for kb_id in chunk:
                nil_id = f"NIL{kb_id.rpartition(':')[2]}"
                is_ours = exported_id(self.collection, nil_id) == kb_id
                if is_ours and (number := find_group(ledger.db, nil_id)):
                    ledger.groups[number].exported_as = kb_id
            yield
        ledger.note_version(version)

    def _stays(self, before: StoredItem, item: Item) -> bool:
        """An item that is sent again keeps its group if it is unchanged, or was corrected."""
        is_same = all(
            getattr(before.item, field) == getattr(item, field)
            for field in ("digest", "words", "kb_id")
        )
        return is_same or bool(self.ledger.groups[before.group].correction)

    def _row_for(self, group: Group) -> GroupRow:
        """Of the stored groups that it joins, the oldest whose NIL id is in use stays."""
        ledger = self.ledger
        if not group.stored:
            return ledger.new_group()
        ranked = sorted(group.stored, key=lambda s: (not is_nil_id(s.cluster_id), s.number))
        kept, *others = (ledger.groups[one.number] for one in ranked)
        for other in others:
            ledger.merge(other, kept)
        return kept

    def _store(
        self,
        documents: Mapping[str, Sequence[Item]],
        records: Mapping[str, Record],
        replaced: Mapping[str, tuple[int, Record]],
        placed: Sequence[tuple[int, Item]],
    ) -> Steps[None]:
        numbers: dict[str, int] = {}
        for ids in chunks(sorted(documents), AT_ONCE):
            rows = [(replaced.get(i, (None,))[0], records[i], documents[i]) for i in ids]
            numbers |= zip(ids, self.ledger.put_documents(rows), strict=True)
            yield
        for chunk in chunks(placed, AT_ONCE):
            self.ledger.add_items((numbers[item.document], group, item) for group, item in chunk)
            yield

    def _clusters(self, placed: Sequence[tuple[int, Item]]) -> Steps[list[Cluster]]:
        """The clusters that these items are in, with only their members."""
        items: defaultdict[int, list[Item]] = defaultdict(list)
        for group, item in placed:
            items[self.ledger.groups[group].cluster or 0].append(item)
        clusters: list[Cluster] = []
        for numbers in chunks([*items], AT_ONCE):
            found = read_clusters(self.ledger.db, numbers)
            clusters += (replace(found[n], members=members_of(items[n])) for n in numbers)
            yield
        return clusters


def _check_sources(
    records: Mapping[str, Record], replaced: Mapping[str, tuple[int, Record]]
) -> None:
    for _, old in replaced.values():
        new = records[old.id]
        if old.source and old.source != new.source and old.digest != new.digest:
            raise CollectionError(
                f"the collection has a document {old.id[:200]!r} from {old.source[:500]}, and "
                f"another with that id from {new.source[:500] or 'elsewhere'} would replace it, so "
                "nothing was stored; give it an id of its own (if each file numbers its rows, "
                'pass --id-field ""), or pass --replace to lose the stored one'
            )


def _forerunners(
    old: Sequence[StoredItem], documents: Mapping[str, Sequence[Item]]
) -> Iterator[tuple[int, StoredItem]]:
    """By a new item's digest, the item that it was in the earlier version of its document."""
    earlier: defaultdict[tuple[str, object], list[StoredItem]] = defaultdict(list)
    for one in old:
        for mark in _marks(one.item):
            earlier[one.item.document, mark].append(one)
    for document_id in {one.item.document for one in old}:
        for item in documents[document_id]:
            found = (earlier.get((document_id, mark)) for mark in _marks(item))
            if alike := next(filter(None, found), None):
                yield item.digest, alike[0]


def _marks(item: Item) -> list[object]:
    """What tells an item again in an edited text, the surest first."""
    kind = Kind.NAM if item.words else Kind.NOM
    names = dict.fromkeys([item.name, *(m.text for m in item.members if m.kind is kind)])
    keys = [(kind, name_key(name)) for name in names]
    return [(item.digest, item.words), (keys[0], item.kb_id), *keys]
