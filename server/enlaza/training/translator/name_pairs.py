"""Spanish and Chinese names with their English ones, to train the name translator on."""

import csv
import hashlib
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from pathlib import Path

import msgspec
from xopen import xopen

from enlaza.document import EntityType, Language
from enlaza.kb.entity import Entity, without_qualifier
from enlaza.languages import RULES, TRANSLATED
from enlaza.languages.rules import Script
from enlaza.names.keys import name_key
from enlaza.names.script import has_han
from enlaza.training.gold import fold_of
from enlaza.translate.plain import aligned_words, plain_name

_MAX_CHARACTERS = 60

_Found = tuple[str, str, str, float]
"""A language, a name in it, its English name, and a weight."""


class _GoldMention(msgspec.Struct):
    start: int
    end: int
    title: str | None = None


class _GoldDocument(msgspec.Struct):
    id: str
    lang: str
    text: str
    mentions: list[_GoldMention]


@dataclass(frozen=True, slots=True)
class Pair:
    source: str
    english: str


def is_reserved(entity_id: str) -> bool:
    """A fifth of all entities are never trained on, so that they measure unseen names."""
    return int(hashlib.sha1(entity_id.encode()).hexdigest()[:8], 16) % 5 == 0


def weighted_pairs(
    entities: Iterable[Entity],
    pair_files: Iterable[Path],
    weights: Mapping[str, float],
    listed: Iterable[Entity] = (),
    gold_files: Iterable[Path] = (),
) -> dict[Pair, float]:
    """Every usable pair with its sampling weight. No reserved entity's name is among them.

    `listed` is the list of well-known entities, whose rows are matched to the KB's by title.
    """
    reserved: set[str] = set()
    reserved_titles: set[str | None] = set()
    found: list[_Found] = []
    for entity in entities:
        if is_reserved(entity.id):
            reserved_titles.add(entity.titles.get("en", entity.label))
            for lang in TRANSLATED:
                reserved.update(name_key(name) for name, _ in _names(entity, lang, every=True))
        else:
            weight = math.log10(10 + entity.popularity) ** weights["fame"] / 3
            weight *= 1 if entity.type in tuple(EntityType) else weights["untyped"]
            weight *= weights["organization"] if entity.type == EntityType.ORG else 1
            found += _entity_pairs(entity, weight, weights["alias"], weights)
    for row in listed:
        if row.titles["en"] not in reserved_titles:
            # The list's aliases are mostly short forms, which would teach the model to add words.
            found += _entity_pairs(row, weights["well-known"], 0, weights)
    for path in pair_files:
        found += _file_pairs(path, weights)
    for path in gold_files:
        found += _gold_pairs(path, reserved_titles, weights["gold"])

    pairs: dict[Pair, float] = {}
    for language, name, english, weight in found:
        if not weight:
            continue
        pair = Pair(plain_name(without_qualifier(name)), plain_name(without_qualifier(english)))
        if _is_usable(pair, language) and pair.source.replace(" ", "") not in reserved:
            weight *= weights["unchanged" if pair.source == pair.english else language]
            pairs[pair] = max(weight, pairs.get(pair, 0))
    return pairs


def _entity_pairs(
    entity: Entity, weight: float, alias: float, weights: Mapping[str, float]
) -> Iterator[_Found]:
    """Its names, and each word of a person's transliterated name, since a surname stands alone."""
    english = entity.labels.get("en", "")
    for lang in TRANSLATED if english else ():
        for name, formal in _names(entity, lang):
            yield lang, name, english, weight * (1 if formal else alias)
            if formal and entity.type == EntityType.PER:
                for ours, theirs in aligned_words(name, english):
                    yield lang, ours, theirs, weight * weights["word"]


def _gold_pairs(path: Path, reserved_titles: Set[str | None], weight: float) -> Iterator[_Found]:
    """Each name with its `title`, unless it is a short form. The first fold is kept to measure on.

    A short form is one that another name of the entity contains, or one whose title has twice
    as many words.
    """
    with xopen(path, "rb") as file:
        documents = msgspec.json.Decoder(_GoldDocument).decode_lines(file.read())
    names: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for document in documents:
        for mention in document.mentions if fold_of(document.id) else ():
            if mention.title and mention.title not in reserved_titles:
                names[document.lang, mention.title].add(document.text[mention.start : mention.end])
    for (lang, title), ours in names.items():
        english = without_qualifier(title).partition(",")[0]
        for name in sorted(ours):
            words = len(name_key(name)) / 2 if has_han(name) else len(name.split())
            is_part = any(name in other for other in ours - {name})
            if not is_part and len(english.split()) < 2 * words:
                yield lang, name, english, weight


def _names(entity: Entity, lang: Language, every: bool = False) -> Iterator[tuple[str, bool]]:
    """An entity's names in one language, and whether each is a formal one."""
    for formal in (entity.labels.get(lang), entity.titles.get(lang)):
        if formal:
            yield without_qualifier(formal), True
    yield from ((name, False) for name in entity.aliases.get(lang, []))
    if every:
        yield from ((name, False) for name in entity.redirects.get(lang, []))


def _file_pairs(path: Path, weights: Mapping[str, float]) -> Iterator[_Found]:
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
