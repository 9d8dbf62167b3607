"""A person's corrections. They rule on groups and leave the votes, so each can be undone."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from msgspec import structs
from sqlalchemy import Connection, select

from enlaza.collections import schema
from enlaza.collections.ledger import Ledger
from enlaza.collections.lookup import (
    StoredItem,
    find_cluster,
    read_clusters,
    read_items,
    require_documents,
)
from enlaza.collections.rows import GroupRow, delete, insert
from enlaza.collections.settling import settle
from enlaza.collections.values import Action, Correction, Effect, Page
from enlaza.document import Changes, Cluster
from enlaza.errors import CollectionError, InvalidArgumentError, NotFoundError
from enlaza.kb.index import KnowledgeBase
from enlaza.steps import Steps
from enlaza_client.nil import is_nil_id


def correct(
    ledger: Ledger, asked: Correction, kb: Callable[[], KnowledgeBase]
) -> Steps[tuple[Correction, Cluster, Changes]]:
    """The correction as it is stored, the cluster that it has made, and what else it changed."""
    number = ledger.facts.next_number(schema.corrections)
    if asked.action is Action.LINK:
        effects = _link(ledger, asked.cluster_id, asked.arguments[0], kb)
    elif asked.action is Action.MERGE:
        effects = _merge(ledger, [asked.cluster_id, *asked.arguments])
    else:
        effects = _split(ledger, asked.cluster_id, asked.arguments)
    for effect in effects:
        ledger.groups[effect.group].correction = number
    changes = yield from settle(ledger)
    (cluster,) = read_clusters(ledger.db, [ledger.groups[effects[-1].group].cluster or 0]).values()
    time = datetime.now(UTC).isoformat(timespec="seconds")
    made = structs.replace(asked, id=number, time=time, result_id=cluster.id)
    row = {"number": number, "correction": made, "effects": effects}
    insert(ledger.db, schema.corrections, [row])
    return made, cluster, changes


def undo(ledger: Ledger, number: int) -> Steps[Changes]:
    table = schema.corrections
    effects: Sequence[Effect] | None = ledger.db.scalar(
        select(table.c.effects).filter_by(number=number)
    )
    if effects is None:
        raise NotFoundError(
            f"the collection has no correction {number}; `enlaza collection corrections` lists them"
        )
    ledger.groups.load(effect.group for effect in effects)
    latest = max(ledger.groups[effect.group].correction or 0 for effect in effects)
    if latest != number:
        raise CollectionError(f"correction {latest} builds on correction {number}; undo that first")
    for effect in effects:
        group = ledger.groups[effect.group]
        group.correction, group.ruling = effect.correction, effect.ruling
        group.is_firm = effect.is_firm
        if effect.split_from:
            ledger.merge(group, ledger.groups[effect.split_from])
    delete(ledger.db, table.c.number, [number])
    return (yield from settle(ledger))


def list_corrections(db: Connection, after: int, limit: int) -> Page[Sequence[Correction]]:
    table = schema.corrections
    query = select(table.c.correction).where(table.c.number > after).order_by(table.c.number)
    found: Sequence[Correction] = db.scalars(query.limit(limit + 1)).all()
    return Page(found[:limit], found[limit - 1].id if len(found) > limit else None)


def _link(
    ledger: Ledger, cluster_id: str, kb_id: str, kb: Callable[[], KnowledgeBase]
) -> list[Effect]:
    cluster, groups = _groups_of(ledger, cluster_id)
    if kb_id.upper() == "NIL":
        own = next(group.nil_id for group in groups if group.mentions)
        return _rule(groups, own if cluster.kb_id else cluster.id, is_firm=True)
    if is_nil_id(kb_id):
        raise InvalidArgumentError(
            f"{kb_id[:200]!r} is a NIL cluster's id; to join two clusters, merge them"
        )
    if entity := kb().resolve(kb_id):
        ledger.entities.label(entity)
        return _rule(groups, entity.id, is_firm=True)
    try:  # An entity that the collection has needs no KB.
        return _rule(groups, _groups_of(ledger, kb_id)[0].id, is_firm=True)
    except NotFoundError:
        raise NotFoundError(
            f"the KB has no entity {kb_id[:200]!r}; find its id with `enlaza kb search`, check "
            "--kb, or add the entity first"
        ) from None


def _merge(ledger: Ledger, cluster_ids: Sequence[str]) -> list[Effect]:
    found = {c.id: (c, groups) for c, groups in (_groups_of(ledger, id_) for id_ in cluster_ids)}
    if len(found) < 2:
        raise InvalidArgumentError("a merge takes at least two different clusters")
    kb_id = next((cluster.kb_id for cluster, _ in found.values() if cluster.kb_id), None)
    groups = [group for _, own in found.values() for group in own]
    is_firm = bool(kb_id) or any(group.is_firm for group in groups)
    return _rule(groups, kb_id or next(iter(found)), is_firm)


def _split(ledger: Ledger, cluster_id: str, document_ids: Sequence[str]) -> list[Effect]:
    """Each group's items go to a new group of their own, from which an undo brings them back."""
    cluster, groups = _groups_of(ledger, cluster_id)
    documents, ours = require_documents(ledger.db, document_ids), {g.number for g in groups}
    leaving: defaultdict[int, list[StoredItem]] = defaultdict(list)
    for one in read_items(ledger.db, schema.items.c.document, documents.values()):
        if one.group in ours:
            leaving[one.group].append(one)
    mentioning = {one.item.document for own in leaving.values() for one in own}
    if stray := [id_ for id_ in documents if id_ not in mentioning]:
        raise InvalidArgumentError(f"the document {stray[0][:200]!r} does not mention {cluster.id}")
    if not 0 < len(documents) < cluster.documents:
        raise InvalidArgumentError(
            f"a split takes some of a cluster's documents, and leaves some; {cluster.id} has "
            f"{cluster.documents:,}. To change all of them, link the cluster"
        )
    effects = [_effect(ledger.groups[number]) for number in leaving]
    parts = {source: ledger.new_group() for source in leaving}
    for source, part in parts.items():
        ledger.remove_items(leaving[source])
        ledger.add_items((one.document, part.number, one.item) for one in leaving[source])
        ledger.flows[source, part.number] += part.mentions
        effects.append(structs.replace(_effect(part), split_from=source))
    _rule([*parts.values()], next(iter(parts.values())).nil_id, is_firm=True)
    return effects


def _groups_of(ledger: Ledger, cluster_id: str) -> tuple[Cluster, list[GroupRow]]:
    number = find_cluster(ledger.db, cluster_id)
    groups = ledger.groups.having(schema.groups.c.cluster, [number])
    own = sorted((group for group in groups if not group.successor), key=lambda g: g.number)
    return read_clusters(ledger.db, [number])[number], own


def _rule(groups: Sequence[GroupRow], cluster_id: str, is_firm: bool) -> list[Effect]:
    effects = [*map(_effect, groups)]
    for group in groups:
        group.ruling, group.is_firm = cluster_id, is_firm
    return effects


def _effect(group: GroupRow) -> Effect:
    return Effect(group.number, group.correction, group.ruling, group.is_firm)
