"""All that an operator can choose, and the limits that callers can count on."""

import math
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, get_args

from platformdirs import user_cache_path, user_data_path

from enlaza.errors import SettingError

RecognizerName = Literal["tagger", "stanza"]
RankerName = Literal["features", "neural"]
NominalMethod = Literal["ranked", "nearest"]
Device = Literal["cpu", "cuda"]


_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def _usable_cores() -> int:
    """A container sees all its host's cores, so its quota counts too."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    try:
        quota, period = map(int, _CPU_QUOTA.read_text().split())
    except (OSError, ValueError):  # There is no such file, or the quota is "max".
        return cores
    return min(cores, math.ceil(quota / period))


@dataclass(frozen=True, slots=True)
class Limits:
    document_characters: int = 1_000_000
    id_characters: int = 1_000
    mention_characters: int = 500
    cluster_mentions: int = 2_000_000
    """For the open `Cluster` calls together. A document counts as one more mention."""
    concurrent_calls: int = 128
    documents_in_flight: int = 4
    """For each stream and worker. Several short documents count as one."""
    backlog_bytes: int = 64 * 2**20
    """Of unanswered documents. Past this, new calls are refused."""
    worker_timeout: float = 15
    """Seconds without progress after which a worker is replaced."""


@dataclass(frozen=True, slots=True)
class Settings:
    kb: Path | None = None
    """A compiled KB. None means the starter KB."""
    recognizer: RecognizerName = "tagger"
    linker: Path | None = None
    """A folder that `enlaza train linker` wrote. None means the shipped weights."""
    ranker: RankerName = "features"
    nominals: NominalMethod = "ranked"
    without: tuple[str, ...] = ()
    """The linker's stages and features that are switched off."""
    translators: tuple[str, ...] = ()
    """Sentence translators. With none, names are translated."""
    web_search: bool = False
    """Whether names that stay NIL are sent to a wiki."""
    wiki_url: str | None = None
    """None means the Wikipedia of each document's language."""
    contact: str | None = None
    """The operator's address, which Wikimedia asks for."""
    device: Device = "cpu"
    base_model: Path | None = None
    """A folder with the tagger's base encoder. None means the Hugging Face hub."""
    cache: Path = field(default_factory=lambda: user_cache_path("enlaza"))
    collections: Path | str = field(
        default_factory=lambda: user_data_path("enlaza") / "collections", repr=False
    )
    """A folder, or as a string the URL of a PostgreSQL database, which may hold a password."""
    workers: int = field(default_factory=_usable_cores)
    """How many processes the pipeline runs in. The library starts them as its input grows."""
    threads: int = 1
    """How many cores one window's matrix products use."""
    limits: Limits = Limits()


_FOLDERS = ("kb", "linker", "base_model", "cache", "collections")
_CHOICES = {
    "recognizer": RecognizerName,
    "ranker": RankerName,
    "nominals": NominalMethod,
    "device": Device,
}
_TEXTS = ("wiki_url", "contact")
_OPTIONS = (*_FOLDERS, *_CHOICES, *_TEXTS, "web_search", "without", "translator", "workers")


def settings_from(**options: Any) -> Settings:
    """Read settings by the names of the command line's options. None keeps a default."""
    values: dict[str, Any] = {}
    for name, value in options.items():
        if name not in _OPTIONS:
            raise SettingError(f"there is no setting {name!r}; there are {', '.join(_OPTIONS)}")
        if value is not None:
            values["translators" if name == "translator" else name] = _checked(name, value)
    if values.get("wiki_url") and not values.get("web_search"):
        raise SettingError("--wiki-url only says where to search; add --web-search")
    return Settings(**values)


def with_absolute_paths(settings: Settings) -> Settings:
    values = {name: getattr(settings, name) for name in _FOLDERS}
    paths: dict[str, Any] = {n: v.absolute() for n, v in values.items() if isinstance(v, Path)}
    return replace(settings, **paths)


def _checked(name: str, value: Any) -> Any:
    if name == "collections" and isinstance(value, str) and "://" in value:
        if not value.startswith(("postgresql://", "postgres://")):
            raise SettingError("collections must be a folder, or a URL that starts postgresql://")
        return value
    if name == "kb" and str(value) == "starter" and not Path(value).exists():
        return None
    if name in _FOLDERS:
        wanted, is_right = "a folder's path", isinstance(value, str | os.PathLike)
        value = Path(value).expanduser() if is_right else value
    elif name in _CHOICES:
        choices = get_args(_CHOICES[name])
        wanted, is_right = " or ".join(map(repr, choices)), value in choices
    elif name in _TEXTS:
        wanted, is_right = "a string", isinstance(value, str)
    elif name == "web_search":
        wanted, is_right = "True or False", isinstance(value, bool)
    elif name == "workers":
        wanted, is_right = "a whole number from 1 up", type(value) is int and value > 0
    else:
        several = [*value] if isinstance(value, list | tuple | set) else [value]
        wanted = "a name or a list of names"
        if is_right := all(isinstance(one, str | os.PathLike) for one in several):
            several = [*map(os.fspath, several)]
            value = tuple(
                ",".join(several).split(",") if name == "without" and several else several
            )
    if not is_right:
        raise SettingError(f"{name} is {value!r}, but must be {wanted}")
    return value
