"""What the KB's labels add to the tagger's training data."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable

import regex
from babel import Locale

from enlaza.document import PLACES, EntityType, Language
from enlaza.kb.entity import Entity, without_qualifier
from enlaza.names.keys import name_key, simplified

_CLEAN_NAME = {
    Language.EN: regex.compile(r"\p{Lu}[\p{Latin} .'&-]{1,45}"),
    Language.ES: regex.compile(r"\p{Lu}[\p{Latin} .'&-]{1,45}"),
    Language.ZH: regex.compile(r"[\p{Han}·]{2,16}"),
}
_KNOWN_COUNTRIES = 60
_SURNAMES = 300
_FOREIGN_SHARE = 0.04
_CHINA_SHARE = 0.25  # Chinese news is mostly about China and one other country.
_NO_COUNTRY = ("EU", "EZ", "UN", "QO", "XA", "XB", "ZZ")


class Gazetteer:
    def __init__(self, entities: Iterable[Entity]) -> None:
        self._places: dict[str, tuple[float, EntityType]] = {}
        self._names: defaultdict[tuple[str, str | None], list[str]] = defaultdict(list)
        for entity in entities:
            if entity.type in PLACES:
                place = (entity.popularity, EntityType(entity.type))
                for key in map(name_key, entity.labels.values()):
                    self._places[key] = max(place, self._places.get(key, place))
            for lang, clean in _CLEAN_NAME.items():
                names = [without_qualifier(entity.labels.get(lang, ""))]
                if lang is Language.ZH:  # Its aliases are the official and the short names.
                    names += entity.aliases.get(lang, [])[:3]
                # The better known are drawn more often, and are typed more reliably.
                copies = 1 + min(int(entity.popularity) // 200, 20)
                self._names[lang, entity.type] += [*filter(clean.fullmatch, names)] * copies
        people = self._names[Language.ZH, EntityType.PER]
        self._han_names = sorted({simplified(name) for name in people if len(name) <= 3})
        initials = Counter(name[0] for name in self._han_names)
        common = {surname for surname, _ in initials.most_common(_SURNAMES)}
        self._han_names = [name for name in self._han_names if name[0] in common]
        bodies = self._names[Language.ZH, EntityType.ORG]
        self._agencies = [simplified(name) for name in bodies if name.endswith("社")]
        english, chinese = _countries(Language.EN), _countries(Language.ZH)
        known = sorted(chinese, key=lambda code: -self._popularity(english[code]))
        self._initials = [chinese[code][0] for code in known[:_KNOWN_COUNTRIES]]
        self.chinese_country = regex.compile(r"\L<names>", names=list(chinese.values()))
        self._countries = {
            name_key(name) for lang in Language for name in _countries(lang).values()
        }

    def _popularity(self, name: str) -> float:
        return self._places.get(name_key(name), (0,))[0]

    def is_country(self, name: str) -> bool:
        return name_key(name) in self._countries

    def type_of(self, name: str) -> EntityType | None:
        """What kind of place a name usually means: most corpora do not tell places apart."""
        return self._places.get(name_key(name), (0, None))[1]

    def draw(self, lang: Language, type_: EntityType, rng: random.Random) -> str | None:
        names = self._names.get((lang, type_))
        return simplified(rng.choice(names)) if names else None

    def draw_surname(self, rng: random.Random) -> str:
        return rng.choice(self._han_names)[0]

    def draw_for_roster(self, rng: random.Random) -> str | None:
        """Mostly a Chinese name of two or three characters."""
        if rng.random() < _FOREIGN_SHARE:
            return self.draw(Language.ZH, EntityType.PER, rng)
        return rng.choice(self._han_names)

    def draw_agency(self, rng: random.Random) -> str | None:
        return rng.choice(self._agencies) if self._agencies else None

    def draw_initial(self, rng: random.Random) -> str:
        """The first character of a well-known country's Chinese name, which can stand for it."""
        if rng.random() < _CHINA_SHARE:
            return "中"
        return self._initials[int(rng.random() ** 2 * len(self._initials))]


def _countries(lang: Language) -> dict[str, str]:
    territories = Locale(lang).territories.items()
    return {code: name for code, name in territories if code.isalpha() and code not in _NO_COUNTRY}
