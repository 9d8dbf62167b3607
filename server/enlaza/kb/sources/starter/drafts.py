"""Entities under construction, which several sources add names to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from enlaza.categories import Category
from enlaza.document import EntityType
from enlaza.kb.entity import Entity
from enlaza.names.keys import name_key, name_words
from enlaza.names.variants import bare_key


@dataclass(eq=False)
class Draft:
    id: str
    type: EntityType
    popularity: float
    names: dict[str, list[str]] = field(default_factory=dict)
    """By language. The first of each is the label."""
    spellings: list[str] = field(default_factory=list)
    """Names in no known language."""
    links: list["Draft"] = field(default_factory=list)
    description: str | None = None
    url: str | None = None
    category: Category | None = None
    countries: list[str] = field(default_factory=list)
    title: str | None = None
    """In the English Wikipedia."""
    same_as: list[str] = field(default_factory=list)

    @property
    def label(self) -> str:
        return self.names["en"][0]


class Drafts:
    def __init__(self) -> None:
        self.by_id: dict[str, Draft] = {}
        self.countries: dict[str, Draft] = {}
        """By ISO 3166 code."""
        self._by_bare_key: defaultdict[str, dict[Draft, None]] = defaultdict(dict)
        self._successors: dict[Draft, Draft] = {}

    def add(self, draft: Draft) -> Draft:
        """Add a draft, or return the one that already has its id."""
        return self.by_id.setdefault(draft.id, draft)

    def replace(self, old: Sequence[Draft], new: Draft) -> None:
        """Links to the old drafts lead to the new one. `named` does not find it."""
        for draft in old:
            del self.by_id[draft.id]
            self._successors[draft] = new
        self.by_id[new.id] = new

    def name(self, draft: Draft, lang: str, *names: str | None) -> None:
        for name in filter(None, names):
            if name not in draft.names.setdefault(lang, []):
                draft.names[lang].append(name)
                self._by_bare_key[bare_key(name_words(name))][draft] = None

    def named(self, name: str) -> list[Draft]:
        """The drafts with this name, give or take a generic suffix, the most popular first."""
        found = self._by_bare_key.get(bare_key(name_words(name)), ())
        return sorted(found, key=lambda draft: -draft.popularity)

    def entities(self) -> Iterator[Entity]:
        """A mere spelling is left out where it is the name of an entity with an article."""
        titled = (draft for draft in self.by_id.values() if draft.title)
        taken = {name_key(n) for draft in titled for names in draft.names.values() for n in names}
        for draft in self.by_id.values():
            spellings = [name for name in draft.spellings if name_key(name) not in taken]
            linked = [*draft.links, *filter(None, map(self.countries.get, draft.countries))]
            links = {self._successors.get(other, other).id: None for other in linked}
            yield Entity(
                id=draft.id,
                type=draft.type.value,
                labels={lang: names[0] for lang, names in draft.names.items()},
                aliases={lang: names[1:] for lang, names in draft.names.items() if names[1:]},
                redirects={"und": spellings} if spellings else {},
                titles={"en": draft.title} if draft.title else {},
                descriptions={"en": draft.description} if draft.description else {},
                popularity=round(draft.popularity),
                links=[id_ for id_ in links if id_ != draft.id],
                url=draft.url,
                same_as=draft.same_as,
                category=draft.category and draft.category.value,
                countries=draft.countries,
            )
