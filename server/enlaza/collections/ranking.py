"""The questions that are answered by counting: which clusters, with which others, and when."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, exists, func, select, union

from enlaza.collections.keys import search_keys
from enlaza.collections.lookup import find_cluster, read_clusters
from enlaza.collections.records import ALWAYS, Period, date_of
from enlaza.collections.rows import among
from enlaza.collections.schema import appearances, clusters, words
from enlaza.collections.values import Day, Filter, Order, Page
from enlaza.document import Cluster

RELATED_DOCUMENTS = 2_000
"""How many of a cluster's newest documents are read for the entities that occur with it."""

_NAME_WORDS = 50
_MENTIONS, _DOCUMENTS = func.sum(appearances.c.mentions), func.count()
_COUNTS: dict[Order, tuple[ColumnElement[int], ColumnElement[int]]] = {
    Order.MENTIONS: (clusters.c.mentions, _MENTIONS),
    Order.DOCUMENTS: (clusters.c.documents, _DOCUMENTS),
}


def list_clusters(
    db: Connection, wanted: Filter, order: Order, after: int, limit: int
) -> Page[list[Cluster]]:
    """In the order stored, `after` is a cluster's number. In the others, it is how many to skip."""
    query, period = select(clusters.c.number).where(*_conditions(wanted)), wanted.period
    if period != ALWAYS:
        query = query.where(
            clusters.c.last_day >= period.first, clusters.c.first_day <= period.last
        )
    if order in _COUNTS and period != ALWAYS:
        numbers = _most_within(db, query, order, period, after + limit + 1)[after:]
    else:
        if period != ALWAYS:
            query = query.where(exists().where(*_own(period)))
        if order is Order.OLDEST:
            query = query.where(clusters.c.number > after).order_by(clusters.c.number)
        elif order is Order.NEWEST:
            query = query.order_by(clusters.c.first_day.desc(), clusters.c.number.desc())
        else:
            query = query.order_by(_COUNTS[order][0].desc(), clusters.c.number)
        skipped = 0 if order is Order.OLDEST else after
        numbers = db.scalars(query.offset(skipped).limit(limit + 1)).all()
    found = counted_clusters(db, numbers[:limit], period)
    if len(numbers) <= limit:
        return Page(found, None)
    return Page(found, numbers[limit - 1] if order is Order.OLDEST else after + limit)


def related(
    db: Connection, cluster_id: str, wanted: Filter, limit: int
) -> tuple[list[tuple[Cluster, int]], int]:
    """Clusters with how many documents they share with this one, and how many were read."""
    number = find_cluster(db, cluster_id)
    newest = documents_of(number, wanted.period, newest_first=True).limit(RELATED_DOCUMENTS)
    documents = db.scalars(newest).all()
    shared = (
        select(appearances.c.cluster, _DOCUMENTS.label("shared"))
        .where(appearances.c.document.in_(documents))
        .group_by(appearances.c.cluster)
        .subquery()
    )
    rows = db.execute(
        select(shared)
        .join(clusters, clusters.c.number == shared.c.cluster)
        .where(shared.c.cluster != number, *_conditions(wanted))
        .order_by(shared.c.shared.desc(), shared.c.cluster)
        .limit(limit)
    ).all()
    found = counted_clusters(db, [row.cluster for row in rows], wanted.period)
    return [*zip(found, (row.shared for row in rows), strict=True)], len(documents)


def timeline(db: Connection, cluster_id: str, period: Period) -> list[Day]:
    day, own = appearances.c.day, appearances.c.cluster == find_cluster(db, cluster_id)
    query = select(day, _MENTIONS, _DOCUMENTS).where(own, _within(period)).group_by(day)
    return [Day(date_of(day), *counts) for day, *counts in db.execute(query.order_by(day))]


def documents_of(cluster: int, period: Period, newest_first: bool) -> Select[int]:
    order = (c.desc() if newest_first else c for c in appearances.c["day", "document"])
    own = appearances.c.cluster == cluster
    return select(appearances.c.document).where(own, _within(period)).order_by(*order)


def counted_clusters(db: Connection, numbers: Sequence[int], period: Period) -> list[Cluster]:
    """These clusters, with their counts within a period."""
    found = read_clusters(db, numbers)
    if period != ALWAYS:
        cluster = appearances.c.cluster
        query = select(cluster, _MENTIONS, _DOCUMENTS).where(_within(period)).group_by(cluster)
        counts = {number: rest for number, *rest in among(db, query, cluster, numbers)}
        for number in numbers:
            size, documents = counts.get(number, (0, 0))
            found[number] = replace(found[number], size=size, documents=documents)
    return [found[number] for number in numbers]


def _most_within(
    db: Connection, query: Select[Any], order: Order, period: Period, limit: int
) -> Sequence[int]:
    """A count within a period is at most the total, so most clusters need not be counted.

    The clusters with the highest totals set a floor, and only those that reach it can beat them.
    """
    total, count = _COUNTS[order]
    within = select(func.coalesce(count, 0)).where(*_own(period)).scalar_subquery().label("own")
    counted = query.add_columns(within)
    first = query.order_by(total.desc(), clusters.c.number).limit(limit)
    leaders = db.scalars(first).all()
    rows = [*among(db, counted, clusters.c.number, leaders)]
    if len(rows) == limit:
        floor = min(row.own for row in rows)
        others = counted.where(total >= floor, clusters.c.number.not_in(first.correlate(None)))
        rows += db.execute(others.order_by(within.desc(), clusters.c.number).limit(limit))
    ranked = sorted((-row.own, row.number) for row in rows if row.own)
    return [number for _, number in ranked[:limit]]


def _conditions(wanted: Filter) -> list[ColumnElement[bool]]:
    conditions = [clusters.c.mentions > 0]
    if not wanted.nominals:
        conditions.append(~clusters.c.is_nominal)
    if wanted.nil_only:
        conditions.append(clusters.c.is_nil)
    if wanted.type:
        conditions.append(clusters.c.type == str(wanted.type))
    if wanted.name:
        whole, parts = search_keys(wanted.name)
        keys, named = sorted(parts)[:_NAME_WORDS], select(words.c.cluster)
        by_words = named.where(words.c.key.in_(keys)).group_by(words.c.cluster)
        either = union(named.filter_by(key=whole), by_words.having(func.count() == len(keys)))
        conditions.append(clusters.c.number.in_(either))
    return conditions


def _within(period: Period) -> ColumnElement[bool]:
    return appearances.c.day.between(period.first, period.last)


def _own(period: Period) -> tuple[ColumnElement[bool], ...]:
    return appearances.c.cluster == clusters.c.number, _within(period)
