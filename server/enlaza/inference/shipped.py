"""The models that come with the package."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path


@dataclass(frozen=True, slots=True)
class ModelInfo:
    name: str
    version: str
    fingerprint: str


def shipped(name: str) -> Path:
    return Path(str(files("enlaza_models"))) / name
