"""Four-stage coreference (Monahan et al. 2011, algorithm 3)."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby, islice

from enlaza.cluster.coherence import relinked
from enlaza.cluster.items import Item
from enlaza.cluster.likeness import clash
from enlaza.cluster.namesakes import Part, split_namesakes
from enlaza.cluster.pairs import PairClassifier
from enlaza.cluster.synonyms import find_synonyms
from enlaza.steps import Steps, map_in_steps

_NAMES_A_STEP = 100
_NAMES_CHECKED = 8
_NIL_VOTE = 0.4
"""A NIL often means only that the KB lacks that name of the entity, so a link outvotes one."""
_OUTDATED_NIL_VOTES = 0.7
"""The joint weight of all votes cast with an older KB. A sure link outvotes them."""


class Mode(StrEnum):
    INDUCTIVE = "inductive"
    """Cluster all mentions with links as evidence, and then vote on each cluster's link."""
    DEDUCTIVE = "deductive"
    """Take links as facts, and cluster the NILs."""


@dataclass(frozen=True, slots=True)
class Stored:
    """A collection's cluster, by some of its items. It is never split, and keeps its KB id."""

    number: int
    kb_id: str | None
    items: Sequence[Item]


@dataclass(slots=True, eq=False)
class Group:
    items: list[Item] = field(default_factory=list)
    stored: list[Stored] = field(default_factory=list)
    kb_id: str | None = None
    """Before the vote, it is set only if a member's link is sure."""
    names: dict[str, Item] = field(default_factory=dict)
    """An item for each name key."""

    def absorb(self, other: "Group") -> None:
        self.items += other.items
        self.stored += other.stored
        self.kb_id = self.kb_id or other.kb_id
        self.names.update(other.names)


def find_groups(
    items: Iterable[Item],
    classifier: PairClassifier,
    mode: Mode = Mode.INDUCTIVE,
    stored: Sequence[Stored] = (),
) -> Steps[list[Group]]:
    """The groups that hold any of `items`. The order of the items does not matter."""
    new = sorted(items, key=lambda item: (item.key, item.digest))
    fixed: list[Group] = []
    if mode is Mode.DEDUCTIVE:
        fixed = [Group([item], kb_id=item.kb_id) for item in new if item.kb_id]
        fixed += [Group(stored=[one], kb_id=one.kb_id) for one in stored if one.kb_id]
        new, stored = [i for i in new if not i.kb_id], [one for one in stored if not one.kb_id]
    yield
    forest = _Forest(stored)
    for number, named in enumerate(_by_name(relinked(new), stored)):
        for part in (yield from split_namesakes(named, classifier)):
            forest.add(part)
        if not number % _NAMES_A_STEP:
            yield
    for one, other in (yield from find_synonyms(forest.parts, classifier)):
        forest.join_synonyms(one, other)
    groups = yield from map_in_steps(_voted, forest.groups(), 10 * _NAMES_A_STEP)
    return [group for group in _one_for_each_id([*fixed, *groups]) if group.items]


def _by_name(items: Sequence[Item], stored: Sequence[Stored]) -> Iterable[list[Part]]:
    """The first stage. Equal sure links start as one part, as the vote would join them."""
    known: defaultdict[str, defaultdict[Hashable, Part]] = defaultdict(lambda: defaultdict(list))
    for one in stored:
        for item in one.items:
            known[item.key][one.number].append(item)
    for key, named in groupby(items, key=lambda item: item.key):
        parts = known.pop(key, None) or defaultdict(list)
        for item in named:
            parts[item.sure_id or (item.digest,)].append(item)
        yield [*parts.values()]
    yield from ([part] for parts in known.values() for part in parts.values())


class _Forest:
    """Parts, joined into groups as far as their links and names allow."""

    def __init__(self, stored: Sequence[Stored]) -> None:
        self.parts: list[Part] = []
        self._groups: list[Group] = []
        """The group that each part started in. `_root` gives the one that it is in now."""
        self._absorbed: dict[Group, Group] = {}
        self._stored = {one.number: Group(stored=[one], kb_id=one.kb_id) for one in stored}
        self._owners = {id(item): one.number for one in stored for item in one.items}

    def add(self, part: Part) -> None:
        new = [item for item in part if id(item) not in self._owners]
        sure = Counter(item.sure_id for item in new if item.sure_id)
        group = Group(
            new,
            [],
            min(sure, key=lambda id_: (-sure[id_], id_), default=None),
            {part[0].key: part[0]},
        )
        owners = sorted({self._owners[id(item)] for item in part if id(item) in self._owners})
        for number in owners if new else owners[:1]:
            group = self._join(self._root(self._stored[number]), group)
        self.parts.append(part)
        self._groups.append(group)

    def join_synonyms(self, one: int, other: int) -> None:
        ours, theirs = self._root(self._groups[one]), self._root(self._groups[other])
        # Namesakes that the second stage kept apart stay apart, and so do two given names.
        if (ours.items or theirs.items) and ours.names.keys().isdisjoint(theirs.names.keys()):
            few, others = ([*islice(g.names.values(), _NAMES_CHECKED)] for g in (ours, theirs))
            if not any(clash(left, right) for left in few for right in others):
                self._join(ours, theirs)

    def groups(self) -> list[Group]:
        return [*dict.fromkeys(map(self._root, [*self._groups, *self._stored.values()]))]

    def _join(self, one: Group, other: Group) -> Group:
        """The joint group, or `other` if they are sure of two different ids."""
        if one is other or (one.kb_id and other.kb_id and one.kb_id != other.kb_id):
            return other
        larger, smaller = sorted((one, other), key=lambda group: -len(group.items))
        larger.absorb(smaller)
        self._absorbed[smaller] = larger
        return larger

    def _root(self, group: Group) -> Group:
        while group in self._absorbed:
            group = self._absorbed[group]
        return group


def _voted(group: Group) -> Group:
    """The fourth stage. A tie goes to NIL, and then to the first id in order."""
    if not group.items or any(one.kb_id for one in group.stored):
        return group
    votes: defaultdict[str, float] = defaultdict(float)
    for item in [*group.items, *(item for one in group.stored for item in one.items)]:
        if item.kb_version == group.items[0].kb_version:
            votes[item.kb_id or ""] += item.confidence if item.kb_id else _NIL_VOTE
        else:
            votes[""] = max(votes[""], _OUTDATED_NIL_VOTES)
    group.kb_id = min(votes, key=lambda kb_id: (-round(votes[kb_id], 6), kb_id)) or None
    return group


def _one_for_each_id(groups: Iterable[Group]) -> list[Group]:
    merged: dict[Hashable, Group] = {}
    for group in groups:
        if (first := merged.setdefault(group.kb_id or group, group)) is not group:
            first.absorb(group)
    return [*merged.values()]
