"""What a compiled KB says about itself. Replacing this file is what publishes a build."""

from pathlib import Path

import msgspec

from enlaza.errors import KnowledgeBaseError

FORMAT = 1
MANIFEST = "manifest.json"


class _Versioned(msgspec.Struct, frozen=True):
    format: int


class Manifest(_Versioned, frozen=True):
    fingerprint: str
    """A hash of the records. It also names the folder that holds the tables."""
    built: str
    sources: list[str]
    entities: int
    links: int
    by_type: dict[str, int]
    by_language: dict[str, int]
    file_sizes: dict[str, int]

    @property
    def tables(self) -> str:
        return f"tables-{self.fingerprint}"


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise KnowledgeBaseError(
            f"{folder} is not a compiled KB; make one with `enlaza kb build FILE... --out DIR`"
        )
    try:
        content = path.read_bytes()
        if (found := msgspec.json.decode(content, type=_Versioned).format) != FORMAT:
            raise KnowledgeBaseError(
                f"the KB in {folder} has format {found}, and this Enlaza reads format {FORMAT}; "
                "upgrade Enlaza"
            )
        manifest = msgspec.json.decode(content, type=Manifest)
    except msgspec.DecodeError as error:
        raise _damaged(folder, f"{MANIFEST}: {error}") from error
    for name, size in manifest.file_sizes.items():
        table = folder / manifest.tables / name
        if not table.is_file() or table.stat().st_size != size:
            raise _damaged(folder, f"{name} is missing or cut short")
    return manifest


def _damaged(folder: Path, cause: str) -> KnowledgeBaseError:
    return KnowledgeBaseError(f"the KB in {folder} is damaged ({cause}); build it again")
