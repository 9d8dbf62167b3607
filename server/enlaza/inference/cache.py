"""Folders that are built once and then reused."""

import hashlib
import json
import logging
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from filelock import FileLock
from xxhash import xxh3_64

from enlaza.inference.hub import file_sha256

log = logging.getLogger(__name__)

_CHECKSUMS = ".checksums.json"


def built_once(folder: Path, build: Callable[[Path], object]) -> Path:
    """Return `folder`, first building it if it is missing or damaged. It appears whole or not."""
    if _is_whole(folder):
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f"{folder.name}.lock")):
        if not _is_whole(folder):  # Another process may have built it while we waited.
            if folder.exists():
                log.warning("%s is damaged, so it is built again.", folder)
            partial = folder.with_name(f"{folder.name}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            build(partial)
            checksums = {name: _checksum(partial / name) for name in _files(partial)}
            (partial / _CHECKSUMS).write_text(json.dumps(checksums))
            shutil.rmtree(folder, ignore_errors=True)
            partial.rename(folder)
    return folder


def fingerprint(files: Iterable[Path], *facts: str) -> str:
    """A short hash of some files' contents, and of whatever else decides a result."""
    parts = [*map(file_sha256, files), *facts]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def _is_whole(folder: Path) -> bool:
    """A folder with no checksums was filled by its user, and is taken as it is."""
    if not (folder / _CHECKSUMS).exists():
        return bool(_files(folder))
    try:
        checksums = json.loads((folder / _CHECKSUMS).read_bytes())
        return all(_checksum(folder / name) == checksum for name, checksum in checksums.items())
    except (FileNotFoundError, ValueError):
        return False


def _files(folder: Path) -> list[str]:
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != _CHECKSUMS)
    return [path.relative_to(folder).as_posix() for path in paths]


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxh3_64).hexdigest()
