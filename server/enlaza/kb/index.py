"""A compiled KB, opened read-only and memory-mapped. Entities are known by their row."""

from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from enlaza.document import EntityType
from enlaza.kb.entity import Entity
from enlaza.kb.manifest import read_manifest
from enlaza.kb.tables import Lists, Postings, mapped

TYPES: tuple[str | None, ...] = (None, "OTHER", *EntityType)
FACTS = np.dtype([("type", "u1"), ("popularity", "<f4"), ("rank", "<f4")])
MATCH = np.dtype([("row", "<u4"), ("sources", "u1"), ("languages", "u1"), ("anchors", "<f4")])


@dataclass(frozen=True, slots=True)
class Match:
    """One entity under one name key."""

    row: int
    sources: int
    """Bits of `Source`."""
    languages: int
    """Bits of `LANGUAGE_BITS`."""
    anchors: float


@dataclass(frozen=True, slots=True)
class Facts:
    type: str | None
    popularity: float
    rank: float
    """1 for the most popular entity. Ties share the middle of their places."""


class KnowledgeBase:
    def __init__(self, folder: Path) -> None:
        self.manifest = read_manifest(folder)
        tables = folder / self.manifest.tables
        self._records = Lists(tables / "records")
        self._facts = mapped(tables / "facts.npy")
        self._neighbours = Lists(tables / "neighbours")
        self._ids = Postings(tables / "ids")
        self._names = Postings(tables / "names")
        self._decoder = msgspec.msgpack.Decoder(Entity)

    def lookup(self, key: str, limit: int) -> list[Match]:
        """The entities under a name key: listed names before derived ones, then by prior."""
        return [Match(*values) for values in self._names[key][:limit].tolist()]

    def row_of(self, entity_id: str) -> int | None:
        return next(iter(self._ids[entity_id].tolist()), None)

    def entity(self, row: int) -> Entity:
        return self._decoder.decode(self._records[row].data)

    def facts(self, row: int) -> Facts:
        type_, popularity, rank = self._facts[row].item()
        return Facts(TYPES[type_], popularity, rank)

    def neighbours(self, row: int) -> NDArray[np.uint32]:
        """The sorted rows that this one links to or is linked from."""
        return self._neighbours[row]
