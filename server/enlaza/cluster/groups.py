"""Groups of items, and joining them as far as their links, names and corrections allow."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from enlaza.cluster.items import Item
from enlaza.cluster.likeness import Likeness, clash, is_short_for, is_shorter
from enlaza.cluster.namesakes import Part
from enlaza.document import Language

_NAMES_CHECKED = 8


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


class Forest:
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
        # A longer name that the linker did not take for the same entity is another: a relative,
        # a subsidiary, a product.
        links = theirs.sure_id, self.parts[other][0].kb_id
        if alike.shortened and ours.sure_id and ours.sure_id not in links:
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
