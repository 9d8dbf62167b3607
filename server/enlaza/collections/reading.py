"""The questions that are answered with mentions: a cluster's, and a document's."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from msgspec import structs
from sqlalchemy import Connection, select

from enlaza.collections.lookup import find_cluster, read_clusters, read_records, require_documents
from enlaza.collections.ranking import counted_clusters, documents_of
from enlaza.collections.records import Period, Record
from enlaza.collections.rows import among
from enlaza.collections.schema import appearances, documents, groups, items
from enlaza.collections.values import Page
from enlaza.document import Cluster, Language, Member
from enlaza.text.offsets import Offsets, Unit
from enlaza.text.sentences import MAX_SENTENCE, split_sentences

_MENTIONS_A_PAGE = 5_000
"""A page ends with the document that passes this, so that a reply stays small."""
_MEMBERS = select(items.c.document, items.c.members, groups.c.cluster, groups.c.ruling).join(
    groups, groups.c.number == items.c.group
)


def read_cluster(
    db: Connection, cluster_id: str, period: Period, newest_first: bool, after: int, limit: int
) -> Page[tuple[Cluster, list[Record]]]:
    """A cluster with its members in a page of its documents. `after` is how many to skip."""
    number = find_cluster(db, cluster_id)
    query = documents_of(number, period, newest_first).add_columns(appearances.c.mentions)
    rows, page, size = db.execute(query.offset(after).limit(limit + 1)).all(), list[int](), 0
    for document, mentions in rows[:limit]:
        if size < _MENTIONS_A_PAGE:
            page.append(document)
            size += mentions
    records = read_records(db, page)
    members = _members(db, records, number)
    (cluster,) = counted_clusters(db, [number], period)
    cluster = replace(cluster, members=tuple(m for one in page for m in members[one, number]))
    content = cluster, [records[document] for document in page]
    return Page(content, after + len(page) if len(rows) > len(page) else None)


def read_document(db: Connection, document_id: str) -> tuple[Record, list[Cluster]]:
    (number,) = require_documents(db, [document_id]).values()
    records = read_records(db, [number])
    members = {cluster: own for (_, cluster), own in _members(db, records).items()}
    found = read_clusters(db, members)
    ranked = sorted(
        members, key=lambda cluster: (-len(members[cluster]), members[cluster][0].place)
    )
    return records[number], [replace(found[n], members=tuple(members[n])) for n in ranked]


def list_documents(
    db: Connection, corrected_only: bool, after: int, limit: int
) -> Page[dict[int, Record]]:
    """By their numbers, and without their text."""
    query = select(documents.c.number, documents.c.record).where(documents.c.number > after)
    if corrected_only:
        ruled = select(groups.c.number).where(groups.c.ruling.is_not(None))
        query = query.where(
            documents.c.number.in_(select(items.c.document).where(items.c.group.in_(ruled)))
        )
    rows = db.execute(query.order_by(documents.c.number).limit(limit + 1)).all()
    found = {row.number: row.record for row in rows[:limit]}
    return Page(found, rows[limit - 1].number if len(rows) > limit else None)


def _members(
    db: Connection, records: Mapping[int, Record], cluster: int | None = None
) -> dict[tuple[int, int], list[Member]]:
    """By the numbers of document and cluster, and in the order of the text."""
    found: defaultdict[int, list[tuple[int, Member]]] = defaultdict(list)
    # The cluster is picked out here, or the database might go through all of its items.
    for row in among(db, _MEMBERS, items.c.document, records):
        if cluster in (None, row.cluster):
            known = {"document_id": records[row.document].id, "is_corrected": bool(row.ruling)}
            found[row.document] += ((row.cluster, structs.replace(m, **known)) for m in row.members)
    members: defaultdict[tuple[int, int], list[Member]] = defaultdict(list)
    for document, pairs in found.items():
        pairs.sort(key=lambda pair: pair[1].place)
        quoted = _in_sentences(records[document], [member for _, member in pairs])
        for (number, _), member in zip(pairs, quoted, strict=True):
            members[document, number].append(member)
    return members


def _in_sentences(record: Record, members: Sequence[Member]) -> Iterator[Member]:
    if not (text := record.text):
        yield from members
        return
    unit = Unit[record.unit]
    to_code_points = int if unit is Unit.CODE_POINT else Offsets(text, unit).to_code_points
    for member in members:
        start, end = to_code_points(member.start), to_code_points(member.end)
        around = _sentence_around(text, start, end, record.lang or Language.EN)
        yield structs.replace(member, sentence=around)


def _sentence_around(text: str, start: int, end: int, lang: Language) -> tuple[str, str]:
    """Only the text nearby is split, so that a long document costs no more."""
    left = max(start - MAX_SENTENCE, 0)
    spans = [
        (left + one.start, left + one.start + len(one.text))
        for one in split_sentences(text[left : end + MAX_SENTENCE], lang)
    ]
    own = [(first, last) for first, last in spans if first < end and start < last] or [(start, end)]
    return text[own[0][0] : start].lstrip(), text[end : own[-1][1]].rstrip()
