"""The pairs of items that the classifier learns from.

Gold data holds few namesakes, so most are made: two entities from unrelated documents count as
having one name, and weigh more the commoner that name is.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import msgspec
import numpy as np
from msgspec import structs

from enlaza.cluster.bags import size_of
from enlaza.cluster.items import Item
from enlaza.cluster.likeness import SAME_NAME, Likeness
from enlaza.cluster.pairs import (
    FEATURE_NAMES,
    ambiguity,
    pair_features,
)
from enlaza.cluster.synonyms import close_pairs
from enlaza.document import Document, EntityType
from enlaza.inference.numeric import Array
from enlaza.names.frequency import RARE
from enlaza.pipeline import Pipeline
from enlaza.steps import chunks, finish
from enlaza.training.clusterer.documents import Linked
from enlaza.training.gold import fold_of

_HIDDEN_SHARES = (0, 0.5, 1)
_PAIRS_AN_ENTITY = 12
_COMMON_NAMES = (3.0, 5.2)
_AMBIGUITY = FEATURE_NAMES.index("ambiguity")

_Strangers = dict[object, list[tuple[Item, str]]]


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    version: str
    gold: list[str]
    even_odds: dict[str, float]
    """For people and for others: the ambiguity of a name that is as likely as not a namesake's."""
    threshold: float
    translations: list[str] = []
    """Gold files with the same documents in the same order. Each document is taken from one."""
    vague_odds: float = 1
    """That two bodies which share only a short or generic name are different ones."""


@dataclass(frozen=True, slots=True)
class Pairs:
    rows: Array
    same: Array
    weights: Array
    people: Array


@dataclass(frozen=True, slots=True)
class _Pair:
    one: Item
    other: Item
    same: bool
    names: Likeness = SAME_NAME
    weight: float = 1
    ambiguity: float | None = None


def gather_pairs(linked: Sequence[Linked], recipe: Recipe, pipeline: Pipeline) -> Pairs:
    rng, pairs = random.Random(1), []
    for share in _HIDDEN_SHARES:
        labelled = [
            pair for document, ids in linked for pair in _items(document, ids, share, pipeline)
        ]
        strangers: _Strangers = defaultdict(list)
        for one in labelled:
            strangers[_kind_of(one[0])].append(one)
        for pair, entity in (*_of_one_name(labelled, rng), *_of_close_names(labelled, rng)):
            pairs.append(pair)
            if pair.same and (pair.names == SAME_NAME or _is_vague(pair)):
                pairs += _made_namesakes(pair, entity, strangers, recipe, rng)
    rows = np.concatenate([_features(chunk) for chunk in chunks(pairs, 50)])
    return Pairs(
        rows,
        np.array([pair.same for pair in pairs]),
        np.array([pair.weight for pair in pairs]),
        np.array([pair.one.type is pair.other.type is EntityType.PER for pair in pairs]),
    )


def _items(
    document: Document, ids: Sequence[str | None], hidden_share: float, pipeline: Pipeline
) -> Iterator[tuple[Item, str]]:
    """Links are hidden by name, as they are when a KB lacks an entity or one of its names."""
    mentions = tuple(
        replace(m, link=None)
        if m.link and fold_of(m.link.kb_id + document.lang, 100) < 100 * hidden_share
        else m
        for m in document.mentions
    )
    for item in finish(pipeline.items(replace(document, mentions=mentions))):
        if item.is_evidence and (
            entity := next(filter(None, (ids[m.place] for m in item.members)), None)
        ):
            yield item, entity


def _of_one_name(
    labelled: Sequence[tuple[Item, str]], rng: random.Random
) -> Iterator[tuple[_Pair, str]]:
    """Each pair comes with the entity of its first item."""
    by_name: defaultdict[str, list[tuple[Item, str]]] = defaultdict(list)
    for pair in labelled:
        by_name[pair[0].key].append(pair)
    for named in by_name.values():
        options = [*combinations(rng.sample(named, min(len(named), _PAIRS_AN_ENTITY)), 2)]
        for (one, ours), (other, theirs) in rng.sample(
            options, min(len(options), _PAIRS_AN_ENTITY)
        ):
            if one.document != other.document and _is_comparable(ours, theirs):
                yield _Pair(one, other, ours == theirs), ours


def _of_close_names(
    labelled: Sequence[tuple[Item, str]], rng: random.Random
) -> Iterator[tuple[_Pair, str]]:
    """At most two items of each name and entity, and people also by their surname alone."""
    chosen: defaultdict[tuple[str, str], list[Item]] = defaultdict(list)
    for item, entity in rng.sample(labelled, len(labelled)):
        if item.type is EntityType.PER and not item.is_han and rng.random() < 0.3:
            surname = item.words.split()[-1]
            item = structs.replace(item, words=surname, english=((surname, 1.0),))
        chosen[item.key, entity].append(item)
    kept = [(item, entity) for (_, entity), items in chosen.items() for item in items[:2]]
    for left, right, names in finish(close_pairs([[item] for item, _ in kept])):
        (one, ours), (other, theirs) = kept[left], kept[right]
        if one.document != other.document and _is_comparable(ours, theirs):
            yield _Pair(one, other, ours == theirs, names), ours


def _is_vague(pair: _Pair) -> bool:
    return bool(pair.names.shortened or pair.one.body_words or pair.other.body_words)


def _is_comparable(ours: str, theirs: str) -> bool:
    """Two corpora, or two documents, may give one unlisted entity different labels."""
    return ours == theirs or all(id_.startswith(("Q", "enwiki:")) for id_ in (ours, theirs))


def _kind_of(item: Item) -> object:
    """A made namesake is like the item that it stands in for, so that only its story differs."""
    return item.type, item.lang, size_of(item.terms).bit_length()


def _made_namesakes(
    pair: _Pair, entity: str, everyone: _Strangers, recipe: Recipe, rng: random.Random
) -> Iterator[_Pair]:
    """For a pair that is one entity: the same under a common name, and namesakes under both."""
    is_person = pair.one.type is EntityType.PER
    even = recipe.even_odds["people" if is_person else "others"]
    common = rng.uniform(*_COMMON_NAMES)
    yield replace(pair, ambiguity=common)
    strangers = (
        item
        for item, other in rng.choices(everyone[_kind_of(pair.other)], k=12)
        if other != entity and item.document != pair.one.document
    )
    for zipf, stranger in zip([ambiguity(pair.one), common] * 2, strangers, strict=False):
        # A namesake that the KB lists has a link of its own. Most are not listed.
        if rng.random() < 0.5:
            stranger = structs.replace(stranger, kb_id=None, confidence=0)
        odds = min(10 ** (zipf + pair.names.shortened - even), 10)
        if _is_vague(pair) and not is_person:
            odds = recipe.vague_odds
        stranger = structs.replace(stranger, body_words=pair.other.body_words)
        yield _Pair(pair.one, stranger, False, pair.names, odds / 2, zipf)


def _features(pairs: Sequence[_Pair]) -> Array:
    items = [item for pair in pairs for item in (pair.one, pair.other)]
    left = np.arange(0, len(items), 2)
    rows = pair_features(items, left, left + 1, np.array([pair.names for pair in pairs]))
    for row, pair in zip(rows, pairs, strict=True):
        if pair.ambiguity is not None:
            row[_AMBIGUITY] = pair.ambiguity - RARE
    return rows
