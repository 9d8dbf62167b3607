"""A compiled KB, opened read-only and memory-mapped."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from enlaza.kb.entity import Entity
from enlaza.kb.manifest import read_manifest
from enlaza.kb.names import LISTED, id_key
from enlaza.kb.segment import Segment
from enlaza.kb.tables import KEY, Rows, among, key_of

_MOST_HOLDERS = 20_000


class Match(NamedTuple):
    """One entity under one name key."""

    ref: int
    sources: int
    """Bits of `Source`."""
    languages: int
    """Bits of `LANGUAGE_BITS`."""
    anchors: float
    popularity: float


class KnowledgeBase:
    def __init__(self, folder: Path) -> None:
        self.manifest = read_manifest(folder)
        self.segments = [Segment(folder / info.folder) for info in self.manifest.segments]
        self._overridden = [
            np.unique(
                np.concatenate(
                    [np.empty(0, KEY)]
                    + [refs for s in self.segments[at:] for refs in (s.records.keys, s.removed)]
                )
            )
            for at in range(1, len(self.segments) + 1)
        ]

    def entity(self, ref: int) -> Entity | None:
        for segment in reversed(self.segments):
            if entity := segment.entity(ref):
                return entity
            if len(segment.removed) and among(np.array([ref], KEY), segment.removed)[0]:
                break
        return None

    def by_id(self, entity_id: str) -> Entity | None:
        return self.entity(key_of(entity_id))

    def resolve(self, entity_id: str) -> Entity | None:
        """The entity with this id or, failing that, the one that has it among its other ids."""
        if entity := self.by_id(entity_id):
            return entity
        return next((self.entity(match.ref) for match in self.lookup(id_key(entity_id), 1)), None)

    def entities(self) -> Iterator[Entity]:
        for segment, overridden in zip(self.segments, self._overridden, strict=True):
            gone = set(overridden.tolist())
            yield from (entity for entity in segment.entities() if key_of(entity.id) not in gone)

    def lookup(self, key: str, limit: int) -> list[Match]:
        """The entities under a name key: listed names before derived ones, then by prior."""
        matches: list[Match] = []
        for rows in self._current([segment.names[key_of(key)] for segment in self.segments]):
            matches += map(Match._make, rows[:limit].tolist())
        if len(self.segments) > 1:  # One segment has them in this order.
            matches.sort(key=lambda m: (not m.sources & LISTED, -m.anchors, -m.popularity, m.ref))
        return matches[:limit]

    def known(self, keys: Sequence[str]) -> list[str]:
        """Those of many name keys that are worth a lookup."""
        wanted = np.fromiter(map(key_of, keys), KEY, len(keys))
        found = np.any([among(wanted, segment.names.keys) for segment in self.segments], axis=0)
        return [keys[at] for at in np.flatnonzero(found).tolist()]

    def has_word(self, word: str) -> bool:
        return any(len(segment.words[key_of(word)]) for segment in self.segments)

    def search_words(self, words: Iterable[str], limit: int) -> list[int]:
        """The most popular entities whose names hold all these words, if one is specific enough."""
        keys, lists = [key_of(word) for word in {*words}], []
        for segment in self.segments:
            holders, *others = sorted((segment.words[key] for key in keys), key=len)
            holders = holders[: 0 if len(holders) > _MOST_HOLDERS else None]
            for other in others if len(holders) else ():
                holders = holders[among(holders["ref"], other["ref"])]
            lists.append(holders)
        if not (lists := [rows for rows in self._current(lists) if len(rows)]):
            return []
        rows = np.concatenate(lists) if len(lists) > 1 else lists[0]
        refs: list[int] = rows["ref"][np.lexsort((rows["ref"], -rows["fame"]))[:limit]].tolist()
        return refs

    def inlinks(self, ref: int, limit: int) -> tuple[Rows, int]:
        """The lowest refs that link to an entity, which are a fair sample, and how many do."""
        lists = [segment.inlinks[ref] for segment in self.segments]
        kept = [
            refs[: limit + len(gone)][~among(refs[: limit + len(gone)], gone)][:limit]
            if len(gone)
            else refs[:limit]
            for refs, gone in zip(lists, self._overridden, strict=True)
        ]
        sample = np.sort(np.concatenate(kept))[:limit] if len(kept) > 1 else kept[0]
        return sample, len(sample) if len(sample) < limit else sum(map(len, lists))

    def rank(self, popularity: float) -> float:
        """1 for the most popular entity. Ties share the middle of their places."""
        value, above = np.float32(popularity), 0.5
        for ordered in (segment.popularities for segment in self.segments):
            below, not_above = ordered.searchsorted(value), ordered.searchsorted(value, "right")
            above += len(ordered) - (int(below) + int(not_above)) / 2
        return above

    def _current(self, lists: Sequence[Rows]) -> list[Rows]:
        """Each segment's rows, without those of entities that a later segment overrides."""
        return [
            rows[~among(rows["ref"], gone)] if len(gone) and len(rows) else rows
            for rows, gone in zip(lists, self._overridden, strict=True)
        ]
