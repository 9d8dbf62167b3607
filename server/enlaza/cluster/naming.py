"""A cluster's id, type and names, from its items."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from enlaza.cluster.clusterer import Group
from enlaza.cluster.items import Item
from enlaza.document import Cluster, Language, Member, voted_type
from enlaza.kb.index import KnowledgeBase
from enlaza_client.nil import is_nil_id

_OTHER_NAMES = 20
_NAMING_ITEMS = 30


def nil_id(items: Iterable[Item]) -> str:
    """It follows from the members, so that separate calls do not collide."""
    return f"NIL{sum(item.digest for item in items) % 2**64:016x}"


def members_of(items: Iterable[Item]) -> tuple[Member, ...]:
    members = (member for item in items for member in item.members)
    return tuple(sorted(members, key=lambda member: (member.document_id, member.place)))


def named_group(group: Group, kb: KnowledgeBase) -> Cluster:
    members = members_of(group.items)
    return named_cluster(group.kb_id or nil_id(group.items), group.items, members, len(members), kb)


def named_cluster(
    cluster_id: str, items: Sequence[Item], members: Sequence[Member], size: int, kb: KnowledgeBase
) -> Cluster:
    """The best name in a language is the KB's, or else the fullest of the members' usual ones."""
    named = [item for item in items if item.words]
    counts: defaultdict[Language, Counter[str]] = defaultdict(Counter)
    for item in named:
        counts[item.lang][" ".join(item.name.split())] += 1 + min(item.words.count(" "), 1)
    ranked = {
        lang: sorted(names, key=lambda n: (-names[n], n.isupper() or n.islower(), -len(n), n))
        for lang, names in sorted(counts.items())
    }
    names = {lang: best for lang, (best, *_) in ranked.items()}
    kb_id = None if is_nil_id(cluster_id) else cluster_id
    entity = kb.by_id(kb_id) if kb_id else None
    if entity:
        names |= {lang: entity.labels[lang] for lang in Language if lang in entity.labels}
    others = {
        name: None for names_ in ranked.values() for name in names_ if name not in names.values()
    }
    return Cluster(
        id=cluster_id,
        kb_id=kb_id,
        type=voted_type(Counter(item.type for item in named or items if item.type)),
        label=entity.label if entity else next(iter(names.values()), min(i.name for i in items)),
        names=names,
        other_names=tuple(others)[:_OTHER_NAMES],
        members=tuple(members),
        size=size,
    )
