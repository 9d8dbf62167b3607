"""`enlaza kb pull` and `enlaza kb wikipedia`."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from enlaza.cli.options import Cache, kb_options, option
from enlaza.document import Language
from enlaza.settings import Settings

if TYPE_CHECKING:
    from enlaza.kb.entity import Entity
    from enlaza.kb.index import KnowledgeBase
    from enlaza.kb.layering import Matching
    from enlaza.kb.manifest import Provenance

log = logging.getLogger(__name__)

_QUERY_SERVICES = ["https://query.wikidata.org/sparql", "https://query-next.wikidata.org/sparql"]
"""The second is to replace the first in 2027."""

Out = Annotated[Path, typer.Option(metavar="DIR", help="A new folder, or a KB to replace.")]
Base = Annotated[
    str | None, typer.Option(metavar="starter|DIR", help="A KB whose entities come first.")
]
Contact = Annotated[
    str | None,
    option("contact", "Your email address or web page. Wikimedia asks every client for one."),
]
Work = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="For what a rerun resumes from.", show_default="OUT.work"),
]


def _url(help_: str) -> Any:
    return typer.Option(metavar="URL", help=help_, rich_help_panel="Mirrors")


def pull(
    out: Out,
    top: Annotated[int, typer.Option(min=1, help="How many entities.")] = 50_000,
    contact: Contact = None,
    work: Work = None,
    api_url: Annotated[str, _url("The Action API.")] = "https://www.wikidata.org/w/api.php",
    sparql_url: Annotated[list[str], _url("Query services, tried in turn.")] = _QUERY_SERVICES,
    rank_url: Annotated[str, _url("QRank.")] = "https://qrank.toolforge.org/download/qrank.csv.gz",
    base: Annotated[
        str, typer.Option(metavar="starter|none|DIR", help="A KB to add them to.")
    ] = "starter",
    cache: Cache = None,
) -> None:
    """Build a KB of Wikidata's best-known people, organisations and places. A rerun resumes."""
    from enlaza.kb.manifest import Provenance
    from enlaza.kb.sources.wikimedia.pull import Endpoints, fitted_to, pull_entities
    from enlaza.kb.sources.wikimedia.web import Web
    from enlaza.kb.sources.wikimedia.workspace import workspace

    with Web(contact) as web, workspace(work, out) as folder:
        kb = None if base == "none" else open_base(base, cache)
        entities = pull_entities(web, Endpoints(api_url, sparql_url, rank_url), top, folder)
        sources = [Provenance(name, licence="CC0 1.0") for name in ("Wikidata", "QRank")]
        compile_kb(fitted_to(kb, [*entities]) if kb else entities, sources, out, kb)


def wikipedia(
    out: Out,
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="[FILE...]",
            exists=True,
            dir_okay=False,
            help="Dumps of pages, page_props, langlinks, wb_items_per_site or Wikidata's JSON. "
            "Without any of pages, the latest ones are downloaded.",
        ),
    ] = [],  # noqa: B006
    language: Annotated[
        list[Language] | None, typer.Option(help="Which to download.", show_default="all three")
    ] = None,
    top: Annotated[int | None, typer.Option(min=1, help="Keep only the most linked-to.")] = None,
    contact: Contact = None,
    work: Work = None,
    workers: Annotated[int | None, typer.Option(min=1, show_default="one a core")] = None,
    dumps_url: Annotated[str, _url("Wikimedia's dumps.")] = "https://dumps.wikimedia.org",
) -> None:
    """Build a KB from the English, Spanish and Chinese Wikipedias. A rerun resumes."""
    from enlaza.kb.sources.wikimedia.aggregation import wikipedia_entities
    from enlaza.kb.sources.wikimedia.downloads import download_dumps
    from enlaza.kb.sources.wikimedia.dumps import Kind, identify, provenance
    from enlaza.kb.sources.wikimedia.scanning import scan
    from enlaza.kb.sources.wikimedia.web import Web
    from enlaza.kb.sources.wikimedia.workspace import workspace

    dumps = [*map(identify, dict.fromkeys(file.resolve() for file in files))]
    with workspace(work, out) as folder:
        if language or not any(dump.kind is Kind.PAGES for dump in dumps):
            with Web(contact) as web:
                dumps += map(
                    identify, download_dumps(web, dumps_url, language or [*Language], folder)
                )
        scanned = scan(dumps, folder, workers or Settings().workers)
        compile_kb(wikipedia_entities(scanned, top, folder), provenance(dumps), out)


def open_base(name: str, cache: Path | None) -> "KnowledgeBase":
    from enlaza.loading import open_kb

    return open_kb(kb_options(None if name == "starter" else Path(name), cache))


def compile_kb(
    entities: Iterable["Entity"],
    sources: Sequence["Provenance"],
    out: Path,
    base: "KnowledgeBase | None" = None,
    matching: "Matching | None" = None,
) -> None:
    from enlaza.kb.build import build_kb, build_on
    from enlaza.kb.layering import Matching

    if base:
        manifest = build_on(base, entities, sources, out, matching or Matching.COUNTED)
    else:
        manifest = build_kb(entities, sources, out)
    count = manifest.counts.entities
    log.info(
        "Compiled %s entities into %s.%s",
        f"{count:,}",
        out,
        "" if count else " Every mention will be NIL.",
    )
