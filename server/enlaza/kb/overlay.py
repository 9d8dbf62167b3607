"""A KB with a few more entities, which are held in memory for one document."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from enlaza.kb.entity import Entity
from enlaza.kb.index import KnowledgeBase, Match
from enlaza.kb.names import LANGUAGE_BITS, LISTED, index_entries
from enlaza.kb.tables import key_of


class Overlay(KnowledgeBase):
    def __init__(self, kb: KnowledgeBase) -> None:
        vars(self).update(vars(kb))
        self._entities: dict[int, Entity] = {}
        self._words: dict[int, set[str]] = {}
        self._matches: dict[str, dict[int, Match]] = {}
        self._ranks: dict[float, float] = {}

    def add(self, entity: Entity, rank: float | None = None) -> None:
        """With a rank, it gets the popularity that goes with that, however small the KB is."""
        if rank:
            entity = replace(entity, popularity=self._popularity_at(rank))
        self._entities[ref := key_of(entity.id)] = entity
        keys, self._words[ref] = index_entries(entity)
        for key, lang, source in keys:
            matches = self._matches.setdefault(key, {})
            old = matches.get(ref) or Match(ref, 0, 0, 0, entity.popularity)
            languages = old.languages | LANGUAGE_BITS.get(lang, 0)
            matches[ref] = old._replace(sources=old.sources | source, languages=languages)

    def entity(self, ref: int) -> Entity | None:
        return self._entities.get(ref) or super().entity(ref)

    def lookup(self, key: str, limit: int) -> list[Match]:
        theirs = super().lookup(key, limit)
        ours = self._matches.get(key, {}).keys() - {match.ref for match in theirs}
        matches = [*(self._matches[key][ref] for ref in sorted(ours)), *theirs]
        return sorted(matches, key=lambda match: not match.sources & LISTED)[:limit]

    def known(self, keys: Sequence[str]) -> list[str]:
        return [*dict.fromkeys(super().known(keys) + [key for key in keys if key in self._matches])]

    def search_words(self, words: Iterable[str], limit: int) -> list[int]:
        wanted = {*words}
        ours = [ref for ref, held in self._words.items() if wanted <= held]
        return [*dict.fromkeys(ours + super().search_words(wanted, limit))][:limit]

    def rank(self, popularity: float) -> float:
        return self._ranks.get(popularity) or super().rank(popularity)

    def _popularity_at(self, rank: float) -> float:
        ordered = self.segments[0].popularities
        ordered = ordered[ordered.searchsorted(np.float32(0), "right") :]
        popularity = float(ordered[max(len(ordered) - round(rank), 0)]) if len(ordered) else 1.0
        # A value that no other entity has, so that `rank` can tell it.
        while (popularity := math.nextafter(popularity, 0)) in self._ranks:
            pass
        self._ranks[popularity] = rank
        return popularity
