"""All that an operator can choose, and the limits that callers can count on."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path

RecognizerName = Literal["tagger", "stanza"]


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True, slots=True)
class Limits:
    document_characters: int = 1_000_000
    id_characters: int = 1_000
    mention_characters: int = 500
    cluster_mentions: int = 2_000_000
    """For one `Cluster` call, in which a document counts as one more mention."""
    concurrent_calls: int = 128
    documents_in_flight: int = 4
    """For each stream."""


@dataclass(frozen=True, slots=True)
class Settings:
    kb: Path | None = None
    """A compiled KB. None means the starter KB."""
    recognizer: RecognizerName = "tagger"
    base_model: Path | None = None
    """A folder with the tagger's base encoder. None means the Hugging Face hub."""
    cache: Path = field(default_factory=lambda: user_cache_path("enlaza"))
    workers: int = field(default_factory=_usable_cores)
    """How many windows run at once."""
    threads: int = 1
    """How many cores one window's matrix products use."""
    limits: Limits = Limits()
