"""Turning entity records into the tables of a segment, in memory that hardly grows with them."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import msgspec
import numpy as np

from enlaza.kb.entity import Entity
from enlaza.kb.manifest import Counts
from enlaza.kb.merging import merged
from enlaza.kb.names import LANGUAGE_BITS, LISTED, index_entries
from enlaza.kb.segment import LINK, NAME, POPULARITIES, REMOVED, WORD
from enlaza.kb.tables import KEY, PARTS, Rows, TableBuilder, append, key_of, part_of, write_table
from enlaza.names.keys import name_key
from enlaza.progress import track
from enlaza.text.language import primary_language

_BUFFERED_BYTES = 2**17


def write_segment(entities: Iterable[Entity], removed: Collection[int], out: Path) -> Counts:
    """Records that share an id are merged, and the later one has the last word."""
    total = _spill(track(entities, "Reading", "entities"), out)
    indexes = _Indexes(out)
    parts = track(range(PARTS), f"Indexing {total:,} records", "parts")
    write_table(out / "records", (indexes.add(_read_part(out, part)) for part in parts))
    indexes.write()
    np.array(sorted(removed), KEY).tofile(out / REMOVED)
    return indexes.counts


def _spill(entities: Iterable[Entity], out: Path) -> int:
    """Sort the records into files by ref, so that all those of one id are in one file."""
    buffers, encoder, total = [bytearray() for _ in range(PARTS)], msgspec.json.Encoder(), 0
    for entity in entities:
        part = part_of(key_of(entity.id))
        buffers[part] += encoder.encode(entity) + b"\n"
        if len(buffers[part]) > _BUFFERED_BYTES:
            append(out / f"records.{part}", buffers[part])
            buffers[part].clear()
        total += 1
    for part, buffer in enumerate(buffers):
        append(out / f"records.{part}", buffer)
    return total


def _read_part(out: Path, part: int) -> list[tuple[int, Entity]]:
    path = out / f"records.{part}"
    by_ref: dict[int, Entity] = {}
    for entity in msgspec.json.Decoder(Entity).decode_lines(path.read_bytes()):
        ref = key_of(entity.id)
        by_ref[ref] = merged(by_ref[ref], entity) if ref in by_ref else entity
    path.unlink()
    return sorted(by_ref.items())


class _Indexes:
    def __init__(self, out: Path) -> None:
        self.counts = Counts()
        self._out = out
        self._popularities = array("f")
        self._names = TableBuilder(
            out / "names",
            NAME,
            lambda r: (r["sources"] & LISTED == 0, -r["anchors"], -r["fame"], r["ref"]),
        )
        self._words = TableBuilder(out / "words", WORD, lambda rows: [rows["ref"]])
        self._inlinks = TableBuilder(out / "inlinks", LINK, lambda rows: [rows["ref"]])

    def add(self, entities: list[tuple[int, Entity]]) -> tuple[Rows, Rows, bytes]:
        """Index some entities, and return them as a part of the table of records."""
        for ref, entity in entities:
            keys, words = index_entries(entity)
            self._names.add(_name_rows(ref, entity, keys))
            self._words.add((key_of(word), ref, entity.popularity) for word in words)
            self._inlinks.add((key_of(target), ref) for target in {*entity.links} - {entity.id})
            self._popularities.append(entity.popularity)
            self.counts.count(entity)
        records = [msgspec.msgpack.encode(entity) for _, entity in entities]
        refs = np.array([ref for ref, _ in entities], KEY)
        return refs, np.array([*map(len, records)], np.int64), b"".join(records)

    def write(self) -> None:
        for table in (self._names, self._words, self._inlinks):
            table.write()
        np.sort(np.array(self._popularities, "<f4")).tofile(self._out / POPULARITIES)


def _name_rows(
    ref: int, entity: Entity, keys: Iterable[tuple[str, str, int]]
) -> Iterator[tuple[int, int, int, int, float, float]]:
    anchors: defaultdict[str, float] = defaultdict(float)
    for counts in entity.anchors.values():
        for name, count in counts.items():
            anchors[name_key(name)] += count
    bits: dict[str, tuple[int, int]] = {}
    for key, code, source in keys:
        sources, languages = bits.get(key, (0, 0))
        bits[key] = sources | source, languages | LANGUAGE_BITS.get(primary_language(code), 0)
    for key, (sources, languages) in bits.items():
        yield key_of(key), ref, sources, languages, anchors.get(key, 0), entity.popularity
