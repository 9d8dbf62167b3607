"""The companies of the large stock indices."""

from urllib.parse import unquote

from pytickersymbols import PyTickerSymbols

from enlaza.categories import Category
from enlaza.document import EntityType
from enlaza.kb.entity import without_qualifier
from enlaza.kb.sources.starter.drafts import Draft, Drafts

_POPULARITY = 600
_ARTICLE = "https://en.wikipedia.org/wiki/"


def add_companies(drafts: Drafts) -> None:
    # Those with an article come first, so that a duplicate without one joins them.
    for stock in sorted(PyTickerSymbols().get_all_stocks(), key=lambda stock: not _title(stock)):
        title = _title(stock)
        name = without_qualifier(stock["name"])
        same = [draft for draft in drafts.named(name) if draft.type is EntityType.ORG]
        if title:
            url = stock["metadata"]["wikipedia_url"]
            draft = drafts.add(Draft(f"enwiki:{title}", EntityType.ORG, _POPULARITY, url=url))
        else:
            draft = same[0] if same else drafts.add(Draft(f"company:{name}", EntityType.ORG, 400))
        drafts.name(draft, "en", without_qualifier(title), name)
        draft.category = Category.COMPANY
        industries = stock.get("industries", [])
        draft.description = draft.description or ", ".join(["company", *industries])


def _title(stock: dict[str, dict[str, str]]) -> str:
    url = (stock.get("metadata") or {}).get("wikipedia_url") or ""
    title = url.removeprefix(_ARTICLE) if url.startswith(_ARTICLE) else ""
    return unquote(title).replace("_", " ")
