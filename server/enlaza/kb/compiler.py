"""Turning entity records into the tables of a KB."""

import hashlib
from array import array
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from enlaza.errors import KnowledgeBaseError
from enlaza.kb.entity import Entity
from enlaza.kb.index import FACTS, MATCH, TYPES
from enlaza.kb.manifest import FORMAT, Manifest
from enlaza.kb.names import LANGUAGE_BITS, Source, name_keys
from enlaza.kb.tables import Lists, Postings
from enlaza.text.keys import name_key
from enlaza.text.language import primary_language


def write_tables(entities: Iterable[Entity], sources: list[str], out: Path) -> Manifest:
    records, names, links = _Records(), _Names(), _Links()
    for entity in entities:
        row = records.add(entity)
        names.add(row, entity)
        links.add(row, entity)
    if not records.rows:
        raise KnowledgeBaseError(f"there are no entities in {', '.join(sources)}")
    records.write(out)
    names.write(out, np.array(records.popularity))
    link_count = links.write(out, records.rows)
    return Manifest(
        format=FORMAT,
        fingerprint=hashlib.sha256(records.packed).hexdigest()[:16],
        built=datetime.now(UTC).date().isoformat(),
        sources=sources,
        entities=len(records.rows),
        links=link_count,
        by_type={TYPES[code] or "none": n for code, n in Counter(records.types).most_common()},
        by_language=dict(names.languages.most_common()),
        file_sizes={path.name: path.stat().st_size for path in sorted(out.iterdir())},
    )


class _Records:
    def __init__(self) -> None:
        self.rows: dict[str, int] = {}
        self.packed = bytearray()
        self.lengths, self.types, self.popularity = array("q"), array("B"), array("f")

    def add(self, entity: Entity) -> int:
        if entity.id in self.rows:
            raise KnowledgeBaseError(f"two entities have the id {entity.id!r}; ids must be unique")
        self.rows[entity.id] = row = len(self.rows)
        record = msgspec.msgpack.encode(entity)
        self.packed += record
        self.lengths.append(len(record))
        self.types.append(TYPES.index(entity.type))
        self.popularity.append(entity.popularity)
        return row

    def write(self, out: Path) -> None:
        Lists.write(out / "records", np.array(self.lengths), np.frombuffer(self.packed, np.uint8))
        rows = np.arange(len(self.rows), dtype=np.uint32)
        Postings.write(out / "ids", list(self.rows), rows, rows)
        ordered = np.sort(self.popularity)
        below = ordered.searchsorted(self.popularity)
        not_above = ordered.searchsorted(self.popularity, "right")
        rank = len(rows) + 0.5 - (below + not_above) / 2
        facts = np.rec.fromarrays([self.types, self.popularity, rank], dtype=FACTS)
        np.save(out / "facts.npy", facts)


class _Names:
    def __init__(self) -> None:
        self.keys: list[str] = []
        self.languages: Counter[str] = Counter()
        self._columns: list[array[Any]] = [array(code) for code in "IBBf"]

    def add(self, row: int, entity: Entity) -> None:
        anchors: dict[str, float] = {}
        for counts in entity.anchors.values():
            for name, count in counts.items():
                anchors[name_key(name)] = anchors.get(name_key(name), 0) + count
        bits: dict[str, tuple[int, int]] = {}
        named_in = set()
        for key, code, source in name_keys(entity):
            lang = primary_language(code)
            sources, languages = bits.get(key, (0, 0))
            bits[key] = (sources | source.value, languages | LANGUAGE_BITS.get(lang, 0))
            named_in.add(lang)
        self.languages.update(sorted(named_in))
        self.keys += bits
        for key, (sources, languages) in bits.items():
            values = (row, sources, languages, anchors.get(key, 0))
            for column, value in zip(self._columns, values, strict=True):
                column.append(value)

    def write(self, out: Path, popularity: np.ndarray) -> None:
        matches = np.rec.fromarrays(self._columns, dtype=MATCH)
        derived = matches["sources"] % Source.STEM.value == 0
        order = np.lexsort((-popularity[matches["row"]], -matches["anchors"], derived))
        Postings.write(out / "names", self.keys, matches, order.argsort())


class _Links:
    def __init__(self) -> None:
        self._rows = array("q")
        self._targets: list[str] = []

    def add(self, row: int, entity: Entity) -> None:
        self._rows.extend([row] * len(entity.links))
        self._targets += entity.links

    def write(self, out: Path, rows: dict[str, int]) -> int:
        """Store each link at both of its ends, and return how many there are."""
        origins = np.array(self._rows)
        targets = np.array([rows.get(target, -1) for target in self._targets], dtype=np.int64)
        inside = (targets >= 0) & (targets != origins)
        origins, targets = origins[inside], targets[inside]
        both_ways = np.concatenate((origins * len(rows) + targets, targets * len(rows) + origins))
        ends, neighbours = np.divmod(np.unique(both_ways), len(rows))
        lengths = np.bincount(ends, minlength=len(rows))
        Lists.write(out / "neighbours", lengths, neighbours.astype(np.uint32))
        return len(origins)
