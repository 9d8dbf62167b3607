"""Publishing a compiled KB, or a change to one. A failure leaves the old one in place."""

import hashlib
import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import msgspec
import regex
from filelock import FileLock

from enlaza import languages, names
from enlaza.errors import KnowledgeBaseError
from enlaza.kb.compiler import write_segment
from enlaza.kb.entity import Entity
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.manifest import (
    FORMAT,
    MANIFEST,
    Counts,
    Manifest,
    Provenance,
    SegmentInfo,
    describe_file,
    read_manifest,
    today,
)
from enlaza.kb.merging import merged
from enlaza.kb.tables import key_of

_PARTIAL = "tables-partial"
_TABLES = regex.compile(r"tables-(?:partial|[0-9a-f]{16})")
_SMALL_SEGMENT = 10_000
"""Entities. A change rewrites the last segment while that is quick, so that segments stay few."""


def build_kb(entities: Iterable[Entity], sources: Sequence[Provenance], out: Path) -> Manifest:
    check_destination(out)
    out.mkdir(parents=True, exist_ok=True)
    with _working(out):
        counts = write_segment(entities, (), out / _PARTIAL)
        if not counts.entities and (out / MANIFEST).exists():
            names = ", ".join(source.name for source in sources)
            raise KnowledgeBaseError(f"there are no entities in {names}, so {out} is left as it is")
        return _publish(out, [], sources, counts + Counts())


def change_kb(
    folder: Path,
    added: Iterable[Entity] = (),
    removed: Collection[str] = (),
    sources: Sequence[Provenance] = (),
    replace: bool = False,
) -> Manifest:
    """Add and remove entities. A known id's record is merged with the new one, or replaced."""
    read_manifest(folder)
    with _working(folder):
        kb = KnowledgeBase(folder)
        if unknown := [entity_id for entity_id in removed if not kb.by_id(entity_id)]:
            raise KnowledgeBaseError(
                f"the KB in {folder} has no entity with the id {unknown[0]!r}, so nothing was "
                "removed; `enlaza kb search NAME` shows ids"
            )
        new: dict[str, Entity] = {}
        for entity in added:
            old = new.get(entity.id) or (None if replace else kb.by_id(entity.id))
            new[entity.id] = merged(old, entity) if old else entity
        changed, difference = {*new, *removed}, Counts()
        for old in filter(None, map(kb.by_id, changed)):
            difference.count(old, -1)
        for entity in new.values():
            difference.count(entity)

        kept, last = kb.manifest.segments, kb.segments[-1]
        entities: Iterable[Entity] = new.values()
        gone = {*map(key_of, removed)}
        if len(last.records.keys) < _SMALL_SEGMENT:
            kept = kept[:-1]
            entities = chain((e for e in last.entities() if e.id not in changed), entities)
            gone = gone | {*last.removed.tolist()} if kept else set()
        write_segment(entities, gone, folder / _PARTIAL)
        credited = {source.name: source for source in (*kb.manifest.sources, *sources)}
        return _publish(folder, kept, [*credited.values()], kb.manifest.counts + difference)


def check_destination(out: Path) -> None:
    if out.exists() and not (out.is_dir() and _is_ours(out)):
        raise KnowledgeBaseError(
            f"{out} exists and is not a KB; choose a new or empty folder, or a KB to replace"
        )


def compiler_files() -> list[Path]:
    """The code that decides what a build holds. A cached KB is stale once any of it changes."""
    ours = "compiler", "entity", "manifest", "merging", "names", "segment", "tables"
    here = [Path(__file__).with_stem(module) for module in ours]
    packages = (Path(package.__file__ or "").parent for package in (languages, names))
    return [*here, *(file for folder in packages for file in sorted(folder.glob("*.py")))]


@contextmanager
def _working(out: Path) -> Iterator[None]:
    with FileLock(out / "build.lock"):
        shutil.rmtree(out / _PARTIAL, ignore_errors=True)
        (out / _PARTIAL).mkdir()
        try:
            yield
        finally:
            shutil.rmtree(out / _PARTIAL)


def _publish(
    out: Path, earlier: Sequence[SegmentInfo], sources: Sequence[Provenance], counts: Counts
) -> Manifest:
    """Put the partial segment after the earlier ones, and switch to them."""
    partial = out / _PARTIAL
    files = {path.name: describe_file(path) for path in sorted(partial.iterdir())}
    segments = [*earlier, SegmentInfo(f"tables-{_hash(files)}", files)]
    manifest = Manifest(FORMAT, _hash(segments), today(), list(sources), counts, segments)
    (partial / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))
    # File by file, since the same records give the same folder, which a server may have open.
    (tables := out / segments[-1].folder).mkdir(exist_ok=True)
    for name in (*files, MANIFEST):
        with (partial / name).open("rb+") as file:
            os.fsync(file.fileno())
        (partial / name).replace((out if name == MANIFEST else tables) / name)
    wanted = {_PARTIAL, *(segment.folder for segment in segments)}
    for stale in out.iterdir():
        if _TABLES.fullmatch(stale.name) and stale.name not in wanted:
            shutil.rmtree(stale)
    return manifest


def _hash(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:16]


def _is_ours(folder: Path) -> bool:
    names = {path.name for path in folder.iterdir()} - {"build.lock"}
    return not names or any(map(_TABLES.fullmatch, names))
