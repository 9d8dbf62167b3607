"""Giving stored documents the links of a new KB or model."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from msgspec import structs
from sqlalchemy import Connection

from enlaza.cluster.items import SURE, Item, with_contrasts
from enlaza.collections import schema
from enlaza.collections.adding import Adder
from enlaza.collections.lookup import find_documents, read_items, read_records
from enlaza.collections.reading import list_documents
from enlaza.collections.records import Record
from enlaza.collections.values import Page
from enlaza.document import Changes, Kind, Language, Link, Member
from enlaza.kb.index import KnowledgeBase
from enlaza.steps import Steps


@dataclass(frozen=True, slots=True)
class Names:
    """A stored document's names, to be linked again."""

    record: Record
    members: Sequence[Member]


@dataclass(frozen=True, slots=True)
class Relinked:
    names: Names
    links: Sequence[Link | None]
    """One for each of the names."""
    kb_version: str


def read_names(db: Connection, after: int, limit: int) -> Page[list[Names]]:
    page = list_documents(db, False, after, limit)
    records, items = read_records(db, page.content), _items_of(db, [*page.content])
    return Page([_names(records[n], items[n]) for n in page.content], page.next_after)


def apply_links(adder: Adder, answers: Sequence[Relinked]) -> Steps[Changes]:
    """A document that was deleted or replaced while it was being linked is left as it is now."""
    db = adder.ledger.db
    found = find_documents(db, (answer.names.record.id for answer in answers))
    numbers = {id_: number for id_, (number, _) in found.items()}
    records, stored = read_records(db, numbers.values()), _items_of(db, [*numbers.values()])
    documents: dict[str, list[Item]] = {}
    for answer in answers:
        record, number = answer.names.record, numbers.get(answer.names.record.id, 0)
        if number and _names(records[number], stored[number]) == answer.names:
            links = {
                m.place: link for m, link in zip(answer.names.members, answer.links, strict=True)
            }
            parts = (
                new for old in stored[number] for new in _relinked(old, links, answer, adder.kb)
            )
            documents[record.id] = with_contrasts([*parts])
    return (yield from adder.add(documents, {one.id: one for one in records.values()}))


def _items_of(db: Connection, documents: Sequence[int]) -> defaultdict[int, list[Item]]:
    items: defaultdict[int, list[Item]] = defaultdict(list)
    for one in read_items(db, schema.items.c.document, documents):
        items[one.document].append(one.item)
    return items


def _names(record: Record, items: Sequence[Item]) -> Names:
    """In format 1, only the items had a language."""
    names = (member for item in items for member in item.members if member.kind is Kind.NAM)
    lang = record.lang or next((item.lang for item in items), Language.EN)
    return Names(structs.replace(record, lang=lang), sorted(names, key=lambda m: m.place))


def _relinked(
    item: Item, links: Mapping[int, Link | None], answer: Relinked, kb: KnowledgeBase
) -> Iterator[Item]:
    """A nominal follows the name that it goes with."""
    if not (names := [member for member in item.members if member.place in links]):
        yield item
        return
    new = {member.place: links[member.place] for member in names}
    if not answer.names.record.packed_text:
        is_new_kb = item.kb_version != answer.kb_version
        new = {m.place: _without_context(m.link, new[m.place], is_new_kb, kb) for m in names}
    parts: defaultdict[str | None, list[Member]] = defaultdict(list)
    for member in item.members:
        link = new.get(member.place, new[names[0].place])
        parts[link.kb_id if link else None].append(structs.replace(member, link=link))
    for number, (kb_id, members) in enumerate(parts.items()):
        link = next(member.link for member in members if member.place in new)
        yield structs.replace(
            item,
            digest=item.digest ^ number,
            members=tuple(members),
            kb_id=kb_id,
            confidence=link.confidence if link else 0,
            kb_version=answer.kb_version,
        )


def _without_context(
    old: Link | None, new: Link | None, is_new_kb: bool, kb: KnowledgeBase
) -> Link | None:
    """The stored answer had the text to go by, so the new one must be better to replace it."""
    if old and not kb.resolve(old.kb_id):
        return new
    least = max(old.confidence, SURE) if old else 0 if is_new_kb else SURE
    return new if new and new.confidence > least else old
