"""Spanish and Chinese names with their English ones, to train the name translator on."""

import csv
import hashlib
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from xopen import xopen

from enlaza.document import EntityType, Language
from enlaza.kb.entity import Entity, without_qualifier
from enlaza.languages import RULES, TRANSLATED
from enlaza.languages.rules import Script
from enlaza.names.keys import name_key
from enlaza.names.script import has_han
from enlaza.translate.names import plain_name

_MAX_CHARACTERS = 60


@dataclass(frozen=True, slots=True)
class Pair:
    source: str
    english: str


def is_reserved(entity_id: str) -> bool:
    """A fifth of all entities are never trained on, so that they measure unseen names."""
    return int(hashlib.sha1(entity_id.encode()).hexdigest()[:8], 16) % 5 == 0


def weighted_pairs(
    entities: Iterable[Entity], pair_files: Iterable[Path], weights: Mapping[str, float]
) -> dict[Pair, float]:
    """Every usable pair with its sampling weight. No reserved entity's name is among them."""
    reserved: set[str] = set()
    found: list[tuple[str, str, str, float]] = []
    for entity in entities:
        if is_reserved(entity.id):
            for lang in TRANSLATED:
                reserved.update(name_key(name) for name, _ in _names(entity, lang, every=True))
        elif english := entity.labels.get("en"):
            weight = math.log10(10 + entity.popularity) ** weights["fame"] / 3
            weight *= 1 if entity.type in tuple(EntityType) else weights["untyped"]
            weight *= weights["organization"] if entity.type == EntityType.ORG else 1
            found += [
                (lang, name, english, weight * (1 if formal else weights["alias"]))
                for lang in TRANSLATED
                for name, formal in _names(entity, lang)
            ]
    for path in pair_files:
        found += _file_pairs(path, weights)

    pairs: dict[Pair, float] = {}
    for language, name, english, weight in found:
        pair = Pair(plain_name(without_qualifier(name)), plain_name(without_qualifier(english)))
        if _is_usable(pair, language) and pair.source.replace(" ", "") not in reserved:
            weight *= weights["unchanged" if pair.source == pair.english else language]
            pairs[pair] = max(weight, pairs.get(pair, 0))
    return pairs


def _names(entity: Entity, lang: Language, every: bool = False) -> Iterator[tuple[str, bool]]:
    """An entity's names in one language, and whether each is a formal one."""
    for formal in (entity.labels.get(lang), entity.titles.get(lang)):
        if formal:
            yield without_qualifier(formal), True
    yield from ((name, False) for name in entity.aliases.get(lang, []))
    if every:
        yield from ((name, False) for name in entity.redirects.get(lang, []))


def _file_pairs(path: Path, weights: Mapping[str, float]) -> Iterator[tuple[str, str, str, float]]:
    with xopen(path, encoding="utf-8") as file:
        rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        language = next(rows)[0]
        for name, english, source, count in rows:
            weight = weights[source] * (1 + math.log(int(count or 1)))
            yield language, name, english.partition(",")[0], weight


def _is_plain_latin(name: str) -> bool:
    """The vocabulary is small, so it has no room for the letters that folding leaves."""
    return name.isascii()


def _is_usable(pair: Pair, language: str) -> bool:
    return (
        0 < len(pair.source) <= _MAX_CHARACTERS
        and 0 < len(pair.english) <= _MAX_CHARACTERS
        and _is_plain_latin(pair.english)
        and (has_han if RULES[language].script is Script.HAN else _is_plain_latin)(pair.source)
    )
