"""A made-up collection of any size, written straight to its tables, and the questions to ask it."""

import zlib
from collections import Counter
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, literal, select

from benchmarks.generated import name
from enlaza.collections import schema
from enlaza.collections.keys import document_key, search_keys
from enlaza.collections.records import Record, date_of
from enlaza.collections.rows import ClusterRow, Facts, GroupRow, insert
from enlaza.collections.storage import open_store
from enlaza.document import EntityType, Kind, Language, Member
from enlaza.steps import finish
from enlaza_client.client import StubClient

COLLECTION = "made"

_FIRST_DAY, _DAYS = date(2026, 1, 1), 365
_ENTITIES_A_DOCUMENT, _MENTIONS_AN_ENTITY = 10, 2
_SENTENCE = "The committee heard Ann Lee on Monday, and adjourned until the end of the month. "


def write_collection(location: Path | str, mentions: int) -> None:
    """A year of documents. As in news, a few entities are in most of them, and most are in one."""
    count = mentions // (_ENTITIES_A_DOCUMENT * _MENTIONS_AN_ENTITY)
    drawn = (mentions ** np.random.default_rng(1).random((count, 2 * _ENTITIES_A_DOCUMENT))).astype(
        int
    )
    chosen = [[*dict.fromkeys(row)][:_ENTITIES_A_DOCUMENT] for row in drawn.tolist()]
    cluster = 1 + np.unique(chosen, return_inverse=True)[1].ravel()
    document = np.repeat(np.arange(1, count + 1), _ENTITIES_A_DOCUMENT)
    day = _FIRST_DAY.toordinal() + (document - 1) * _DAYS // count
    store = open_store(location)
    with finish(store.writing(COLLECTION, create=True)) as db:
        store.prepare(db, COLLECTION)
        schema.TABLES.create_all(db)
        insert(db, schema.facts, [vars(Facts(keeps_text=True, documents=count))])
        _write_documents(db, day[::_ENTITIES_A_DOCUMENT].tolist())
        _write_clusters(db, cluster, day)
        rows = sorted(zip(cluster.tolist(), day.tolist(), document.tolist(), strict=True))
        own = [{"cluster": c, "day": d, "document": n} for c, d, n in rows]
        db.execute(schema.appearances.insert().values(mentions=_MENTIONS_AN_ENTITY), own)
        _write_items(db)
        if not isinstance(location, Path):  # PostgreSQL would do this by itself within a minute.
            db.exec_driver_sql("ANALYZE")


def _write_documents(db: Connection, days: list[int]) -> None:
    text = zlib.compress((_SENTENCE * 40).encode())
    rows = [
        {"number": number, "key": document_key(str(number)), "day": day, "text": text}
        | {"record": Record(str(number), Language.EN, date=date_of(day))}
        for number, day in enumerate(days, 1)
    ]
    insert(db, schema.documents, rows)


def _write_clusters(db: Connection, cluster: NDArray[np.intp], day: NDArray[np.intp]) -> None:
    numbers, first, counts = np.unique(cluster, return_index=True, return_counts=True)
    last = np.unique(cluster[::-1], return_index=True)[1]
    clusters, groups, words = [], [], []
    for number, count, *days in np.c_[numbers, counts, day[first], day[::-1][last]].tolist():
        is_nil, type_ = number % 2 == 0, [*EntityType][number % 5]
        names = Counter({("en", name(number)): count, ("type", str(type_)): count})
        id_, size = f"{'NIL' if is_nil else 'made:'}{number}", count * _MENTIONS_AN_ENTITY
        row = ClusterRow(number, id_, is_nil, type_, False, size, count, days[0], days[1], names)
        clusters.append(vars(row))
        groups.append(vars(GroupRow(number, f"NIL{number}", cluster=number)))
        whole, parts = search_keys(name(number))
        words += [{"key": key, "cluster": number} for key in {whole, *parts}]
    for table, rows in (
        (schema.clusters, clusters),
        (schema.groups, groups),
        (schema.words, words),
    ):
        insert(db, table, rows)


def _write_items(db: Connection) -> None:
    """The questions read only an item's members, and these are the same in all."""
    starts = (at * len(_SENTENCE) + _SENTENCE.index("Ann") for at in (1, 20))
    members = [
        Member("", n, at, at + 7, "Ann Lee", None, Kind.NAM, None) for n, at in enumerate(starts)
    ]
    own, items = schema.appearances.c, schema.items
    number = own.document * 2**32 + own.cluster
    rows = select(number, own.document, own.cluster, literal(members, items.c.members.type))
    columns = ["number", "document", "group", "members"]
    db.execute(items.insert().from_select(columns, rows.order_by(own.document, own.cluster)))


def questions(client: StubClient) -> dict[str, Callable[[], object]]:
    """Each asks for a page of 100, and of the largest cluster where it takes one."""

    def listed(**options: object) -> Callable[[], object]:
        return lambda: [*client.list_clusters(COLLECTION, limit=100, **options)]  # type: ignore[arg-type]

    def since(days: int) -> date:
        return _FIRST_DAY + timedelta(_DAYS - days)

    largest = next(client.list_clusters(COLLECTION, sort="mentions", limit=1)).id
    return {
        "the most mentioned": listed(sort="mentions"),
        "the same, in the last week": listed(sort="mentions", since=since(7)),
        "the same, in the last 300 days": listed(sort="mentions", since=since(300)),
        "NIL people by documents, on one day in June": listed(
            sort="documents", type="PER", nil_only=True, since=since(200), until=since(200)
        ),
        "the newest": listed(sort="newest"),
        "by a word of a name": listed(sort="mentions", name=name(1).split()[0]),
        "related entities": partial(client.related, COLLECTION, largest, limit=100),
        "a timeline": partial(client.timeline, COLLECTION, largest),
        "mentions in their sentences": partial(
            client.get_cluster, COLLECTION, largest, newest_first=True, limit=100
        ),
        "a document's entities": partial(client.get_document, COLLECTION, "1"),
    }
