"""From a chunk of a Wikipedia dump to what each of its pages says."""

import re
from collections.abc import Iterator
from functools import cache
from xml.etree import ElementTree

import msgspec

from enlaza.document import Language
from enlaza.kb.sources.wikimedia import wikitext
from enlaza.kb.sources.wikimedia.infoboxes import infobox_type
from enlaza.names.keys import simplified
from enlaza.names.script import HAN_LANGUAGE

_DISAMBIGUATION = re.compile(
    r"\{\{\s*(?i:(?:[a-z ]+ )?disambig(?:uation)?(?: cleanup)?|disamb|dab|hndis|geodis"
    r"|desambiguaci[oó]n|des|消歧[义義](?:页|頁)?)\s*[|}]"
)
_LIFE = re.compile(
    r"(?:Category|Categoría|分[类類]):(?:\d+s?(?: BC)? (?:births|deaths)|Living people"
    r"|(?:Nacid|Fallecid)[oa]s en \d|\d+年(?:出生|逝世)|在世人物)"
)
_BIOGRAPHY = ("{{NF|", "{{bd|", "{{BD|")
_LANGUAGE_PREFIXES = tuple(f"{lang}:" for lang in Language)
_LONGEST_ANCHOR = 80
_END = 800


class Page(msgspec.Struct, omit_defaults=True):
    lang: str
    id: int
    title: str
    redirect: str | None = None
    to_section: bool = False
    disambiguation: bool = False
    type: str | None = None
    lead: str = ""
    targets: list[str] = []
    anchors: list[str] = []
    languages: list[str] = []
    """Links such as "en:Taiwan", which old dumps have in the text."""
    folded: list[str] = []
    """In Chinese, its title and then each target, simplified."""


def read_pages(chunk: bytes, lang: str) -> Iterator[Page]:
    """Articles and their redirects. A page with several revisions is read at its last."""
    for element in ElementTree.fromstring(
        b"<x>" + chunk[max(chunk.find(b"<page>"), 0) :] + b"</x>"
    ):
        if element.findtext("ns", "0") != "0":
            continue
        page = Page(lang, int(element.findtext("id", "0")), element.findtext("title", ""))
        text = [*(found.text or "" for found in element.iter("text")), ""][-2:][0]
        if (redirect := element.find("redirect")) is not None:
            target = next(iter(wikitext.links(text)), [""])[0]
            page.redirect = wikitext.title_of(redirect.get("title") or target)
            page.to_section = "#" in target
        else:
            _read_article(page, wikitext.visible(text))
        if lang == HAN_LANGUAGE:
            page.folded = (
                "\n".join([page.title, *page.targets]).translate(_simplifier()).split("\n")
            )
        yield page


def _read_article(page: Page, text: str) -> None:
    targets, anchors, plain, title_of = (
        page.targets,
        page.anchors,
        wikitext.plain,
        wikitext.title_of,
    )
    is_person = page.lang != Language.EN and any(template in text for template in _BIOGRAPHY)
    for target, anchor in wikitext.links(text):
        if ":" in target:
            if target.startswith(_LANGUAGE_PREFIXES):
                page.languages.append(target[:3] + title_of(target[3:]))
            if target.startswith(
                ("Category:", "File:", "Categoría:", "Archivo:", "分类:", "分類:")
            ):
                is_person = is_person or bool(_LIFE.match(target))
                continue
        targets.append(title_of(target))
        anchor = anchor or target
        if "'" in anchor or "&" in anchor or "<" in anchor or "{" in anchor:
            anchor = plain(anchor)
        # A link to a section calls something else by its anchor.
        anchors.append(
            anchor.strip() if "#" not in target and len(anchor) <= _LONGEST_ANCHOR else ""
        )
    page.disambiguation = is_disambiguation(text)
    page.type = "PER" if is_person else infobox_type(text)
    page.lead = wikitext.lead(text)


def is_disambiguation(text: str) -> bool:
    ends = text[:_END] + text[-_END:]  # The template goes at the top, or above the categories.
    return "__DISAMBIG__" in ends or bool(_DISAMBIGUATION.search(ends))


@cache
def _simplifier() -> dict[int, str]:
    """A table is many times faster than OpenCC, and titles need only agree with each other."""
    characters = [*map(chr, range(0x3400, 0xA000))]
    folded = simplified("\n".join(characters)).split("\n")
    return {ord(old): new for old, new in zip(characters, folded, strict=True) if old != new}
