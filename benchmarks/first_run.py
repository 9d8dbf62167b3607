"""How many of the names in recent news the starter KB links to the right Wikipedia article."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import msgspec
from xopen import xopen

from benchmarks.bench import Bench
from benchmarks.corpora import EVENT_SETS
from enlaza.kb.index import KnowledgeBase
from enlaza_client import Document, Mention, Span
from enlaza_client.labels import id_of_url

_GROUPS = {"PER": "people", "ORG": "organisations"}


class _Name(msgspec.Struct):
    start: int
    end: int
    type: str | None = None
    kb_id: str | None = None
    title: str | None = None
    optional: bool = False


class _Item(msgspec.Struct):
    id: str
    lang: str
    text: str
    mentions: list[_Name]


@dataclass(frozen=True, slots=True)
class Outcome:
    group: str
    title: str
    mention: Mention
    is_right: bool


def outcomes(bench: Bench) -> Iterator[Outcome]:
    """One for each name that has an article, linked with its span given."""
    client = bench.client_with(replace(bench.settings, kb=None))
    for name in EVENT_SETS:
        with xopen(bench.corpora.files(name)[0], "rb") as file:
            items = msgspec.json.Decoder(_Item).decode_lines(file.read())
        for item in items[:: bench.corpora.every]:
            names = [m for m in item.mentions if not m.optional and m.type != "OTHER"]
            spans = [Span(m.start, m.end) for m in names]
            (result,) = client.link([Document(item.id, item.text, item.lang, spans)])
            for gold, mention in zip(names, result.mentions, strict=True):
                if gold.title:
                    is_right = _article_of(mention) in _titles(gold, bench.pipeline.linker.kb)
                    yield Outcome(
                        _GROUPS.get(gold.type or "", "places"), gold.title, mention, is_right
                    )


def first_run(bench: Bench) -> dict[str, float]:
    """The share that is right of each group's names, and of all the links."""
    total: Counter[str] = Counter(dict.fromkeys([*_GROUPS.values(), "places"], 0))
    right: Counter[str] = Counter()
    for outcome in outcomes(bench):
        for group in [outcome.group, *["precision of the links"] * bool(outcome.mention.kb_id)]:
            total[group] += 1
            right[group] += outcome.is_right
    return {group: 100 * right[group] / count for group, count in total.items()}


def _titles(gold: _Name, kb: KnowledgeBase) -> set[str]:
    """The article's titles and redirects, in lower case. The gold title may be a redirect."""
    entity = kb.by_id(gold.kb_id or "")
    redirects = [*entity.redirects.get("en", []), entity.titles.get("en", "")] if entity else []
    return {title.lower() for title in (gold.title, *redirects) if title}


def _article_of(mention: Mention) -> str | None:
    """Its label stands in for the title of an entity with no Wikipedia URL."""
    _, is_article, title = (id_of_url(mention.url or "") or "").partition("enwiki:")
    return (title if is_article else mention.label or "").lower() or None
