"""Wikidata's JSON for one item, which is the same in the API and in the dump."""

from typing import Any

import msgspec

from enlaza.document import Language
from enlaza.kb.entity import Entity
from enlaza.languages import RULES

INSTANCE_OF, SUBCLASS_OF = "P31", "P279"
LINKING_PROPERTIES = (
    "P6 P17 P19 P26 P27 P30 P35 P36 P39 P47 P54 P69 P102 P108 P112 P115 P118 P127 "
    "P131 P159 P169 P276 P361 P463 P488 P749"
).split()
"""Those that tie people, organisations and places together: country, employer, capital…"""
CODES = {lang: RULES[lang].codes.wikidata for lang in Language}
"""Where each language's names are, the best first. "mul" is a name that needs no translation."""

_NOTHING = msgspec.Raw(b"[]")


class _Text(msgspec.Struct):
    value: str


class _Sitelink(msgspec.Struct):
    title: str


class _Value(msgspec.Struct):
    value: Any


class _Snak(msgspec.Struct):
    datavalue: _Value | None = None


class _Statement(msgspec.Struct):
    mainsnak: _Snak
    rank: str = "normal"


class Item(msgspec.Struct):
    """Old dumps write an empty map as an empty list. What we do not read is never decoded."""

    id: str
    labels: dict[str, _Text] | list[None] = []
    descriptions: dict[str, _Text] | list[None] = []
    aliases: dict[str, list[_Text]] | list[None] = []
    sitelinks: dict[str, _Sitelink] | list[None] = []
    claims: dict[str, msgspec.Raw] | list[None] = []

    def values(self, property_: str) -> list[str]:
        """The items that a property points to, leaving out deprecated statements."""
        statements = _statements(_as_map(self.claims).get(property_, _NOTHING))
        found = [
            s.mainsnak.datavalue.value
            for s in statements
            if s.mainsnak.datavalue and s.rank != "deprecated"
        ]
        return [
            f"Q{value['numeric-id']}"
            for value in found
            if isinstance(value, dict) and "numeric-id" in value
        ]

    def titles(self) -> dict[str, str]:
        sitelinks = _as_map(self.sitelinks)
        return {
            str(lang): sitelinks[f"{lang}wiki"].title
            for lang in Language
            if f"{lang}wiki" in sitelinks
        }

    def entity(
        self, type_: str | None = None, popularity: float = 0, links: list[str] | None = None
    ) -> Entity:
        entity = Entity(
            self.id, type_, titles=self.titles(), popularity=popularity, links=links or []
        )
        labels, descriptions, aliases = map(_as_map, (self.labels, self.descriptions, self.aliases))
        for lang, codes in CODES.items():
            names = [labels[code].value for code in codes if code in labels]
            names += [alias.value for code in codes for alias in aliases.get(code, ())]
            if names:
                entity.labels[str(lang)], *others = dict.fromkeys(names)
                entity.aliases.update({str(lang): others} if others else {})
            if about := [descriptions[code].value for code in codes if code in descriptions]:
                entity.descriptions[str(lang)] = about[0]
        return entity


_statements = msgspec.json.Decoder(list[_Statement]).decode


def _as_map(value: Any) -> dict[str, Any]:
    return value or {}
