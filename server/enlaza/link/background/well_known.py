"""The list of well-known entities, as a second opinion on what a name means."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from enlaza.categories import Category
from enlaza.inference.shipped import shipped
from enlaza.kb.entity import Entity
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.names import Source
from enlaza.kb.sources.files import read_entities
from enlaza.kb.sources.starter import well_known_kb
from enlaza.link.background.categorizer import read_categorizer
from enlaza.link.background.countries import Countries
from enlaza.names.keys import mainland, name_key, name_words
from enlaza.names.script import has_han
from enlaza.names.sounds import sound
from enlaza.names.variants import bare_key

_PER_NAME = 250
"""Enough for every country's "Foreign Ministry"."""
_FITS: dict[int, float] = {
    Source.LABEL: 1,
    Source.ALIAS: 0.8,
    Source.SHORTENED: 0.5,
    Source.SURNAME: 0.3,
}
_BARE, _SOUNDS_ALIKE = 0.4, 0.15


class Bearer(NamedTuple):
    """A row of the list that a name may mean."""

    row: Entity
    fit: float
    """1 if the name is its label, and less for an alias, a surname or a name that sounds alike."""


class WellKnown:
    def __init__(self, cache: Path) -> None:
        self._list = KnowledgeBase(well_known_kb(cache))
        self._row = lru_cache(10_000)(self._list.entity)
        self.bearers = lru_cache(30_000)(self._bearers)
        countries = read_entities(shipped("well-known") / "countries.csv")
        self.country_rows = sorted(countries, key=lambda row: -row.popularity)
        self.countries = Countries(self.country_rows)
        self.categorizer = read_categorizer(shipped("linker"))

    def by_title(self, title: str) -> Entity | None:
        return self._list.by_id(f"enwiki:{title}")

    def country_of(self, name: str) -> str | None:
        """The country of the one entity that the name nearly always means, if there is one."""
        weights = [
            (bearer.fit * fame_weight(bearer.row), bearer.row) for bearer in self.bearers(name)
        ]
        _, best = max(weights, key=lambda pair: pair[0], default=(0, None))
        if not best or not best.countries or (len(best.countries) > 2):
            return None
        agreeing = sum(weight for weight, row in weights if best.countries[0] in row.countries)
        is_sure = agreeing > 0.7 * sum(weight for weight, _ in weights)
        is_generic = len(weights) > 5 and best.category != Category.COUNTRY
        return best.countries[0] if is_sure and not is_generic else None

    def _bearers(self, name: str) -> tuple[Bearer, ...]:
        key, fits = name_key(name), dict[int, float]()
        for other, factor in self._keys(name, key):
            if factor == _SOUNDS_ALIKE and fits:
                break
            for match in self._list.lookup(other, _PER_NAME):
                if fit := _FITS.get(match.sources & -match.sources):
                    fits.setdefault(match.ref, fit * factor)
        return tuple(Bearer(row, fit) for ref, fit in fits.items() if (row := self._row(ref)))

    @staticmethod
    def _keys(name: str, key: str) -> Iterator[tuple[str, float]]:
        yield key, 1
        if has_han(key) and (other := name_key(mainland(name))) != key:
            yield other, 1
        if (bare := bare_key(name_words(name))) != key:
            yield bare, _BARE
        if has_han(key) and len(key) > 2:
            yield sound(key), _SOUNDS_ALIKE


def fame_weight(row: Entity) -> float:
    """News names an entity about three times as often as one of the next lower rank."""
    return float(3 ** (row.popularity - 1))
