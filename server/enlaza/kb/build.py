"""Publishing a compiled KB. A build that fails or is killed leaves the old one in place."""

import shutil
from collections.abc import Iterable
from pathlib import Path

import msgspec
import regex
from filelock import FileLock

from enlaza.errors import KnowledgeBaseError
from enlaza.kb.compiler import write_tables
from enlaza.kb.entity import Entity
from enlaza.kb.manifest import MANIFEST, Manifest
from enlaza.progress import track
from enlaza.text import keys

_PARTIAL = "tables-partial"
_TABLES = regex.compile(r"tables-(?:partial|[0-9a-f]{16})")


def build_kb(entities: Iterable[Entity], sources: list[str], out: Path) -> Manifest:
    if out.exists() and not (out.is_dir() and _is_ours(out)):
        raise KnowledgeBaseError(
            f"{out} exists and is not a KB; choose a new or empty folder, or a KB to replace"
        )
    out.mkdir(parents=True, exist_ok=True)
    with FileLock(out / "build.lock"):
        partial = out / _PARTIAL
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir()
        manifest = write_tables(track(entities, "Compiling", "entities"), sources, partial)
        (partial / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))
        # File by file, since the same records give the same folder, which a server may have open.
        (out / manifest.tables).mkdir(exist_ok=True)
        for name in manifest.file_sizes:
            (partial / name).replace(out / manifest.tables / name)
        (partial / MANIFEST).replace(out / MANIFEST)
        for stale in out.iterdir():
            if _TABLES.fullmatch(stale.name) and stale.name != manifest.tables:
                shutil.rmtree(stale)
    return manifest


def compiler_files() -> list[Path]:
    """The code that decides what a build holds. A cached KB is stale once any of it changes."""
    return [*sorted(Path(__file__).parent.rglob("*.py")), Path(keys.__file__)]


def _is_ours(folder: Path) -> bool:
    names = {path.name for path in folder.iterdir()} - {"build.lock"}
    return not names or any(map(_TABLES.fullmatch, names))
