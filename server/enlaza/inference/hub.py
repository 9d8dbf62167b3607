"""Base models, from the Hugging Face hub or a folder, checked against recorded checksums."""

import hashlib
from pathlib import Path

import msgspec

from enlaza.errors import ModelError


class BaseModel(msgspec.Struct, frozen=True):
    name: str
    layers: int
    """How many of its layers are used, from the bottom."""
    sha256: dict[str, str]
    revision: str = "main"
    """A commit of its repository, so that a later edit there breaks no install."""


def fetch(base: BaseModel, folder: Path | None = None) -> Path:
    """Return a folder with the base model's files, downloading them unless one is given."""
    folder = folder or _download(base)
    for name, expected in base.sha256.items():
        path = folder / name
        if not path.is_file():
            raise ModelError(f"{path} is missing; the folder must hold {base.name}'s files")
        if (found := file_sha256(path)) != expected:
            raise ModelError(
                f"{path} has SHA-256 {found}, but our weights were trained on {expected}; "
                f"delete it and fetch {base.name} again"
            )
    return folder


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _download(base: BaseModel) -> Path:
    from huggingface_hub import hf_hub_download

    def download(name: str, sha256: str) -> str:
        path: str = hf_hub_download(base.name, name, revision=base.revision)
        if file_sha256(Path(path)) != sha256:  # The hub's own cache may be damaged.
            path = hf_hub_download(base.name, name, revision=base.revision, force_download=True)
        return path

    try:
        files = [download(*file) for file in base.sha256.items()]
    except Exception as error:  # The hub client raises OS, HTTP and its own errors alike.
        raise ModelError(
            f"cannot download {base.name} from the Hugging Face hub ({error}); connect once, or "
            f"put {', '.join(base.sha256)} in a folder and pass it as --base-model"
        ) from error
    return Path(files[0]).parent
