"""Types and categories from Wikidata's class hierarchy."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

import regex

from enlaza.categories import Category
from enlaza.document import EntityType
from enlaza.kb.sources.wikimedia.roots import CATEGORIES, TYPES

_TYPE_OF_ROOT = {root: type_ for type_, roots in TYPES.items() for root in roots}
_CATEGORY_OF_ROOT = {root: category for category, roots in CATEGORIES.items() for root in roots}
_DEPTH = 6
_CALLED = {
    Category.POLITICIAN: "politic|president of|minister|diplomat|judge|senator|governor|chancellor",
    Category.ROYAL: "king |queen |emp(?:eror|ress)|prince|monarch",
    Category.SOLDIER: "military|army|general |admiral",
    Category.CLERIC: "pope|bishop|priest|cleric|cardinal",
    Category.EXECUTIVE: "business|entrepreneur|investor|executive",
    Category.ATHLETE: "football|player|athlete|boxer|driver|wrestler|cricketer|coach",
    Category.MUSICIAN: "singer|musician|rapper|composer",
    Category.ACTOR: "act(?:or|ress)|film|comedian|presenter|television",
    Category.WRITER: "writer|author|novelist|poet|journalist",
    Category.ARTIST: "painter|sculptor|architect|designer",
    Category.SCIENTIST: r"scientist|\w+logist|physicist|chemist|mathematician|economist",
    Category.ACTIVIST: "activist",
}
"""How an English description names each line of work."""


class Hierarchy:
    def __init__(self, parents_of: Callable[[Sequence[str]], Mapping[str, Sequence[str]]]) -> None:
        self._parents_of = parents_of
        self._parents: dict[str, Sequence[str]] = {}

    def learn(self, classes: Iterable[str]) -> None:
        """Fetch what lies above these, a level at a time."""
        for _ in range(_DEPTH):
            if not (unknown := sorted({*classes} - self._parents.keys() - _TYPE_OF_ROOT.keys())):
                return
            found = self._parents_of(unknown)
            self._parents |= {name: found.get(name, ()) for name in unknown}
            classes = [parent for name in unknown for parent in self._parents[name]]

    def type_of(self, classes: Collection[str]) -> str | None:
        """The type of an instance of these learnt classes, or None if there are none."""
        for level in self._levels(classes):
            if types := [_TYPE_OF_ROOT[name] for name in level if name in _TYPE_OF_ROOT]:
                return min(types, key=[*TYPES].index)
        return "OTHER" if classes else None

    def category_of(self, classes: Collection[str], type_: str | None) -> str | None:
        """The nearest one that an entity of this type can have."""
        for level in self._levels(classes):
            found = [_CATEGORY_OF_ROOT[name] for name in level if name in _CATEGORY_OF_ROOT]
            if fitting := [category for category in found if category.type == type_]:
                return min(fitting, key=[*CATEGORIES].index).value
        return None

    def calling_of(self, occupations: Collection[str], description: str) -> str | None:
        """The famous have many occupations. Their description starts with the one that counts."""
        found = (self.category_of([name], EntityType.PER) for name in occupations)
        votes = Counter(Category(category) for category in found if category)
        named = [
            (place.start(), category)
            for category in votes
            if (place := regex.search(rf"(?i)\b(?:{_CALLED[category]})", description))
        ]
        most = [category for category, count in votes.items() if 2 * count > votes.total()]
        return min(named)[1].value if named else most[0].value if most else None

    def _levels(self, classes: Collection[str]) -> Iterator[set[str]]:
        level = {*classes}
        for _ in range(_DEPTH + 1):
            yield level
            level = {parent for name in level for parent in self._parents.get(name, ())}
