"""What the linker needs to know about an entity, worked out once and kept for a while."""

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial
from itertools import islice

import numpy as np

from enlaza.document import EntityType, Language
from enlaza.inference.numeric import Array
from enlaza.kb.entity import Entity, without_qualifier
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.names import FORMAL, listed_names
from enlaza.kb.tables import KEY, Rows, key_of
from enlaza.link.background.categorizer import CLASSES, cues_of
from enlaza.link.background.twins import twins_of
from enlaza.link.background.well_known import WellKnown
from enlaza.names.keys import name_key, name_words
from enlaza.names.script import HAN_LANGUAGE, has_han
from enlaza.names.similarity import Folded
from enlaza.names.sounds import pinyin
from enlaza.names.variants import one_edit_away
from enlaza.text.language import primary_language
from enlaza.text.terms import Terms, terms

SAMPLED_NEIGHBOURS = 256
_KEPT = 8_192
_PER_KEY = 20
_MOST_NAMES = 30
_TEXT_CHARACTERS = 1_000
_DEFINITION = 160
_MOST_COUNTRIES = 3
_SHORT_NAME = 2


class Profile:
    def __init__(self, owner: "Profiles", ref: int, entity: Entity) -> None:
        self._owner, self._kb, self.ref, self.entity = owner, owner.kb, ref, entity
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
        weights: dict[str, float] = {}
        for lang, text in self.texts.items():
            weights |= terms(text, lang)
        return weights

    @cached_property
    def qualifier_terms(self) -> Terms:
        return terms(self.qualifier, Language.EN) if self.qualifier else {}

    @cached_property
    def rank(self) -> float | None:
        return self._kb.rank(self.entity.popularity) if self.entity.popularity else None

    @cached_property
    def row(self) -> Entity | None:
        """Its row in the list of well-known entities."""
        known, title = self._owner.known, self.entity.titles.get(Language.EN)
        if not known:
            return None
        if title and (row := known.by_title(title)):
            return row
        rows = (
            row for row, fit in known.bearers(without_qualifier(self.entity.label)) if fit > 0.3
        )
        return next((row for row in islice(rows, 2) if self.ref in self._owner.twins(row)), None)

    @cached_property
    def countries(self) -> Sequence[str]:
        """From the first of these that has any: its record, the list, its words and its links."""
        known = self._owner.known
        if self.entity.countries or not known:
            return self.entity.countries
        if self.row:
            return self.row.countries
        title = self.entity.titles.get(Language.EN) or self.entity.label
        named = self.qualifier if self.entity.type == EntityType.PER else title
        about = self.entity.descriptions.get(Language.EN) or self.texts.get(Language.EN, "")
        found = known.countries.among(name_words(f"{named} | {about[:_DEFINITION]}"))
        if (
            not found
            and self.qualifier.startswith(",")
            and (code := known.country_of(self.qualifier))
        ):
            return [code]
        linked = filter(None, map(self._owner.country_codes.get, self.entity.links))
        return [*dict.fromkeys(found or linked)][:_MOST_COUNTRIES]

    @cached_property
    def categories(self) -> Array:
        """Probabilities in the order of the categorizer's classes."""
        given = self.entity.category or (self.row.category if self.row else None)
        if given in CLASSES or not self._owner.known:
            return np.array([name == given for name in CLASSES], np.float64)
        return self._owner.known.categorizer.probabilities(cues_of(self.entity))

    @cached_property
    def category_certainty(self) -> float:
        return float(self.categories.max())

    @cached_property
    def outlinks(self) -> Rows:
        return np.fromiter(map(key_of, self.entity.links), KEY)

    @cached_property
    def neighbours(self) -> tuple[Rows, int]:
        """A sample of the entities that it links to or is linked from, and about how many exist."""
        inlinks, count = self._kb.inlinks(self.ref, SAMPLED_NEIGHBOURS)
        both = sorted({*inlinks.tolist(), *self.outlinks.tolist()})
        return np.array(both[:SAMPLED_NEIGHBOURS], KEY), len(both) + count - len(inlinks)


class Profiles:
    def __init__(self, kb: KnowledgeBase, known: WellKnown | None = None) -> None:
        self.kb, self.known = kb, known
        self.of = lru_cache(_KEPT)(self._read)
        self.lookup = lru_cache(_KEPT)(partial(kb.lookup, limit=_PER_KEY))
        self.search_words = lru_cache(_KEPT)(kb.search_words)
        self.typo_keys = lru_cache(_KEPT)(self._typo_keys)
        self._twins: dict[str, dict[int, float]] = {}

    def forget_searches(self) -> None:
        """For a KB that hides other entities from one document to the next, as training's does."""
        self.lookup.cache_clear()
        self.search_words.cache_clear()
        self._twins.clear()

    def twins(self, row: Entity) -> dict[int, float]:
        """The refs of the KB's records of a well-known entity, each with how sure that is."""
        if row.id not in self._twins:
            self._twins[row.id] = twins_of(row, self.kb, self.known) if self.known else {}
        return self._twins[row.id]

    @cached_property
    def country_codes(self) -> dict[str, str]:
        """By the id that the KB has for each country."""
        rows = self.known.country_rows if self.known else []
        return {
            e.id: row.countries[0]
            for row in rows
            if row.countries and (e := self.kb.resolve(row.id))
        }

    def _typo_keys(self, words: tuple[str, ...], lang: Language) -> list[str]:
        """For a name's folded words, the KB's keys that are one typo away.

        If no name in the KB has some word, the typo is there. A long name of known words is left
        to the searches by words.
        """
        known = [*filter(self.kb.has_word, words)]
        if len(known) == len(words) - 1:
            return self.kb.known(one_edit_away(words, lang, known))
        is_short = len(known) == len(words) <= _SHORT_NAME
        return self.kb.known(one_edit_away(words, lang)) if is_short else []

    def _read(self, ref: int) -> Profile | None:
        entity = self.kb.entity(ref)
        return Profile(self, ref, entity) if entity else None

    def by_id(self, entity_id: str) -> Profile | None:
        return self.of(key_of(entity_id))
