"""Four-stage coreference (Monahan et al. 2011, algorithm 3)."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby, islice

from enlaza.cluster.coherence import relinked
from enlaza.cluster.items import Item
from enlaza.cluster.likeness import Likeness, clash, is_short_for, is_shorter
from enlaza.cluster.namesakes import Part, split_namesakes
from enlaza.cluster.pairs import PairClassifier
from enlaza.cluster.synonyms import find_synonyms
from enlaza.cluster.vote import count_votes, winner
from enlaza.document import Language
from enlaza.steps import Steps, map_in_steps
from enlaza_client.nil import is_nil_id

_NAMES_A_STEP = 100
_NAMES_CHECKED = 8


class Mode(StrEnum):
    INDUCTIVE = "inductive"
    """Cluster all mentions with links as evidence, and then vote on each cluster's link."""
    DEDUCTIVE = "deductive"
    """Take links as facts, and cluster the NILs."""


@dataclass(frozen=True, slots=True)
class Stored:
    """A group that a collection has, by some of its items. It is never split."""

    number: int
    cluster_id: str
    sure_id: str | None
    is_corrected: bool
    """A corrected group takes new items, but never merges with another stored one."""
    items: Sequence[Item]


@dataclass(slots=True, eq=False)
class Group:
    """Items that vote together. The groups that vote for one entity are one cluster."""

    items: list[Item] = field(default_factory=list)
    stored: list[Stored] = field(default_factory=list)
    sure_id: str | None = None
    names: dict[str, Item] = field(default_factory=dict)
    """An item for each name key."""

    def absorb(self, other: "Group") -> None:
        self.items += other.items
        self.stored += other.stored
        self.sure_id = self.sure_id or other.sure_id
        self.names.update(other.names)

    def repels(self, other: "Group") -> bool:
        if self.sure_id and other.sure_id and self.sure_id != other.sure_id:
            return True
        return bool(self.stored and other.stored) and any(
            one.is_corrected for one in (*self.stored, *other.stored)
        )


def find_clusters(
    items: Iterable[Item], classifier: PairClassifier, mode: Mode = Mode.INDUCTIVE
) -> Steps[list[tuple[str | None, list[Item]]]]:
    """Each cluster's KB id and items. The order of `items` does not matter."""
    groups = yield from find_groups(items, classifier, mode)
    ids = yield from map_in_steps(
        lambda group: winner(count_votes(group.items)), groups, 10 * _NAMES_A_STEP
    )
    clusters: dict[Hashable, tuple[str | None, list[Item]]] = {}
    for kb_id, group in zip(ids, groups, strict=True):
        clusters.setdefault(kb_id or group, (kb_id, []))[1].extend(group.items)
    return [*clusters.values()]


def find_groups(
    items: Iterable[Item],
    classifier: PairClassifier,
    mode: Mode = Mode.INDUCTIVE,
    stored: Sequence[Stored] = (),
) -> Steps[list[Group]]:
    """The stages before the vote. Only groups that hold any of `items` are returned."""
    new = sorted(items, key=lambda item: (item.key, item.digest))
    fixed: list[Group] = []
    if mode is Mode.DEDUCTIVE:
        fixed = _by_link([item for item in new if item.kb_id], stored)
        new = [item for item in new if not item.kb_id]
        stored = [one for one in stored if one.is_corrected or is_nil_id(one.cluster_id)]
    yield
    forest = _Forest(stored)
    for number, named in enumerate(_by_name(relinked(new), stored)):
        for part in (yield from split_namesakes(named, classifier)):
            forest.add(part)
        if not number % _NAMES_A_STEP:
            yield
    for one, other, alike in (yield from find_synonyms(forest.parts, classifier)):
        forest.join_synonyms(one, other, alike)
    return [group for group in (*fixed, *forest.groups()) if group.items]


def _holders(stored: Sequence[Stored]) -> defaultdict[tuple[str, str | None], list[Stored]]:
    """For a name key and a link, the stored groups that have both, the corrected ones first."""
    holders: defaultdict[tuple[str, str | None], list[Stored]] = defaultdict(list)
    for one in sorted(stored, key=lambda one: not one.is_corrected):
        for key in {(item.key, item.kb_id) for item in one.items if item.kb_id}:
            holders[key].append(one)
    return holders


