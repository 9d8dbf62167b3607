"""What lists of entities add to the tagger's training data: categories, and names to swap in."""

import csv
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import regex
from babel import Locale

from enlaza.categories import Category
from enlaza.document import PLACES, EntityType, Language
from enlaza.kb.entity import Entity, without_qualifier
from enlaza.names.keys import name_key, simplified
from enlaza.names.script import HAN_LANGUAGE
from enlaza.training.tagger.keywords import category_by_keyword

_ALPHABETIC_NAME = regex.compile(r"\p{Latin}[\p{Latin}\d .'&-]{1,45}")
_HAN_NAME = regex.compile(r"[\p{Han}·]{2,16}|[A-Z][A-Za-z]{1,9}")
_NAME_PARTS = regex.compile("[ ·]")
_KNOWN_COUNTRIES = 60
_SURNAMES = 300
_WELL_KNOWN_SHARE = 0.6
_CHINA_SHARE = 0.25  # Chinese news is mostly about China and one other country.
_NO_COUNTRY = ("EU", "EZ", "UN", "QO", "XA", "XB", "ZZ")

_Pools = defaultdict[tuple[Language, str], list[str]]
"""Names by their language, and by their category or their type."""


def read_well_known(paths: Iterable[Path]) -> Iterator[tuple[Entity, Category]]:
    for path in paths:
        for row in csv.DictReader(path.read_text("utf-8-sig").splitlines()):
            names = {
                "en": f"{row['name']}|{row['aliases']}",
                "es": f"{row['name_es'] or row['name']}|{row['aliases_es']}",
                "zh": f"{row['name_zh']}|{row['name_zh_tw']}|{row['aliases_zh']}",
            }
            aliases = {lang: [*filter(None, all_.split("|"))] for lang, all_ in names.items()}
            entity = Entity(row["id"], row["type"], aliases=aliases, popularity=int(row["fame"]))
            yield entity, Category(row["category"])


class Gazetteer:
    def __init__(
        self, entities: Iterable[Entity], well_known: Iterable[tuple[Entity, Category]] = ()
    ) -> None:
        self._places: dict[str, tuple[float, EntityType]] = {}
        self._titles: dict[str, str] = {}
        self._by_title: dict[str, Category] = {}
        self._by_name: dict[tuple[str, str | None], Category] = {}
        self._famous: _Pools = defaultdict(list)
        self._others: _Pools = defaultdict(list)
        for entity in sorted(entities, key=lambda entity: entity.popularity):
            self._add_from_kb(entity)
        for entity, category in sorted(well_known, key=lambda pair: pair[0].popularity):
            self._add_well_known(entity, category)

        people = self._others[HAN_LANGUAGE, "PER"] + self._famous[HAN_LANGUAGE, "PER"]
        short = sorted({name for name in people if len(name) <= 3})
        common = dict(Counter(name[0] for name in short).most_common(_SURNAMES))
        self._han_names = [name for name in short if name[0] in common]
        english, chinese = _countries(Language.EN), _countries(HAN_LANGUAGE)
        known = sorted(
            chinese, key=lambda code: -self._places.get(name_key(english[code]), (0,))[0]
        )
        self._initials = [chinese[code][0] for code in known[:_KNOWN_COUNTRIES]]
        self.han_country = regex.compile(r"\L<names>", names=list(chinese.values()))
        self._countries = {
            name_key(name) for lang in Language for name in _countries(lang).values()
        }

    def _add_from_kb(self, entity: Entity) -> None:
        if entity.type in (None, "OTHER"):
            return
        assert entity.type
        title = self._titles[entity.id] = entity.titles.get("en", entity.label)
        category = category_by_keyword(entity.type, title, entity.descriptions.get("en", ""))
        if entity.type in PLACES:
            place = entity.popularity, EntityType(entity.type)
            self._places |= dict.fromkeys(map(name_key, entity.labels.values()), place)
        if category:
            self._by_title[title] = category
        for lang in Language:
            name = without_qualifier(entity.labels.get(lang, ""))
            # A person's single name is shared by too many to tell a category.
            if category and name and (entity.type != "PER" or _NAME_PARTS.search(name)):
                self._by_name[name_key(name), entity.type] = category
            # The better known are drawn more often, and are typed more reliably.
            copies = 1 + min(int(entity.popularity) // 200, 10)
            if category is not Category.COUNTRY:  # Most of the KB's are long gone.
                _pool(self._others, lang, name, (entity.type, category), copies)

    def _add_well_known(self, entity: Entity, category: Category) -> None:
        self._by_title[entity.id.partition(":")[2]] = category
        for lang in Language:
            for at, name in enumerate(entity.aliases.get(lang, ())):
                key = name_key(name)
                self._by_name[key, entity.type] = category
                if entity.type in PLACES:
                    self._places[key] = self._places.get(key, (0,))[0], EntityType(entity.type)
                copies = int(entity.popularity) ** (1 if at else 2)
                _pool(self._famous, lang, name, (entity.type, category), copies)

    def is_country(self, name: str) -> bool:
        return name_key(name) in self._countries

    def type_of(self, name: str) -> EntityType | None:
        """What kind of place a name usually means: most corpora do not tell places apart."""
        return self._places.get(name_key(name), (0, None))[1]

    def category_of(self, name: str, type_: EntityType, kb_id: str | None) -> Category | None:
        """That of the linked entity, or else of the best-known one of this name and type."""
        unlisted = (kb_id or "").partition(":")[2].replace("_", " ")
        title = self._titles.get(kb_id or "", unlisted)
        guesses = (
            self._by_title.get(title),
            self._by_name.get((name_key(title or name), type_)),
            category_by_keyword(type_, title or name),
        )
        return next((guess for guess in guesses if guess and guess.type == type_), None)

    def draw(self, lang: Language, what: Category | EntityType, rng: random.Random) -> str:
        """A name of this category or type. Empty if none is known."""
        famous, others = self._famous.get((lang, what)), self._others.get((lang, what))
        names = famous if famous and (not others or rng.random() < _WELL_KNOWN_SHARE) else others
        return rng.choice(names) if names else ""

    def invent_person(self, lang: Language, rng: random.Random) -> str:
        """One person's given name with another's surname."""
        if lang is HAN_LANGUAGE and self._han_names:
            return rng.choice(self._han_names)[0] + rng.choice(self._han_names)[1:]
        first, last = (self.draw(lang, EntityType.PER, rng).split(" ") for _ in range(2))
        return f"{first[0]} {last[-1]}".strip()

    def draw_initial(self, rng: random.Random) -> str:
        """The first character of a well-known country's Chinese name, which can stand for it."""
        if rng.random() < _CHINA_SHARE:
            return "中"
        return self._initials[int(rng.random() ** 2 * len(self._initials))]


def _pool(
    pools: _Pools, lang: Language, name: str, keys: Iterable[str | None], copies: int
) -> None:
    if (_HAN_NAME if lang is HAN_LANGUAGE else _ALPHABETIC_NAME).fullmatch(name):
        names = [simplified(name)] * copies
        for key in filter(None, keys):
            pools[lang, key] += names


def _countries(lang: Language) -> dict[str, str]:
    territories = Locale(lang).territories.items()
    return {code: name for code, name in territories if code.isalpha() and code not in _NO_COUNTRY}
