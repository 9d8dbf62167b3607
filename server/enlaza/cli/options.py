"""The options that several commands share, and what they lead to."""

import os
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from enlaza.cli.stdin import WatchedStdin
from enlaza.settings import (
    Device,
    NominalMethod,
    RankerName,
    RecognizerName,
    Settings,
    settings_from,
)
from enlaza_client.client import StubClient
from enlaza_client.commands import Remote

_SERVERS_CHOICE = (
    "kb linker ranker nominals without translators recognizer device collections "
    "web_search wiki_url workers"
)


def option(name: str, help_: str, panel: str | None = None, **more: Any) -> Any:
    """An option that the environment can set too, as ENLAZA_ and its name."""
    variable = f"ENLAZA_{name.upper().replace('-', '_')}"
    return typer.Option(f"--{name}", help=help_, envvar=variable, rich_help_panel=panel, **more)


def _folder(name: str, help_: str, default: str) -> Any:
    return option(name, help_, "Pipeline", metavar="DIR", show_default=default)


Kb = Annotated[Path | None, _folder("kb", "A compiled KB.", "the starter KB")]
Cache = Annotated[
    Path | None,
    _folder("cache", "Where converted models and the starter KB are kept.", "the user's cache"),
]
BaseModel = Annotated[
    Path | None, _folder("base-model", "The tagger's base encoder.", "the Hugging Face hub")
]
Collections = Annotated[
    str | None,
    option(
        "collections",
        "Where collections are stored: a folder, or postgresql://…",
        "Pipeline",
        metavar="DIR|URL",
        show_default="the user's data folder",
    ),
]
Workers = Annotated[
    int | None, option("workers", "Worker processes.", "Pipeline", min=1, show_default="one a core")
]


def storage_options(
    kb: Kb = None, cache: Cache = None, collections: Collections = None
) -> Settings:
    return settings_from(kb=kb, cache=cache, collections=collections)


def kb_options(kb: Kb = None, cache: Cache = None) -> Settings:
    return storage_options(kb, cache)


def pipeline_options(
    kb: Kb = None,
    recognizer: Annotated[
        RecognizerName, option("recognizer", "What finds the mentions.", "Pipeline")
    ] = "tagger",
    linker: Annotated[
        Path | None, _folder("linker", "What `train linker` wrote.", "the shipped weights")
    ] = None,
    ranker: Annotated[
        RankerName, option("ranker", "What orders the candidates.", "Pipeline")
    ] = "features",
    nominals: Annotated[
        NominalMethod, option("nominals", "How nominals are linked.", "Pipeline")
    ] = "ranked",
    without: Annotated[
        list[str] | None,
        option(
            "without", "Switch off a stage or feature of the linker.", "Pipeline", metavar="NAME"
        ),
    ] = None,
    translator: Annotated[
        list[str] | None,
        option(
            "translator",
            "For whole sentences: opus-mt, apertium, or a Marian model's hub id or folder. "
            "Start with es= or zh= to choose for one language.",
            "Pipeline",
            metavar="NAME",
            show_default="names",
        ),
    ] = None,
    web_search: Annotated[
        bool, option("web-search", "Send names that stay NIL to Wikipedia's search.", "Web search")
    ] = False,
    wiki_url: Annotated[
        str | None,
        option(
            "wiki-url",
            "Another wiki's api.php. {lang} stands for the language.",
            "Web search",
            metavar="URL",
        ),
    ] = None,
    contact: Annotated[
        str | None,
        option(
            "contact", "Your email address or web page, which Wikimedia asks for.", "Web search"
        ),
    ] = None,
    device: Annotated[Device, option("device", "Where the models run.", "Pipeline")] = "cpu",
    collections: Collections = None,
    cache: Cache = None,
    base_model: BaseModel = None,
) -> Settings:
    return settings_from(**locals())


def _refuse_local_options(settings: Settings) -> None:
    usual = Settings()
    for field in _SERVERS_CHOICE.split():
        name = "translator" if field == "translators" else field
        if (
            getattr(settings, field) != getattr(usual, field)
            and f"ENLAZA_{name.upper()}" not in os.environ
        ):
            flag = name.replace("_", "-")
            raise typer.BadParameter(f"with --server, --{flag} is the server's to choose")


def with_workers(settings: Settings, workers: int | None) -> Settings:
    return replace(settings, workers=workers or settings.workers)


def with_a_pipeline(settings: Settings, files: Iterable[Path] = ()) -> StubClient:
    """`files` are what the documents come from."""
    from enlaza.library import Enlaza

    if {*map(str, files)} & {"-", "/dev/stdin"}:
        return Enlaza.load(settings, WatchedStdin().has_more)
    return Enlaza.load(settings)


def connect(
    remote: Remote, settings: Settings, local: Callable[[Settings], StubClient] = with_a_pipeline
) -> AbstractContextManager[StubClient]:
    """A client of the server, if there is one, or else the library."""
    if not remote.address:
        return local(settings)
    _refuse_local_options(settings)
    return remote.client()
