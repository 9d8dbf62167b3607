"""Entities under construction, which several packages add names to."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from enlaza.document import EntityType
from enlaza.kb.entity import Entity
from enlaza.names.keys import name_words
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
    links: list[str] = field(default_factory=list)
    description: str | None = None
    url: str | None = None


class Drafts:
    def __init__(self) -> None:
        self.by_id: dict[str, Draft] = {}
        self._by_bare_key: defaultdict[str, dict[Draft, None]] = defaultdict(dict)

    def add(self, draft: Draft) -> Draft:
        """Add a draft, or return the one that already has its id."""
        return self.by_id.setdefault(draft.id, draft)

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
        for draft in self.by_id.values():
            yield Entity(
                id=draft.id,
                type=draft.type.value,
                labels={lang: names[0] for lang, names in draft.names.items()},
                aliases={lang: names[1:] for lang, names in draft.names.items() if names[1:]},
                redirects={"und": draft.spellings} if draft.spellings else {},
                descriptions={"en": draft.description} if draft.description else {},
                popularity=round(draft.popularity),
                links=list(dict.fromkeys(draft.links)),
                url=draft.url,
            )
