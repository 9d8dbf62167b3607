"""`enlaza kb`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from enlaza.cli.options import Cache, Kb, settings_from

log = logging.getLogger(__name__)

app = typer.Typer(help="Build and inspect knowledge bases.", no_args_is_help=True)


@app.command()
def build(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...", exists=True, dir_okay=False, help="JSON Lines, plain or compressed."
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder, or a KB to replace.")],
) -> None:
    """Compile entity records into a KB."""
    from enlaza.kb.build import build_kb
    from enlaza.kb.sources.jsonl import read_entities

    entities = (entity for file in files for entity in read_entities(file))
    manifest = build_kb(entities, [file.name for file in files], out)
    log.info("Compiled %s entities into %s.", f"{manifest.entities:,}", out)


@app.command()
def info(
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="As --kb.")] = None,
    kb: Kb = None,
    cache: Cache = None,
) -> None:
    """Show a KB's sources and counts."""
    from enlaza.loading import open_kb
    from enlaza_client.formats.table import print_table

    manifest = open_kb(settings_from(folder or kb, cache)).manifest
    rows = [
        ("format", manifest.format),
        ("fingerprint", manifest.fingerprint),
        ("built", manifest.built),
        ("sources", ", ".join(manifest.sources)),
        ("entities", f"{manifest.entities:,}"),
        ("by type", _counts(manifest.by_type)),
        ("named in", _counts(manifest.by_language)),
        ("links", f"{manifest.links:,}"),
        ("size", f"{sum(manifest.file_sizes.values()) / 1e6:,.1f} MB"),
    ]
    print_table(str(folder or kb or "The starter KB"), ("", ""), rows)


@app.command()
def search(
    name: Annotated[str, typer.Argument(help="A name in any language, or an id.")],
    kb: Kb = None,
    limit: Annotated[int, typer.Option(min=1)] = 10,
    cache: Cache = None,
) -> None:
    """List the entities that a name finds. Exit with 1 if there are none."""
    from enlaza.link.candidates import search_rows
    from enlaza.loading import open_kb
    from enlaza_client.formats.table import print_table

    index = open_kb(settings_from(kb, cache))
    entities = [index.entity(row) for row in search_rows(index, name, limit)]
    rows = [
        (e.id, e.type, e.label, f"{e.popularity:,.10g}", next(iter(e.descriptions.values()), None))
        for e in entities
    ]
    headers = ("id", "type", "label", "popularity", "description")
    print_table(name if rows else f"{name}: no entities", headers, rows)
    if not rows:
        raise typer.Exit(1)


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())
