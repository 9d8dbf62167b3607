"""A search in MediaWiki's API, and the articles in its reply as records."""

import msgspec
import regex

from enlaza.document import Language
from enlaza.kb.entity import Entity, without_qualifier
from enlaza.kb.sources.wikimedia import wikitext
from enlaza.kb.sources.wikimedia.infoboxes import infobox_type
from enlaza.kb.sources.wikimedia.pages import is_disambiguation
from enlaza.text.language import primary_language

_HITS = 5
_MOST_NAMES = 30
_OPERATORS = regex.compile(r'["“”:*?~!\\|&()\p{C}]|(?<!\S)[-+]+|\b(?:AND|OR|NOT)\b')
_BOLD = regex.compile(r"'''([^'\n{}|]{2,80}(?:'[^'\n{}|]{1,40})?)'''")
_MAY_REFER_TO = regex.compile(r"(?m)'''.{0,60}[:：] *$")
_BORN = regex.compile(r"(?i)\|\s*(?:birth[_ ]date|fecha de nacimiento|出生日期)\s*=\s*[^\s|}]")
_ELSEWHERE = regex.compile(r"https?://(?![a-z]+\.wikipedia\.org/)")
"""A URL that a record's titles would not give."""


class Hit(msgspec.Struct, frozen=True):
    entity: Entity
    languages: int
    """How many other languages have the article, which shows how well known it is."""


class _Titled(msgspec.Struct):
    title: str
    lang: str = ""
    fragment: str = ""


class _Slot(msgspec.Struct):
    content: str = ""


class _Revision(msgspec.Struct):
    slots: dict[str, _Slot] = {}


class _Page(msgspec.Struct):
    title: str
    index: int = 0
    fullurl: str = ""
    description: str = ""
    pageprops: dict[str, object] = {}
    langlinks: list[_Titled] = []
    redirects: list[_Titled] = []
    revisions: list[_Revision] = []


class _Site(msgspec.Struct):
    wikiid: str
    lang: str


class _Query(msgspec.Struct):
    general: _Site
    pages: list[_Page] = []


class _Error(msgspec.Struct):
    code: str


class Reply(msgspec.Struct):
    query: _Query | None = None
    error: _Error | None = None


def search_form(name: str) -> dict[str, str]:
    """One request gives all that a record needs. A wiki ignores the parts that it lacks."""
    return {
        "action": "query",
        "format": "json",
        "formatversion": "2",
        "generator": "search",
        "gsrsearch": " ".join(_OPERATORS.sub(" ", name).split()),
        "gsrnamespace": "0",
        "gsrlimit": str(_HITS),
        "redirects": "1",
        "meta": "siteinfo",
        "prop": "info|description|pageprops|langlinks|redirects|revisions",
        "inprop": "url",
        "ppprop": "wikibase_item|disambiguation",
        "lllimit": "max",
        "rdprop": "title|fragment",
        "rdnamespace": "0",
        "rdlimit": "max",
        "rvprop": "content",
        "rvslots": "main",
        "rvsection": "0",
    }


def hits_in(reply: Reply) -> list[Hit]:
    """The best first, without disambiguation pages and articles on works and events."""
    if not reply.query:
        return []
    pages = sorted(reply.query.pages, key=lambda page: page.index)
    records = ((page, _entity(page, reply.query.general)) for page in pages)
    return [Hit(entity, len(page.langlinks)) for page, entity in records if entity]


def _entity(page: _Page, site: _Site) -> Entity | None:
    text = wikitext.visible(
        "".join(slot.content for one in page.revisions for slot in one.slots.values())
    )
    type_ = infobox_type(text)
    opening = wikitext.opening(text).strip()
    # Only the top of the page is here, and a list of namesakes may be marked at the bottom.
    is_a_list = is_disambiguation(text) or (not type_ and _MAY_REFER_TO.search(opening))
    if type_ == "OTHER" or is_a_list or "disambiguation" in page.pageprops:
        return None
    lang = primary_language(site.lang)
    titles = {link.lang: link.title for link in page.langlinks if link.lang in tuple(Language)}
    titles = {code: title for code, title in titles.items() if title and "#" not in title}
    titles[lang] = page.title
    # Another wiki's title may mean something else in Wikipedia, so it is only a label.
    is_wikipedia = site.wikiid == f"{lang}wiki"
    leading = min(titles) if is_wikipedia else lang
    own_id = f"{leading}wiki:{titles[leading]}" if is_wikipedia else f"{site.wikiid}:{page.title}"
    # The first paragraph sets its subject's names in bold.
    bold = _BOLD.findall(opening.partition("\n")[0])
    aliases = [name for name in map(wikitext.plain, bold) if "[[" not in name]
    redirects = [other.title for other in page.redirects if not other.fragment]
    lead = wikitext.lead(text)
    return Entity(
        id=str(page.pageprops.get("wikibase_item") or own_id),
        type="PER" if _BORN.search(text) else type_,
        labels={code: without_qualifier(title) for code, title in titles.items()},
        aliases={lang: aliases[:_MOST_NAMES]} if aliases else {},
        redirects={lang: redirects[:_MOST_NAMES]} if redirects else {},
        titles=titles if is_wikipedia else {},
        descriptions={lang: page.description} if page.description else {},
        text={lang: f"{page.description} {lead}".strip()} if lead else {},
        url=page.fullurl if _ELSEWHERE.match(page.fullurl) else None,
    )
