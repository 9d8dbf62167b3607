"""A cluster's id, type and names, from its items."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import msgspec

from enlaza.cluster.items import Item
from enlaza.cluster.tally import Tally, under
from enlaza.document import Cluster, EntityType, Kind, Language, Member, voted_type
from enlaza.kb.entity import Entity
from enlaza.kb.index import KnowledgeBase
from enlaza_client.nil import is_nil_id

_OTHER_NAMES = 20
# The other headings of a tally of names are the language codes.
_SHORTER, _TYPE, _NOUN, _NOUN_TYPE = "shorter", "type", "noun", "noun type"


class Labels(msgspec.Struct, frozen=True, array_like=True):
    """What a KB calls an entity."""

    label: str
    by_language: Mapping[str, str] = {}
    others: tuple[str, ...] = ()


def labels_of(entity: Entity) -> Labels:
    listed = (name for by in (entity.aliases, entity.redirects) for n in by.values() for name in n)
    return Labels(entity.label, entity.labels, (*entity.titles.values(), *listed))


def count_names(items: Iterable[Item]) -> Tally:
    names: Tally = Counter()
    for item in items:
        name = " ".join(item.name.split())
        if item.type:
            names[_TYPE if item.words else _NOUN_TYPE, item.type] += 1
        if item.words:
            names[item.lang, name] += 1 + (" " in item.words)
        else:
            names[_NOUN, name] += 1
        for text in {m.text for m in item.members if m.kind is Kind.NAM} - {item.name}:
            names[_SHORTER, text] += 1
    return names


def every_name(names: Tally) -> set[str]:
    """What the members are called. A nominal counts only where there is nothing else."""
    proper = {name for heading, name in names if heading not in (_TYPE, _NOUN, _NOUN_TYPE)}
    return proper or {*under(_NOUN, names)}


def is_named(names: Tally) -> bool:
    return any(heading not in (_NOUN, _NOUN_TYPE) for heading, _ in names)


def type_of(names: Tally) -> EntityType | None:
    votes = under(_TYPE if is_named(names) else _NOUN_TYPE, names)
    return voted_type(Counter({EntityType(type_): count for type_, count in votes.items()}))


def members_of(items: Iterable[Item]) -> tuple[Member, ...]:
    members = (member for item in items for member in item.members)
    return tuple(sorted(members, key=lambda member: (member.document_id, member.place)))


def cluster_of(kb_id: str | None, items: Sequence[Item], kb: KnowledgeBase) -> Cluster:
    """A NIL id follows from the members, so that separate calls do not collide."""
    entity, members = kb.by_id(kb_id) if kb_id else None, members_of(items)
    return named_cluster(
        kb_id or f"NIL{sum(item.digest for item in items) % 2**64:016x}",
        count_names(items),
        labels_of(entity) if entity else None,
        members,
        len(members),
        len({item.document for item in items}),
    )


def named_cluster(
    cluster_id: str,
    tally: Tally,
    labels: Labels | None,
    members: Sequence[Member],
    size: int,
    documents: int,
) -> Cluster:
    """The best name in a language is the KB's, or else the fullest of the members' usual ones."""
    ranked = {
        lang: sorted(counts, key=lambda n: (-counts[n], n.isupper() or n.islower(), -len(n), n))
        for lang in Language
        if (counts := under(lang, tally))
    }
    names = {lang: best for lang, (best, *_) in ranked.items()}
    label = next(iter(names.values()), None) or min(under(_NOUN, tally), default="")
    if labels:
        known = labels.by_language
        names |= {lang: known[lang] for lang in Language if lang in known}
    others = {name: None for own in ranked.values() for name in own if name not in names.values()}
    return Cluster(
        id=cluster_id,
        kb_id=None if is_nil_id(cluster_id) else cluster_id,
        type=type_of(tally),
        label=labels.label if labels else label,
        names=names,
        other_names=tuple(others)[:_OTHER_NAMES],
        members=tuple(members),
        size=size,
        documents=documents,
    )
