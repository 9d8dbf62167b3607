"""Labelled documents: gold data, or a system's predictions."""

import re
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

from enlaza_client.nil import is_nil_id
from enlaza_client.values import Result

PLACES = ("GPE", "LOC", "FAC")
TYPES = ("PER", "ORG", *PLACES, "PLACE", "OTHER")

_WIKIDATA = re.compile(r"https?://(?:www\.)?wikidata\.org/(?:entity|wiki)/(Q\d+)")
_ARTICLE = re.compile(r"https?://(?:(\w+)\.)?(?:wikipedia\.org/wiki|dbpedia\.org/resource)/(.+)")


class Label(Struct, frozen=True, omit_defaults=True):
    start: int
    end: int
    type: str | None = None
    """PLACE is any of the three places, OTHER is not ours to find, and None is not labelled."""
    kind: str = "NAM"
    kb_id: str | None = None
    """In gold data, "NIL" is an unclustered NIL, and any other NIL id is a cluster."""
    head: tuple[int, int] | None = None
    alt_ids: tuple[str, ...] = ()
    optional: bool = False
    cluster_id: str | None = None
    url: str | None = None

    @property
    def span(self) -> tuple[int, int]:
        return self.head or (self.start, self.end)

    @property
    def is_required(self) -> bool:
        return not self.optional and self.type != "OTHER"

    @property
    def is_nil(self) -> bool:
        return self.kb_id is None or is_nil_id(self.kb_id)


class Labelled(Struct, frozen=True, omit_defaults=True):
    id: str
    text: str | None = None
    lang: str | None = None
    mentions: tuple[Label, ...] = ()
    eval_span: tuple[int, int] | None = None
    partial: bool = False
    """Whether only some mentions are labelled, so that finding another is no mistake."""
    block: str | None = None
    """Some corpora are clustered in parts, such as the pages that a search for one name found."""


def as_labelled(result: Result) -> Labelled:
    labels = (
        Label(m.start, m.end, m.type, m.kind, m.kb_id, cluster_id=m.cluster_id, url=m.url)
        for m in result.mentions
    )
    return Labelled(result.id, lang=result.lang, mentions=tuple(labels))


def id_of_url(url: str) -> str | None:
    """The QID, or the id such as "enwiki:New York", that a Wikimedia or DBpedia URL stands for."""
    if item := _WIKIDATA.fullmatch(url):
        return item[1]
    article = _ARTICLE.fullmatch(url)
    return article and id_of_title(article[2], article[1] or "en")


def id_of_title(title: str, lang: str = "en") -> str:
    return f"{lang}wiki:{unquote(title).replace('_', ' ')}"


def checked(document: Labelled) -> Labelled:
    """Put types and kinds in capitals, and raise ValueError for a label that cannot be right."""
    labels = []
    for label in document.mentions:
        type_, kind = (label.type or "").strip().upper() or None, label.kind.strip().upper()
        start, end = label.span
        if not 0 <= start < end <= (end if document.text is None else len(document.text)):
            raise ValueError(f"the span from {start} to {end} is empty or outside the text")
        if type_ and type_ not in TYPES:
            raise ValueError(f"the type {label.type!r} is not one of {', '.join(TYPES)}")
        if kind not in ("NAM", "NOM"):
            raise ValueError(f"the kind {label.kind!r} is neither NAM nor NOM")
        labels.append(replace(label, type=type_, kind=kind))
    return replace(document, mentions=tuple(labels))
