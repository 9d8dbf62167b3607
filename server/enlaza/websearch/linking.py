"""Giving the linker a second try at its NIL names, with a wiki's hits among the candidates."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

from enlaza.document import Document, Kind, Mention
from enlaza.kb.entity import Entity
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.merging import merged
from enlaza.kb.overlay import Overlay
from enlaza.names.keys import name_key
from enlaza.steps import Steps
from enlaza.websearch.hits import Hit
from enlaza.websearch.wiki import SearchError, Wiki

_MOST_NAMES = 100
"""For one document. So many take half a minute."""
_LONGEST_NAME = 100
_RANK_OF_A_LONE_ARTICLE = 500_000
"""About the last rank in the KB that the linker was fitted on."""


def with_web_links(
    document: Document,
    wiki: Wiki,
    kb: KnowledgeBase,
    link_with: Callable[[KnowledgeBase], Steps[Document]],
    asked: int | None = None,
) -> Steps[Document]:
    """`link_with` links the same mentions again. Only the first `asked` are searched for."""
    names = Counter(filter(None, map(_nil_name, document.mentions[:asked])))
    hits: list[Hit] = []
    failures = Counter(
        {f"a document gets at most {_MOST_NAMES} searches": len(names) - _MOST_NAMES}
    )
    for name, _ in names.most_common(_MOST_NAMES):
        try:
            hits += yield from wiki.search(name, document.lang)
        except SearchError as error:
            failures.update({str(error): 1})
    warnings = [
        f"{count:,} of the names were not searched for in {wiki.name}: {why}"
        for why, count in (+failures).items()
    ]
    document = replace(document, warnings=(*document.warnings, *warnings))
    if not hits:
        return document
    overlay = Overlay(kb)
    ids = {*_add_hits(overlay, hits)}
    again = yield from link_with(overlay)
    mentions = (
        new if _nil_name(old) and new.link and new.link.kb_id in ids else old
        for old, new in zip(document.mentions, again.mentions, strict=True)
    )
    return replace(document, mentions=tuple(mentions))


def _nil_name(mention: Mention) -> str | None:
    """What the linker looked up for it: its entity's longest name in the document."""
    if mention.link or mention.kind is not Kind.NAM or not mention.votes:
        return None
    name = " ".join(mention.votes[0].name.split())
    return name if len(name_key(name)) > 1 and len(name) <= _LONGEST_NAME else None


def _add_hits(overlay: Overlay, hits: Iterable[Hit]) -> Iterable[str]:
    """A hit that the KB has under another name lends its names to that record."""
    for hit in {hit.entity.id: hit for hit in hits}.values():
        found = hit.entity
        ids = [found.id, *(f"{lang}wiki:{title}" for lang, title in found.titles.items())]
        if known := next(filter(None, map(overlay.resolve, ids)), None):
            names = Entity(known.id, None, found.labels, found.aliases, found.redirects)
            overlay.add(merged(names, known))
        else:
            overlay.add(found, _RANK_OF_A_LONE_ARTICLE / (1 + hit.languages) ** 0.8)
        yield (known or found).id
