"""Publishing a compiled KB, or a change to one. A failure leaves the old one in place."""

import hashlib
import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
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
from enlaza.kb.layering import Matching, layer_over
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


def build_on(
    base: KnowledgeBase,
    rows: Iterable[Entity],
    sources: Sequence[Provenance],
    out: Path,
    matching: Matching = Matching.REPORTED,
) -> Manifest:
    """A new KB with a base's entities and some rows, each entity once."""
    check_destination(out)
    with layer_over(base, rows, matching) as layer:
        return build_kb(layer.all_records(), _credited(base, sources), out)


def change_kb(
    folder: Path,
    added: Iterable[Entity] = (),
    removed: Collection[str] = (),
    sources: Sequence[Provenance] = (),
    replace: bool = False,
    matching: Matching = Matching.REPORTED,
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
        with layer_over(kb, added, matching) as layer:
            for entity in layer.changed_records(replace):
                new[entity.id] = merged(new[entity.id], entity) if entity.id in new else entity
        return _write_change(folder, kb, new, {*removed, *layer.matches}, sources)


def _write_change(
    folder: Path,
    kb: KnowledgeBase,
    new: Mapping[str, Entity],
    removed: Collection[str],
    sources: Sequence[Provenance],
) -> Manifest:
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
    return _publish(folder, kept, _credited(kb, sources), kb.manifest.counts + difference)


def _credited(kb: KnowledgeBase, sources: Sequence[Provenance]) -> list[Provenance]:
    return [*{source.name: source for source in (*kb.manifest.sources, *sources)}.values()]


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
