"""Adding documents to a collection. The work depends on what is added, not on what is stored."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from enlaza.cluster.clusterer import Group, Mode, Stored, find_groups
from enlaza.cluster.items import Item
from enlaza.cluster.pairs import PairClassifier
from enlaza.collections.tables import Row, Tables
from enlaza.steps import Steps, chunks

_EXEMPLARS = 10
_A_STEP = 50


@dataclass(frozen=True, slots=True)
class Added:
    clusters: list[tuple[Row, list[Item]]]
    """Each cluster that got new items, with those."""
    successors: dict[str, str]
    """For each id that was retired, the one that it now resolves to."""


def exported_id(collection: str, nil_id: str) -> str:
    """The KB id under which `enlaza collection export` writes a NIL cluster."""
    return f"{collection}:{nil_id.removeprefix('NIL')}"


def add_documents(
    tables: Tables,
    name: str,
    documents: Mapping[str, Sequence[Item]],
    classifier: PairClassifier,
    mode: Mode,
) -> Steps[Added]:
    """A document that is already there is replaced, after its old items have served as evidence."""
    unchanged, stored = yield from _recall(tables, name, documents)
    items = [item for items in documents.values() for item in items if item.digest not in unchanged]
    groups = yield from find_groups(items, classifier, mode, stored)

    numbers: dict[str, int] = {}
    for chunk in chunks(sorted(documents), _A_STEP):
        for document_id in chunk:
            tables.delete_document(document_id)
            numbers[document_id] = tables.add_document(document_id, documents[document_id])
        yield
    placed: defaultdict[int, list[Item]] = defaultdict(list)
    retired: dict[int, tuple[str, Row]] = {}
    for group in groups:
        row = _row_for(tables, group)
        placed[row.number] += group.items
        for old in (one.number for one in group.stored if one.number != row.number):
            retired[old] = tables.row(old).id, row
            tables.merge(old, row.number)
    for number, item in unchanged.values():
        placed[retired[number][1].number if number in retired else number].append(item)
    for batch in chunks(
        [(item, number) for number in placed for item in placed[number]], 10 * _A_STEP
    ):
        for item, number in batch:
            tables.add_item(item, numbers[item.document], number)
        yield
    clusters = [(tables.row(number), items) for number, items in placed.items()]
    return Added(clusters, {old: row.id for old, row in retired.values()})


def _recall(
    tables: Tables, name: str, documents: Mapping[str, Sequence[Item]]
) -> Steps[tuple[dict[int, tuple[int, Item]], list[Stored]]]:
    """The items sent again unchanged, with their clusters, and what the rest may join."""
    found: defaultdict[int, dict[int, Item]] = defaultdict(dict)
    unchanged: dict[int, tuple[int, Item]] = {}
    exported: dict[int, str] = {}
    seen: set[int] = set()
    for document_id in sorted(documents):
        new = {item.digest: item for item in documents[document_id]}
        for number, cluster_, old in tables.items_in(document_id):
            found[cluster_][number] = old
            if (same := new.get(old.digest)) and (same.words, same.kb_id) == (old.words, old.kb_id):
                unchanged[old.digest] = cluster_, new.pop(old.digest)
        for chunk in chunks([*new.values()], _A_STEP):
            for number, cluster_, item in tables.recall(chunk, seen):
                if len(found[cluster_]) < _EXEMPLARS or all(
                    item.key != other.key for other in found[cluster_].values()
                ):
                    found[cluster_][number] = item
            for kb_id in {item.kb_id for item in chunk if item.kb_id}:
                source = f"NIL{kb_id.rpartition(':')[2]}"
                row = tables.find(source) if exported_id(name, source) == kb_id else None
                if row and not row.kb_id:
                    exported.setdefault(row.number, kb_id)
                    found[row.number].update(tables.items(row.number, 0, 1))
            yield
    return unchanged, [
        Stored(number, tables.row(number).kb_id or exported.get(number), [*items.values()])
        for number, items in sorted(found.items())
    ]


def _row_for(tables: Tables, group: Group) -> Row:
    """The cluster of its KB id, or else the oldest of those that it joins, or else a new one."""
    if group.kb_id:
        return tables.find(group.kb_id) or tables.new_cluster(group.kb_id)
    if group.stored:
        return tables.row(min(one.number for one in group.stored))
    return tables.new_cluster(None)
