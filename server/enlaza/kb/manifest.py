"""What a compiled KB says about itself. Replacing this file is what publishes a build."""

import hashlib
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from xxhash import xxh3_64

from enlaza.errors import KnowledgeBaseError
from enlaza.kb.entity import Entity
from enlaza.text.language import primary_language

FORMAT = 2
"""Format 1 has the same tables, and records with fewer fields, so it is read as it is."""
MANIFEST = "manifest.json"

_QUICK_TO_READ = 2**29


def today() -> str:
    return datetime.now(UTC).date().isoformat()


def date_of(path: Path) -> str:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC).date().isoformat()


class Provenance(msgspec.Struct, frozen=True):
    """Where some of the records came from."""

    name: str
    date: str = msgspec.field(default_factory=today)
    licence: str | None = None


class Counts(msgspec.Struct):
    entities: int = 0
    links: int = 0
    by_type: dict[str, int] = {}
    by_language: dict[str, int] = {}

    def count(self, entity: Entity, times: int = 1) -> None:
        self.entities += times
        self.links += times * len(entity.links)
        for tally, keys in (
            (self.by_type, [entity.type or "none"]),
            (self.by_language, {*map(primary_language, entity.languages())}),
        ):
            for key in keys:
                tally[key] = tally.get(key, 0) + times

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.entities + other.entities,
            self.links + other.links,
            dict((Counter(self.by_type) + Counter(other.by_type)).most_common()),
            dict((Counter(self.by_language) + Counter(other.by_language)).most_common()),
        )


class File(msgspec.Struct, frozen=True, array_like=True):
    size: int
    checksum: str


class SegmentInfo(msgspec.Struct, frozen=True):
    folder: str
    files: dict[str, File]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files.values())


class _Versioned(msgspec.Struct, frozen=True):
    format: int


class Manifest(_Versioned, frozen=True):
    fingerprint: str
    """A hash of the records, which is the KB's version."""
    built: str
    sources: list[Provenance]
    counts: Counts
    segments: list[SegmentInfo]
    """The oldest first. A later one overrides the earlier ones."""


def describe_file(path: Path) -> File:
    with path.open("rb") as file:
        checksum = hashlib.file_digest(file, xxh3_64).hexdigest()
    return File(path.stat().st_size, checksum)


def read_manifest(folder: Path, thorough: bool = False) -> Manifest:
    """Check every table's size, and its checksum unless that would make opening slow."""
    path = folder / MANIFEST
    if not path.is_file():
        raise KnowledgeBaseError(
            f"{folder} is not a compiled KB; make one with `enlaza kb build FILE... --out DIR`"
        )
    try:
        content = path.read_bytes()
        if (found := msgspec.json.decode(content, type=_Versioned).format) > FORMAT:
            raise KnowledgeBaseError(
                f"the KB in {folder} has format {found}, and this Enlaza reads format {FORMAT}; "
                "upgrade Enlaza"
            )
        manifest = msgspec.json.decode(content, type=Manifest)
    except msgspec.DecodeError as error:
        raise _damaged(folder, f"{MANIFEST}: {error}") from error
    for segment in manifest.segments:
        for name, file in segment.files.items():
            table = folder / segment.folder / name
            if not table.is_file() or table.stat().st_size != file.size:
                raise _damaged(folder, f"{name} is missing or cut short")
            if (thorough or segment.size < _QUICK_TO_READ) and describe_file(table) != file:
                raise _damaged(folder, f"{name} has changed")
    return manifest


def _damaged(folder: Path, cause: str) -> KnowledgeBaseError:
    return KnowledgeBaseError(f"the KB in {folder} is damaged ({cause}); build it again")
