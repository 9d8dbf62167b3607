"""What the linker needs to know about an entity, worked out once and kept for a while."""

from functools import cached_property, lru_cache

import numpy as np

from enlaza.document import Language
from enlaza.kb.entity import Entity, without_qualifier
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.names import FORMAL, listed_names
from enlaza.kb.tables import KEY, Rows, key_of
from enlaza.names.keys import name_key
from enlaza.names.script import HAN_LANGUAGE, has_han
from enlaza.names.similarity import Folded
from enlaza.names.sounds import pinyin
from enlaza.text.language import primary_language
from enlaza.text.terms import Terms, terms

SAMPLED_NEIGHBOURS = 256
_KEPT = 8_192
_MOST_NAMES = 30
_TEXT_CHARACTERS = 1_000


class Profile:
    def __init__(self, kb: KnowledgeBase, ref: int, entity: Entity) -> None:
        self._kb, self.ref, self.entity = kb, ref, entity
        self._names: dict[bool, list[Folded]] = {}

    def names(self, han: bool) -> list[Folded]:
        """Its labels and aliases in one script. Folding is slow, and few texts need both."""
        if han not in self._names:
            formal = (name for name, _, source in listed_names(self.entity) if source & FORMAL)
            ours = [name for name in dict.fromkeys(formal) if has_han(name) == han]
            folded = dict.fromkeys(map(Folded.of, ours[:_MOST_NAMES]))
            self._names[han] = [name for name in folded if name.key]
        return self._names[han]

    def names_like(self, name: Folded) -> list[Folded]:
        return self.names(name.is_han)

    def label(self, lang: Language) -> Folded | None:
        """Its title or else its label, in this language."""
        for names in (self.entity.titles, self.entity.labels):
            for code, name in names.items():
                if code == lang or primary_language(code) == lang:
                    return Folded.of(without_qualifier(name))
        return None

    @cached_property
    def readings(self) -> set[str]:
        """The pinyin of its Chinese names, and of a foreign person's surname."""
        keys = [name.key for name in self.names(han=True)]
        keys += [name_key(name.rpartition("·")[2]) for name in self.spellings if "·" in name]
        return {*map(pinyin, keys)}

    @cached_property
    def is_chinese(self) -> bool:
        """Whether its English name is the pinyin of its Chinese one, which is the original."""
        ours, english = self.label(HAN_LANGUAGE), self.label(Language.EN)
        return bool(ours and english and english.key.startswith(pinyin(ours.bare_key)))

    @cached_property
    def spellings(self) -> frozenset[str]:
        return frozenset(name for name, _, _ in listed_names(self.entity))

    @cached_property
    def qualifier(self) -> str:
        """What its title adds to tell it from namesakes: "(band)", ", Illinois"."""
        title = self.entity.titles.get("en") or self.entity.label
        return title[len(without_qualifier(title).partition(", ")[0]) :]

    @cached_property
    def texts(self) -> dict[Language, str]:
        """By language, its text or else its description."""
        given = self.entity.descriptions | self.entity.text
        return {
            Language(lang): text[:_TEXT_CHARACTERS]
            for code, text in given.items()
            if (lang := primary_language(code)) in tuple(Language)
        }

    @cached_property
    def terms(self) -> Terms:
        return {
            term: weight
            for lang, text in self.texts.items()
            for term, weight in terms(text, lang).items()
        }

    @cached_property
    def qualifier_terms(self) -> Terms:
        return terms(self.qualifier, Language.EN)

    @cached_property
    def rank(self) -> float | None:
        return self._kb.rank(self.entity.popularity) if self.entity.popularity else None

    @cached_property
    def outlinks(self) -> Rows:
        return np.fromiter(map(key_of, self.entity.links), KEY)

    @cached_property
    def neighbours(self) -> tuple[Rows, int]:
        """A sample of the entities that it links to or is linked from, and about how many exist."""
        inlinks, count = self._kb.inlinks(self.ref, SAMPLED_NEIGHBOURS)
        both = np.union1d(inlinks, self.outlinks) if len(self.outlinks) else inlinks
        return both[:SAMPLED_NEIGHBOURS].copy(), len(both) + count - len(inlinks)


class Profiles:
    def __init__(self, kb: KnowledgeBase) -> None:
        @lru_cache(_KEPT)
        def of(ref: int) -> Profile | None:
            entity = kb.entity(ref)
            return Profile(kb, ref, entity) if entity else None

        self.kb, self.of = kb, of

    def by_id(self, entity_id: str) -> Profile | None:
        return self.of(key_of(entity_id))
