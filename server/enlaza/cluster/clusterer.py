"""Clustering by link and, for NIL, by name and type."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

from enlaza.document import Cluster, Document, EntityType, Member, Mention
from enlaza.errors import DuplicateIdError
from enlaza.link.coreference import find_chains
from enlaza.steps import Steps, map_in_steps
from enlaza.text.keys import name_key

_CLUSTERS_A_STEP = 1_000


@dataclass(slots=True)
class _Group:
    kb_id: str | None = None
    members: list[Member] = field(default_factory=list)
    labels: Counter[str] = field(default_factory=Counter)
    types: Counter[EntityType] = field(default_factory=Counter)
    identity: int = 0
    """The sum of its members' hashes, which does not depend on their order."""


class Clusterer:
    """Collects linked documents, keeping none of their text, and then groups their mentions."""

    def __init__(self) -> None:
        self._ids: set[str] = set()
        self._groups: defaultdict[Hashable, _Group] = defaultdict(_Group)

    def add(self, document: Document) -> None:
        if document.id in self._ids:
            raise DuplicateIdError(
                f"the id {document.id!r} was already used in this call; give each document its own"
            )
        self._ids.add(document.id)
        chain_of = {at: chain for chain in find_chains(document.mentions) for at in chain.mentions}
        digest = _hash(f"{document.id}\0{document.text}")
        for at, mention in enumerate(document.mentions):
            chain = chain_of.get(at)
            key: Hashable
            if mention.link:
                key, label = mention.link.kb_id, mention.link.label
            elif chain:
                label = chain.names[0]
                key = (name_key(label) or label, chain.type)
            else:  # "The company" of one document says nothing about that of another.
                key, label = (document.id, at), mention.text
            self._join(self._groups[key], Member(document.id, at), mention, label, digest)

    def finish(self) -> Steps[list[Cluster]]:
        """Return the clusters, the largest first, whatever order the documents came in."""
        groups = list(self._groups.values())
        clusters = yield from map_in_steps(_cluster, groups, _CLUSTERS_A_STEP)
        return sorted(clusters, key=lambda cluster: (-len(cluster.members), cluster.id))

    @staticmethod
    def _join(group: _Group, member: Member, mention: Mention, label: str, digest: int) -> None:
        group.kb_id = mention.link.kb_id if mention.link else None
        group.members.append(member)
        group.labels[label] += 1
        group.types.update([mention.type] if mention.type else [])
        group.identity += _hash(f"{digest} {mention.start} {mention.end} {mention.kind}")


def _cluster(group: _Group) -> Cluster:
    return Cluster(
        id=group.kb_id or f"NIL{group.identity % 2**64:016x}",
        kb_id=group.kb_id,
        type=max(sorted(group.types), key=group.types.__getitem__, default=None),
        label=max(sorted(group.labels), key=group.labels.__getitem__),
        members=tuple(sorted(group.members, key=lambda member: (member.document_id, member.index))),
    )


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())
