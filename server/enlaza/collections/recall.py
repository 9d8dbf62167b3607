"""Finding the stored groups that new items may join. The work does not grow with what is stored."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from msgspec import structs
from sqlalchemy import CompoundSelect, Connection, bindparam, func, select, union_all

from enlaza.cluster.groups import Stored
from enlaza.cluster.items import Item
from enlaza.cluster.vote import usual_sure_id, voted_ids
from enlaza.collections.keys import blocking_keys_of, hashed, search_keys
from enlaza.collections.ledger import Ledger
from enlaza.collections.lookup import StoredItem, read_items
from enlaza.collections.rows import among
from enlaza.collections.schema import blocking_keys, clusters, groups, items, words
from enlaza.kb.index import KnowledgeBase
from enlaza.steps import Steps, chunks

_BY_NAME, _BY_OTHER_KEY = 16, 4
_EXEMPLARS = 10
_KEYS_A_QUERY = 50
_A_STEP = 200


def recall(
    ledger: Ledger, new: Sequence[Item], known: Iterable[StoredItem], kb: KnowledgeBase
) -> Steps[list[Stored]]:
    """The groups of the `known` items, and of the latest with a new one's blocking keys."""
    db, found = ledger.db, defaultdict[int, dict[int, Item]](dict)
    for one in known:
        found[one.group][one.number] = one.item
    seen: set[int] = set()
    for chunk in chunks([item for item in new if item.words], _A_STEP):
        names = {hashed(item.key) for item in chunk} - seen
        others = {key for item in chunk for key in blocking_keys_of(item)} - seen - names
        seen |= names | others
        numbers = {*_latest(db, names, _BY_NAME), *_latest(db, others, _BY_OTHER_KEY)}
        numbers.update(_corrected(db, chunk))
        for one in reversed([*read_items(db, items.c.number, numbers, members=False)]):
            own = found[one.group]
            if len(own) < _EXEMPLARS or all(_differs(one.item, other) for other in own.values()):
                own[one.number] = one.item
        yield
    ledger.groups.load(found)
    rows = [ledger.groups[number] for number in sorted(found)]
    ledger.entities.look_up((kb_id for row in rows for kb_id in voted_ids(row.votes)), kb)
    query, present = select(clusters.c.number, clusters.c.id), ledger.entities.present
    ids = {c.number: c.id for c in among(db, query, clusters.c.number, {r.cluster for r in rows})}

    def as_of_now(item: Item, group: int, is_corrected: bool) -> Item:
        kb_id = item.kb_id and present(item.kb_id)
        confidence = item.confidence if kb_id else 0
        return structs.replace(
            item, kb_id=kb_id, confidence=confidence, group=group, is_corrected=is_corrected
        )

    return [
        Stored(
            row.number,
            ledger.entities.latest(ids[row.cluster]),
            (sure := usual_sure_id(row.votes)) and present(sure),
            bool(row.correction),
            [as_of_now(i, row.number, bool(row.correction)) for i in found[row.number].values()],
        )
        for row in rows
    ]


def _differs(one: Item, other: Item) -> bool:
    return (one.key, one.kb_id) != (other.key, other.kb_id)


def _latest(db: Connection, keys: set[int], limit: int) -> Iterator[int]:
    """The numbers of the latest items under each key."""
    for chunk in chunks(sorted(keys), _KEYS_A_QUERY):
        values = {f"key{at}": key for at, key in enumerate(chunk)}
        yield from db.scalars(_latest_query(len(chunk), limit), values).all()


@cache
def _latest_query(keys: int, limit: int) -> CompoundSelect[Any]:
    latest = select(blocking_keys.c.item).order_by(blocking_keys.c.item.desc()).limit(limit)
    each = (latest.where(blocking_keys.c.key == bindparam(f"key{at}")) for at in range(keys))
    return union_all(*(select(one.subquery()) for one in each))


def _corrected(db: Connection, new: Sequence[Item]) -> Sequence[int]:
    """For each of these names, its latest item in every corrected group, however old it is."""
    named = select(words.c.cluster).where(
        words.c.key.in_({search_keys(name)[0] for item in new for name in (item.name, item.words)})
    )
    corrected = select(groups.c.number).where(
        groups.c.cluster.in_(named), groups.c.correction.is_not(None)
    )
    return db.scalars(
        select(func.max(items.c.number))
        .where(items.c.group.in_(corrected), items.c.name.in_({hashed(item.key) for item in new}))
        .group_by(items.c.group, items.c.name)
    ).all()
