"""One self-contained page of tables and highlighted documents. It reads without its script too."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise
from typing import Any, NamedTuple

import msgspec
from jinja2 import Environment, PackageLoader

from enlaza_client.formats import display
from enlaza_client.values import Error, Mention, Result


@dataclass(frozen=True, slots=True)
class Highlight:
    start: int
    end: int
    style: str
    note: str
    label: str | None = None
    """Shown after it."""
    place: int | None = None
    """Its mention's number among all those of the page."""


class _Piece(NamedTuple):
    text: str
    highlights: list[Highlight]
    label: str


@dataclass(frozen=True, slots=True)
class Row:
    cells: Sequence[str]
    document: int | None = None
    """The number of a document to link to."""


@dataclass(frozen=True, slots=True)
class Table:
    title: str
    headers: Sequence[str]
    rows: Sequence[Row]
    open: bool = False


@dataclass
class Page:
    title: str
    legend: dict[str, str]
    """What each highlight style means."""
    sections: dict[str, list[Table]] = field(default_factory=dict)
    documents: list[dict[str, Any]] = field(default_factory=list)
    mentions: list[tuple[str | None, Any]] = field(default_factory=list)
    """Each document's language and mentions. With any, a click inspects one, as on the web page."""

    def add_document(
        self,
        id_: str,
        lang: str | None,
        text: str,
        highlights: Sequence[Highlight],
        error: Error | None,
    ) -> None:
        pieces = list(_pieces(text, highlights))
        self.documents.append({"id": id_, "lang": lang, "pieces": pieces, "error": error})

    def render(self) -> str:
        loader = PackageLoader("enlaza_client", "formats")
        environment = Environment(loader=loader, autoescape=True, trim_blocks=True)
        script = display.script("report.js") if self.mentions else ""
        return environment.get_template("page.html").render(
            page=self,
            styles=display.styles("theme.css", "reader.css", "report.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )


def results_page(annotated: Iterable[tuple[str, Result]]) -> str:
    """Show each text with its result."""
    types = ("PER", "ORG", "GPE", "LOC", "FAC")
    page = Page("Entities", {type_: type_ for type_ in types} | {"NIL": "not linked"})
    clusters: defaultdict[str, list[tuple[int, Mention]]] = defaultdict(list)
    places = count()
    for number, (text, result) in enumerate(annotated):
        highlights = [_highlight(mention, next(places)) for mention in result.mentions]
        page.add_document(result.id, result.lang, text, highlights, result.error)
        page.mentions.append((result.lang, msgspec.to_builtins(result.mentions)))
        for mention in result.mentions:
            if id_ := mention.cluster_id or mention.kb_id:
                clusters[id_].append((number, mention))
    page.sections["Clusters"] = [
        Table(
            f"{members[0][1].label or members[0][1].text} · {id_} · ×{len(members)}",
            ("mention", "type", "link"),
            [Row((m.text, m.type or "", _link(m)), number) for number, m in members],
        )
        for id_, members in sorted(clusters.items(), key=lambda item: -len(item[1]))
        if len(members) > 1 or members[0][1].kind == "NAM"
    ]
    return page.render()


def _highlight(mention: Mention, place: int) -> Highlight:
    style = f"{mention.type or ''} {mention.kind} {'' if mention.kb_id else 'NIL'}"
    note = f"{mention.type} {mention.kind}\n{_link(mention)}"
    label = mention.label if mention.label != mention.text else None
    return Highlight(mention.start, mention.end, style, note, label, place)


def _link(mention: Mention) -> str:
    if not mention.kb_id:
        return "NIL"
    return f"{mention.label} ({mention.kb_id}), {mention.path}, {mention.confidence:.2f}"


def _pieces(text: str, highlights: Sequence[Highlight]) -> Iterator[_Piece]:
    """Cut the text wherever a highlight starts or ends, since highlights may overlap."""
    starting = defaultdict(list)
    for highlight in highlights:
        starting[highlight.start].append(highlight)
    active: list[Highlight] = []
    for start, end in pairwise(sorted({0, len(text), *starting, *(h.end for h in highlights)})):
        active = [highlight for highlight in active if highlight.end > start] + starting[start]
        label = ", ".join(one.label for one in active if one.label and one.end == end)
        yield _Piece(text[start:end], active, label)