def _by_link(items: Sequence[Item], stored: Sequence[Stored]) -> list[Group]:
    """The deductive mode's groups. Only a correction overrules a link."""
    holders, groups = _holders(stored), dict[Hashable, Group]()
    for item in items:
        held = holders[item.key, item.kb_id]
        homes = [one for one in held if one.cluster_id == item.kb_id]
        homes += [one for one in held if one.is_corrected]
        groups.setdefault((item.key, item.kb_id), Group(stored=homes[:1])).items.append(item)
    return [*groups.values()]


def _by_name(items: Sequence[Item], stored: Sequence[Stored]) -> Iterator[list[Part]]:
    """The first stage. Equal sure links start as one part, as the vote would join them."""
    holders = _holders(stored)

    def start(item: Item) -> Hashable:
        held = holders[item.key, item.kb_id]
        if held and held[0].is_corrected:
            # Where a person has told two of this name and link apart, the context decides.
            is_clear = all(one.cluster_id == held[0].cluster_id for one in held)
            return held[0].number if is_clear else (item.digest,)
        alike = (one.number for one in held if item.sure_id and one.sure_id == item.sure_id)
        return next(alike, None) or item.sure_id or (item.digest,)

    known: defaultdict[str, defaultdict[Hashable, Part]] = defaultdict(lambda: defaultdict(list))
    for one in stored:
        for item in one.items:
            known[item.key][one.number].append(item)
    for key, named in groupby(items, key=lambda item: item.key):
        parts = known.pop(key, None) or defaultdict(list)
        for item in named:
            parts[start(item)].append(item)
        yield [*parts.values()]
    yield from ([part] for parts in known.values() for part in parts.values())


class _Forest:
    """Parts, joined into groups as far as their links and names allow."""

    def __init__(self, stored: Sequence[Stored]) -> None:
        self.parts: list[Part] = []
        self._groups: list[Group] = []
        """The group that each part started in. `_root` gives the one that it is in now."""
        self._absorbed: dict[Group, Group] = {}
        self._stored = {one.number: Group(stored=[one], sure_id=one.sure_id) for one in stored}

    def add(self, part: Part) -> None:
        new = [item for item in part if not item.group]
        sure = Counter(item.sure_id for item in new if item.sure_id)
        usual = min(sure, key=lambda id_: (-sure[id_], id_), default=None)
        group = Group(new, [], usual, {part[0].key: part[0]})
        owners = sorted({item.group for item in part if item.group})
        for number in owners if new else owners[:1]:
            group = self._join(self._root(self._stored[number]), group)
        self.parts.append(part)
        self._groups.append(group)

    def join_synonyms(self, one: int, other: int, alike: Likeness) -> None:
        if is_shorter(self.parts[other][0], self.parts[one][0]):
            one, other = other, one
        ours, theirs = self._root(self._groups[one]), self._root(self._groups[other])
        if ours is theirs or not (ours.items or theirs.items):
            return
        # Namesakes that the second stage kept apart stay apart, but two uses of a short name may
        # each prove to be the full one.
        short = self.parts[one][0]
        if (ours.names.keys() & theirs.names.keys()) - ({short.key} if alike.shortened else set()):
            return
        few, others = ([*islice(g.names.values(), _NAMES_CHECKED)] for g in (ours, theirs))
        # One use of a short name stands for one full name, and so never chains two together.
        if alike.shortened and any(is_short_for(short, full) for full in few):
            return
        # Where both are named in English too, a guess at the English adds nothing.
        in_english = all(any(item.lang is Language.EN for item in own) for own in (few, others))
        if in_english and alike.is_guess:
            return
        if not any(clash(left, right) for left in few for right in others):
            self._join(ours, theirs)

    def groups(self) -> list[Group]:
        return [*dict.fromkeys(map(self._root, self._groups))]

    def _join(self, one: Group, other: Group) -> Group:
        """The joint group, or `other` if they cannot be one."""
        if one is other or one.repels(other):
            return other
        larger, smaller = sorted((one, other), key=lambda group: -len(group.items))
        larger.absorb(smaller)
        self._absorbed[smaller] = larger
        return larger

    def _root(self, group: Group) -> Group:
        while group in self._absorbed:
            group = self._absorbed[group]
        return group
