"""Laying a user's rows over a base KB, so that an entity that both have becomes one record."""

import logging
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from typing import IO

import msgspec
import numpy as np
from msgspec.structs import replace

from enlaza.kb.entity import Entity
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.matching import Match, match_by_name, matches_by_id, scheme
from enlaza.kb.merging import merged
from enlaza.kb.tables import key_of
from enlaza.progress import track

log = logging.getLogger(__name__)

_WELL_KNOWN = 5_000
"""A row with no popularity gets that of the base's entity of this rank, or of its top tenth."""
_ALL = 2**31


class Matching(Enum):
    REPORTED = auto()
    COUNTED = auto()
    """For a source that is expected to repeat most of its base."""
    BY_ID_ONLY = auto()


class Layer:
    """Rows are read once, and kept in a file, since a list may be larger than memory."""

    def __init__(self, base: KnowledgeBase, spool: IO[bytes]) -> None:
        self._base, self._spool = base, spool
        self._usual_popularity = well_known_popularity(base)
        self._refs: set[int] = set()
        self._with_popularity: set[int] = set()
        self.matches: dict[str, tuple[Entity, Match]] = {}
        """By the id that the base's record gives up: the row that takes it, and why."""
        self._taken: defaultdict[str, list[Entity]] = defaultdict(list)
        self._old_ids: dict[str, str] = {}
        self._contested: dict[str, list[str]] = {}

    def read(self, rows: Iterable[Entity], by_name: bool) -> None:
        claims: defaultdict[str, dict[str, tuple[Entity, Match]]] = defaultdict(dict)
        for row in track(rows, "Matching", "rows"):
            if (owner := self._base.resolve(row.id)) and not scheme(owner.id):
                # The entity already has a user's id, which a row with its old id leaves it.
                row = replace(row, id=owner.id)
            self._spool.write(msgspec.json.encode(row) + b"\n")
            self._refs.add(key_of(row.id))
            if row.popularity:
                self._with_popularity.add(key_of(row.id))
            for match in self._matches_of(row, by_name):
                claims[match.record.id].setdefault(row.id, (row, match))
        for old_id, claimants in claims.items():
            best, *others = sorted(claimants.values(), key=lambda claim: -claim[1].strength)
            if equal := [row.id for row, match in others if match.strength == best[1].strength]:
                self._contested[old_id] = [best[0].id, *equal]
            elif key_of(old_id) not in self._refs:
                self.matches[old_id] = best
                self._taken[best[0].id].append(best[1].record)
                self._old_ids |= dict.fromkeys([old_id, *best[1].record.same_as], best[0].id)

    def report(self, each: bool) -> None:
        for old_id, (row, match) in self.matches.items() if each else ():
            named = row if any(row.names()) else self._base.by_id(row.id) or match.record
            names = row.id, named.label, old_id, match.record.label
            log.info("%s (%r) is the same as %s (%r): %s.", *names, match.reason)
        for old_id, row_ids in self._contested.items() if each else ():
            log.info(
                "%s fit %s equally well, and stay apart from it.", " and ".join(row_ids), old_id
            )
        if self._refs:
            counts = f"{len(self._taken):,}", f"{len(self._refs):,}"
            log.info("Merged %s of %s rows with a record that had another id.", *counts)

    def all_records(self) -> Iterator[Entity]:
        """For a new KB. Records with one id are to be merged, and the later one wins."""
        yield from self._renamed()
        for entity in self._base.entities():
            if entity.id not in self.matches:
                yield self._relinked(entity)
        yield from self._rows()

    def changed_records(self, replacing: bool) -> Iterator[Entity]:
        """For a change to the base: the whole new state of each record that changes."""
        yield from self._renamed()
        linking = {
            ref for id_ in self.matches for ref in self._base.inlinks(key_of(id_), _ALL)[0].tolist()
        }
        for ref in sorted(linking | self._refs):
            if (entity := self._base.entity(ref)) and entity.id not in self.matches:
                is_replaced = replacing and ref in self._refs
                yield (
                    Entity(entity.id, same_as=entity.same_as)
                    if is_replaced
                    else self._relinked(entity)
                )
        yield from self._rows(replacing)

    def _matches_of(self, row: Entity, by_name: bool) -> list[Match]:
        found, known = [*matches_by_id(row, self._base)], self._base.by_id(row.id)
        is_settled = found or (known and (scheme(row.id) or known.same_as))
        if is_settled or not by_name:
            return found
        return [*filter(None, [match_by_name(merged(known, row) if known else row, self._base)])]

    def _renamed(self) -> Iterator[Entity]:
        for new_id, records in self._taken.items():
            for record in sorted(records, key=lambda record: record.popularity):
                same_as = [other for other in (record.id, *record.same_as) if other != new_id]
                yield self._relinked(replace(record, id=new_id, same_as=same_as, url=_url(record)))

    def _relinked(self, entity: Entity) -> Entity:
        if self._old_ids.keys().isdisjoint(entity.links):
            return entity
        links = dict.fromkeys(self._old_ids.get(link, link) for link in entity.links)
        return replace(entity, links=[link for link in links if link != entity.id])

    def _rows(self, replacing: bool = False) -> Iterator[Entity]:
        self._spool.seek(0)
        for row in map(msgspec.json.Decoder(Entity).decode, self._spool):
            taken = self._taken.get(row.id, [])
            known = None if replacing else self._base.by_id(row.id)
            popularity = row.popularity
            if key_of(row.id) not in self._with_popularity and not (known and known.popularity):
                popularity = self._usual_popularity
            if taken:
                popularity = max(popularity, *(record.popularity for record in taken))
            row = replace(
                row,
                popularity=popularity,
                links=[*map(self._current_id, row.links)],
                text=_both_descriptions(row, taken) | row.text,
            )
            yield self._relinked(row)

    def _current_id(self, link: str) -> str:
        target = None if key_of(link) in self._refs else self._base.resolve(link)
        return target.id if target else link


@contextmanager
def layer_over(base: KnowledgeBase, rows: Iterable[Entity], matching: Matching) -> Iterator[Layer]:
    """The matches are logged if all goes well."""
    with tempfile.TemporaryFile() as spool:
        layer = Layer(base, spool)
        layer.read(rows, by_name=matching is not Matching.BY_ID_ONLY)
        yield layer
        layer.report(each=matching is not Matching.COUNTED)


def well_known_popularity(kb: KnowledgeBase) -> float:
    """0 for a KB without popularity."""
    ordered = np.sort(np.concatenate([segment.popularities for segment in kb.segments]))
    ordered = ordered[ordered > 0]
    return float(ordered[-1 - min(_WELL_KNOWN, len(ordered) // 10)]) if len(ordered) else 0


def _url(record: Entity) -> str | None:
    """One that only the record's id gave must outlast the id."""
    return record.url if record.titles else record.address


def _both_descriptions(row: Entity, taken: Iterable[Entity]) -> dict[str, str]:
    """The linker reads a record's text in place of its description, so the text gets them all."""
    return {
        lang: f"{ours}. {theirs}"
        for record in taken
        for lang, ours in row.descriptions.items()
        if (theirs := record.text.get(lang) or record.descriptions.get(lang)) and theirs != ours
    }
