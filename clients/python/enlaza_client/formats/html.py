"""One self-contained page of tables and highlighted documents. It runs no script."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from jinja2 import Environment, PackageLoader

from enlaza_client.values import Error, Mention, Result


@dataclass(frozen=True, slots=True)
class Highlight:
    start: int
    end: int
    style: str
    note: str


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
        return environment.get_template("page.html").render(page=self)


def results_page(annotated: Iterable[tuple[str, Result]]) -> str:
    """Show each text with its result."""
    types = ("PER", "ORG", "GPE", "LOC", "FAC")
    page = Page("Entities", {type_: type_ for type_ in types} | {"NIL": "not linked"})
    clusters: defaultdict[str, list[tuple[int, Mention]]] = defaultdict(list)
    for number, (text, result) in enumerate(annotated):
        highlights = [_highlight(mention) for mention in result.mentions]
        page.add_document(result.id, result.lang, text, highlights, result.error)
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


def _highlight(mention: Mention) -> Highlight:
    style = f"{mention.type or ''} {'' if mention.kb_id else 'NIL'}"
    return Highlight(
        mention.start, mention.end, style, f"{mention.type} {mention.kind}\n{_link(mention)}"
    )


def _link(mention: Mention) -> str:
    if not mention.kb_id:
        return "NIL"
    return f"{mention.label} ({mention.kb_id}), {mention.path}, {mention.confidence:.2f}"


def _pieces(text: str, highlights: Sequence[Highlight]) -> Iterator[tuple[str, list[Highlight]]]:
    """Cut the text wherever a highlight starts or ends, since highlights may overlap."""
    starting = defaultdict(list)
    for highlight in highlights:
        starting[highlight.start].append(highlight)
    active: list[Highlight] = []
    for start, end in pairwise(sorted({0, len(text), *starting, *(h.end for h in highlights)})):
        active = [highlight for highlight in active if highlight.end > start] + starting[start]
        yield text[start:end], active
