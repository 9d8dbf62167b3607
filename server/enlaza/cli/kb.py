"""`enlaza kb`: building, changing and inspecting."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from enlaza.cli import wikimedia
from enlaza.cli.options import Cache, kb_options, option
from enlaza.cli.wikimedia import Base, Out, compile_kb, open_base
from enlaza.settings import Settings
from enlaza_client.commands import taking

if TYPE_CHECKING:
    from enlaza.kb.entity import Entity
    from enlaza.kb.layering import Matching
    from enlaza.kb.manifest import Provenance
    from enlaza.kb.sources.columns import Known

log = logging.getLogger(__name__)

app = typer.Typer(help="Build, change and inspect knowledge bases.", no_args_is_help=True)

Files = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...",
        exists=True,
        dir_okay=False,
        help="Excel, CSV, TSV or JSON Lines. The last three may be compressed.",
    ),
]
Licence = Annotated[str | None, typer.Option(help="Of these files, for `kb info`.")]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="FIELD=HEADER", help="What a spreadsheet's column holds: id=geonameid."
    ),
]
Encoding = Annotated[str, typer.Option(metavar="NAME", help="Of the files, such as cp1252.")]
MatchNames = Annotated[
    bool, typer.Option(help="Merge a row with the record that clearly is the same entity.")
]
OwnKb = Annotated[Path, option("kb", "The KB to change.", metavar="DIR")]


@app.command()
def build(
    out: Out,
    files: Files = [],  # noqa: B006
    base: Base = None,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    match_names: MatchNames = True,
    licence: Licence = None,
    cache: Cache = None,
) -> None:
    """Compile entity records into a KB. Records with one id are merged, and the later one wins."""
    if not files and not base:
        raise typer.BadParameter("give some files, or a --base")
    kb = open_base(base, cache) if base else None
    compile_kb(*_read(files, columns, encoding, licence), out, kb, _matching(match_names))


@app.command()
def add(
    files: Files,
    kb: OwnKb,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace a known id's record, and do not merge.")
    ] = False,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    match_names: MatchNames = True,
    licence: Licence = None,
) -> None:
    """Add or change entities without a rebuild. A running server follows."""
    from enlaza.kb.build import change_kb
    from enlaza.kb.index import KnowledgeBase

    known = None if replace else KnowledgeBase(kb).resolve
    entities, sources = _read(files, columns, encoding, licence, known)
    manifest = change_kb(kb, entities, (), sources, replace, _matching(match_names))
    log.info("%s has %s entities.", kb, f"{manifest.counts.entities:,}")


@app.command()
def remove(ids: Annotated[list[str], typer.Argument(metavar="ID...")], kb: OwnKb) -> None:
    """Remove entities without a rebuild. A running server follows."""
    from enlaza.kb.build import change_kb
    from enlaza.kb.index import KnowledgeBase

    records = [*map(KnowledgeBase(kb).by_id, ids)]
    log.info("%s has %s entities.", kb, f"{change_kb(kb, (), ids).counts.entities:,}")
    for record in records:
        if record and record.same_as:
            log.info("%s was also %s, which is gone with it.", record.id, ", ".join(record.same_as))


app.command()(wikimedia.pull)
app.command()(wikimedia.wikipedia)


@app.command()
@taking(settings=kb_options)
def info(
    settings: Settings,
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="As --kb.")] = None,
) -> None:
    """Check every table of a KB, and show its sources and counts."""
    from enlaza.kb.manifest import read_manifest
    from enlaza.loading import kb_folder
    from enlaza_client.formats.table import print_table

    manifest = read_manifest(folder or kb_folder(settings), thorough=True)
    rows = [
        ("format", manifest.format),
        ("fingerprint", manifest.fingerprint),
        ("built", manifest.built),
        ("entities", f"{manifest.counts.entities:,}"),
        ("by type", _counts(manifest.counts.by_type)),
        ("named in", _counts(manifest.counts.by_language)),
        ("links", f"{manifest.counts.links:,}"),
        ("segments", len(manifest.segments)),
        ("size", f"{sum(segment.size for segment in manifest.segments) / 1e6:,.1f} MB"),
    ]
    print_table(str(folder or settings.kb or "The starter KB"), ("", ""), rows)
    sources = [(one.name, one.date, one.licence or "not given") for one in manifest.sources]
    print_table("Sources", ("name", "date", "licence"), sources)


@app.command()
@taking(settings=kb_options)
def search(
    name: Annotated[str, typer.Argument(help="A name in any language, or an id.")],
    settings: Settings,
    limit: Annotated[int, typer.Option(min=1, max=50)] = 10,
) -> None:
    """List the entities that a name finds. Exit with 1 if there are none."""
    from enlaza.link.candidates.search import search_entities
    from enlaza.link.profiles import Profiles
    from enlaza.loading import open_kb
    from enlaza_client.formats.table import print_table

    rows = [
        (e.id, e.type, e.label, f"{e.popularity:,.10g}", next(iter(e.descriptions.values()), None))
        for e in search_entities(Profiles(open_kb(settings)), name, limit)
    ]
    headers = ("id", "type", "label", "popularity", "description")
    print_table(name if rows else f"{name}: no entities", headers, rows)
    if not rows:
        raise typer.Exit(1)


def _read(
    files: Sequence[Path],
    columns: list[str] | None,
    encoding: str,
    licence: str | None,
    known: "Known | None" = None,
) -> tuple[Iterator["Entity"], list["Provenance"]]:
    from enlaza.kb.manifest import Provenance, date_of
    from enlaza.kb.sources.files import read_files

    sources = [Provenance(file.name, date_of(file), licence) for file in files]
    return read_files(files, columns or (), encoding, known), sources


def _matching(by_name: bool) -> "Matching":
    from enlaza.kb.layering import Matching

    return Matching.REPORTED if by_name else Matching.BY_ID_ONLY


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())
