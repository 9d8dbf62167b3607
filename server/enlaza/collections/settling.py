"""The end of every write: the changed groups vote, and their clusters follow."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from enlaza.cluster.tally import Tally
from enlaza.cluster.vote import voted_ids, winner
from enlaza.collections import schema
from enlaza.collections.indexing import count_documents, index_names
from enlaza.collections.ledger import Ledger
from enlaza.collections.rows import ClusterRow, GroupRow, Rows
from enlaza.document import Changes, Move
from enlaza.steps import Steps, chunks
from enlaza_client.nil import is_nil_id

_A_STEP = 500


def settle(ledger: Ledger, ids: Mapping[int, str] | None = None) -> Steps[Changes]:
    """`ids` gives groups their clusters without a vote."""
    clusters = Rows(ledger.db, schema.clusters, ClusterRow)
    groups = _affected(ledger, clusters)
    yield
    ids = _cluster_ids(ledger, groups) if ids is None else ids
    by_id = {row.id: row for row in clusters.having(schema.clusters.c.id, {*ids.values()})}
    clusters.load(group.cluster for group in groups if group.cluster)
    for chunk in chunks(groups, _A_STEP):
        for group in chunk:
            if (id_ := ids.get(group.number)) and id_ not in by_id:
                number = ledger.facts.next_number(schema.clusters)
                by_id[id_] = clusters.add(ClusterRow(number, id_, is_nil_id(id_)))
            _move(ledger, clusters, group, by_id[id_] if id_ else None)
        yield
    _pass_on_ids(ledger)
    ledger.groups.save()
    yield from count_documents(ledger, clusters)
    changes = _changes(ledger, clusters, groups)
    yield from index_names(ledger, clusters, changes)
    clusters.save()
    ledger.save()
    return changes


def _affected(ledger: Ledger, clusters: Rows[ClusterRow]) -> list[GroupRow]:
    """The changed groups, those that vote with them, and those whose entity has changed."""
    groups, entities = ledger.groups, ledger.entities
    found = groups.changed()
    groups.save()
    found += [g for g in groups.loaded.values() if voted_ids(g.votes) & entities.changed]
    whole = {row.number for row in clusters.having(schema.clusters.c.id, entities.changed)}
    found += groups.having(schema.groups.c.cluster, whole)
    joint = {g.ruling: g.cluster for g in found if g.ruling and g.cluster and not g.is_firm}
    found += [
        g for g in groups.having(schema.groups.c.cluster, joint.values()) if g.ruling in joint
    ]
    return sorted({group.number: group for group in found}.values(), key=lambda g: g.number)


def _cluster_ids(ledger: Ledger, groups: Sequence[GroupRow]) -> dict[int, str]:
    """A correction outranks an exported record, and that outranks the vote."""
    entities = ledger.entities
    entities.rows.load(
        kb_id for g in groups for kb_id in (*voted_ids(g.votes), g.exported_as, g.ruling) if kb_id
    )
    ids: dict[int, str] = {}
    voters: defaultdict[str, list[GroupRow]] = defaultdict(list)
    for group in groups:
        if group.ruling and group.is_firm:
            ids[group.number] = entities.latest(group.ruling)
        elif group.ruling or group.mentions:
            voters[group.ruling or group.nil_id].append(group)
    for nil_id, together in voters.items():
        exported = (entities.present(g.exported_as) for g in together if g.exported_as)
        votes: Tally = sum((group.votes for group in together), Counter())
        kb_id = next(filter(None, exported), None) or winner(votes, entities.present)
        ids |= {group.number: kb_id or nil_id for group in together}
    return ids


def _move(
    ledger: Ledger, clusters: Rows[ClusterRow], group: GroupRow, to: ClusterRow | None
) -> None:
    """An emptied group has no vote, and stays where it was."""
    before = ledger.groups.before.get(group.number)
    if before and before.cluster:
        old = clusters[before.cluster]
        old.mentions, old.names = old.mentions - before.mentions, old.names - before.names
    if to:
        if group.cluster != to.number and before:
            ledger.documents.update(ledger.documents_of(group))
        group.cluster = to.number
        to.mentions, to.names = to.mentions + group.mentions, to.names + group.names


def _pass_on_ids(ledger: Ledger) -> None:
    """A group whose mentions all went elsewhere leaves its id to the one that took the most."""
    for (source, target), _ in ledger.flows.most_common():
        old, new = ledger.groups[source], ledger.present(target)
        if not (old.mentions or old.successor or old.correction or old is new):
            old.successor = new.number


def _changes(ledger: Ledger, clusters: Rows[ClusterRow], groups: Sequence[GroupRow]) -> Changes:
    before = ledger.groups.before
    flows = ledger.flows.copy()
    for group in groups:
        if group.number in before:
            stayed = before[group.number].mentions - ledger.removed[group.number]
            flows[group.number, group.number] += max(stayed, 0)
    moved: Counter[tuple[int | None, int | None]] = Counter()
    for (source, target), count in flows.items():
        moved[before[source].cluster, ledger.present(target).cluster] += count
    id_changes: dict[str, str] = {}
    moves = []
    for (source_, target_), count in (+moved).most_common():
        old, new = clusters[source_], clusters[target_]
        if old is new:
            continue
        if old.mentions or old.id in id_changes:
            moves.append(Move(old.id, new.id, count))
        else:
            id_changes[old.id] = new.id
    return Changes(id_changes=id_changes, moves=moves)
