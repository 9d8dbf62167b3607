"""The one record that every KB source yields."""

from collections.abc import Iterator
from typing import Annotated
from urllib.parse import quote

import msgspec
import regex

from enlaza.document import EntityType

TYPES: tuple[str | None, ...] = (None, "OTHER", *EntityType)

Names = dict[str, list[str]]
_Count = Annotated[float, msgspec.Meta(ge=0)]

_QID = regex.compile(r"Q[1-9]\d*")
_QUALIFIER = regex.compile(r"(?<=\S)\s*[(（][^()（）]*[)）]$")


class Entity(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Names and texts are keyed by language code. Only `id` and one name are required."""

    id: Annotated[str, msgspec.Meta(min_length=1)]
    type: str | None = None
    labels: dict[str, str] = {}
    aliases: Names = {}
    redirects: Names = {}
    titles: dict[str, str] = {}
    descriptions: dict[str, str] = {}
    popularity: _Count = 0
    links: list[str] = []
    anchors: dict[str, dict[str, _Count]] = {}
    disambiguations: Names = {}
    text: dict[str, str] = {}
    url: str | None = None
    same_as: list[str] = []
    """Its ids in other KBs, or in earlier versions of this one."""
    category: str | None = None
    """One of `enlaza.categories.Category`."""
    countries: list[str] = []
    """ISO 3166 codes of two capital letters."""
    attributes: dict[str, str] = {}
    """The owner's own columns."""

    def names(self) -> Iterator[str]:
        """Every name, the most formal first, and English before other languages."""
        for single in (self.labels, self.titles):
            yield from (single[lang] for lang in sorted(single, key=_english_first))
        for several in (self.aliases, self.redirects, self.anchors, self.disambiguations):
            for lang in sorted(several, key=_english_first):
                yield from several[lang]

    def languages(self) -> set[str]:
        """The codes of the languages that it has a name in."""
        several = self.aliases, self.redirects, self.anchors, self.disambiguations
        return set().union(self.labels, self.titles, *several)

    def other_ids(self) -> list[str]:
        """Those in `same_as`, and the one that its English Wikipedia title makes."""
        by_title = [f"enwiki:{self.titles['en']}"] if "en" in self.titles else []
        return [other for other in dict.fromkeys(self.same_as + by_title) if other != self.id]

    @property
    def label(self) -> str:
        return self.labels["en"] if "en" in self.labels else next(self.names())

    @property
    def address(self) -> str | None:
        if self.url:
            return self.url
        if self.titles:
            lang = min(self.titles, key=_english_first)
            title = quote(self.titles[lang].replace(" ", "_"), safe="(),:/")
            return f"https://{lang}.wikipedia.org/wiki/{title}"
        return f"https://www.wikidata.org/wiki/{self.id}" if _QID.fullmatch(self.id) else None


def _english_first(lang: str) -> bool:
    return lang != "en"


def without_qualifier(title: str) -> str:
    """Drop the closing brackets that tell namesakes apart: "Georgia (country)" → "Georgia"."""
    return _QUALIFIER.sub("", title) if title.endswith((")", "）")) else title
