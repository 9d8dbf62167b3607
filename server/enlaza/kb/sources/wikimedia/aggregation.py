"""Joining the scanned rows into entity records. DuckDB does so on disk, within a memory limit."""

import glob
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

import duckdb
import msgspec

from enlaza.errors import KnowledgeBaseError
from enlaza.kb.entity import Entity, without_qualifier
from enlaza.kb.merging import merged
from enlaza.kb.sources.wikimedia.classes import Hierarchy
from enlaza.kb.sources.wikimedia.dumps import Kind
from enlaza.kb.sources.wikimedia.scanning import Scanned
from enlaza.names.keys import name_key
from enlaza.names.variants import initials
from enlaza.progress import track

Fact = tuple[int, str, str, str, int]
"""An entity's hash, the kind of fact, its language, its value and a count."""

_VIEWS = {
    Kind.PAGES: (
        "scanned_pages",
        "lang VARCHAR, id BIGINT, title VARCHAR, redirect VARCHAR, to_section BOOLEAN, "
        "disambiguation BOOLEAN, type VARCHAR, lead VARCHAR, targets VARCHAR[], anchors VARCHAR[], "
        "languages VARCHAR[], folded VARCHAR[]",
    ),
    Kind.SQL: (
        "scanned_rows",
        "lang VARCHAR, page BIGINT, title VARCHAR, qid VARCHAR, other VARCHAR, "
        "disambiguation BOOLEAN",
    ),
    Kind.WIKIDATA: (
        "scanned_items",
        "qid VARCHAR, parents VARCHAR[], titles VARCHAR[], classes VARCHAR[], record VARCHAR",
    ),
}
_LEAST_MEMORY, _MOST_MEMORY = 300e6, 2_500e6
_MEMORY_A_THREAD = 250e6
_ROWS_AT_ONCE = 20_000
_MOST_ANCHORS, _MOST_REDIRECTS, _MOST_LINKS = 40, 200, 300
_RARE_ANCHOR = 50
"""An anchor that is so many times rarer than the entity's usual one, and stands alone, is noise."""


def wikipedia_entities(scanned: Scanned, top: int | None, work: Path) -> Iterator[Entity]:
    shutil.rmtree(folder := work / "database", ignore_errors=True)
    folder.mkdir()
    size = sum(path.stat().st_size for path in scanned[Kind.PAGES])
    memory = min(max(size / 2, _LEAST_MEMORY), _MOST_MEMORY)
    settings = {"memory_limit": f"{memory:.0f}B", "preserve_insertion_order": False}
    try:
        with duckdb.connect(folder / "dump.duckdb", config=settings) as db:  # type: ignore[arg-type]
            db.execute(
                "SET threads = least(current_setting('threads'), ?)",
                [int(memory / _MEMORY_A_THREAD)],
            )
            db.execute("SET enable_progress_bar = false")
            _aggregate(db, scanned, top)
            hierarchy = _hierarchy(db)
            db.execute("FROM facts ORDER BY entity")
            facts = (row for rows in iter(lambda: db.fetchmany(_ROWS_AT_ONCE), []) for row in rows)
            for _, own in groupby(facts, key=lambda fact: fact[0]):
                yield _entity(own, hierarchy)
    except duckdb.Error as error:
        cause = str(error).partition("\n")[0]
        raise KnowledgeBaseError(
            f"joining the dumps in {work} failed ({cause}); a rerun resumes"
        ) from error


def _aggregate(db: duckdb.DuckDBPyConnection, scanned: Scanned, top: int | None) -> None:
    db.execute("SET VARIABLE top = ?", [top or 2**40])
    for kind, (view, columns) in _VIEWS.items():
        if not scanned[kind]:
            db.execute(f"CREATE TABLE {view} ({columns})")
            continue
        types = dict(column.split() for column in columns.split(", "))
        db.execute(f"SET VARIABLE {view} = ?", [[glob.escape(str(path)) for path in scanned[kind]]])
        db.execute(
            f"CREATE VIEW {view} AS FROM read_json(getvariable('{view}'), columns = {types}, "
            "format = 'newline_delimited', hive_partitioning = false)"
        )
    statements = db.extract_statements(Path(__file__).with_suffix(".sql").read_text("utf-8"))
    for statement in track(statements, "Joining", "steps"):
        db.execute(statement)


def _hierarchy(db: duckdb.DuckDBPyConnection) -> Hierarchy:
    def parents_of(classes: Sequence[str]) -> dict[str, list[str]]:
        query = "SELECT qid, parents FROM scanned_items WHERE qid IN (SELECT unnest(?))"
        return dict(db.execute(query, [classes]).fetchall())

    hierarchy = Hierarchy(parents_of)
    classes = db.execute("SELECT DISTINCT value FROM facts WHERE fact = 'class'").fetchall()
    hierarchy.learn(name for (name,) in classes)
    return hierarchy


def _entity(facts: Iterable[Fact], hierarchy: Hierarchy) -> Entity:
    of: defaultdict[str, dict[str, dict[str, int]]] = defaultdict(dict)
    for _, kind, lang, value, count in sorted(facts, key=lambda f: (f[2], -f[4], f[3])):
        of[kind].setdefault(lang, {})[value] = count
    ((id_, inlinks),) = of["id"][""].items()
    titles = {lang: next(iter(values)) for lang, values in of["title"].items()}
    by_class = hierarchy.type_of(of["class"].get("", ()))
    by_infobox = next((type_ for types in of["type"].values() for type_ in types), None)
    type_ = by_class if by_class not in (None, "OTHER") else by_infobox or by_class
    entity = Entity(
        id=id_,
        type=type_,
        category=hierarchy.category_of(of["class"].get("", ()), type_),
        labels={lang: without_qualifier(title) for lang, title in titles.items()},
        aliases={lang: [*more][1:] for lang, more in of["title"].items() if len(more) > 1},
        titles=titles,
        redirects={lang: [*names][:_MOST_REDIRECTS] for lang, names in of["redirect"].items()},
        popularity=inlinks + 1,
        links=[*of["link"].get("", ())][:_MOST_LINKS],
        anchors={lang: _usual(counts) for lang, counts in of["anchor"].items()},
        disambiguations={
            lang: names
            for lang, pages in of["disambiguation"].items()
            if (names := _meant_by(pages, titles.get(lang, "")))
        },
        text={lang: next(iter(values)) for lang, values in of["text"].items()},
    )
    for record in of["record"].get("", ()):
        entity = merged(msgspec.json.decode(record, type=Entity), entity)
    return entity


def _usual(counts: dict[str, int]) -> dict[str, float]:
    least = 2 if max(counts.values()) >= _RARE_ANCHOR else 1
    return {anchor: count for anchor, count in [*counts.items()][:_MOST_ANCHORS] if count >= least}


def _meant_by(pages: Iterable[str], title: str) -> list[str]:
    """A disambiguation page also links to what it only mentions (Monahan et al. 2011, 4.1)."""
    names = dict.fromkeys(map(without_qualifier, pages))
    return [
        name
        for name in names
        if name_key(name) in name_key(title) or name_key(name) == initials(title)
    ]
