"""Fitting the clusterer's pair classifier.

Gold data holds few namesakes, so most are made: two entities from unrelated documents count as
having one name, and weigh more the commoner that name is.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import msgspec
import numpy as np
from msgspec import structs

from enlaza.cluster.items import Item
from enlaza.cluster.likeness import SAME_NAME, Likeness
from enlaza.cluster.pairs import (
    FEATURE_NAMES,
    LINK_FEATURES,
    PairClassifier,
    ambiguity,
    pair_features,
)
from enlaza.cluster.synonyms import close_pairs
from enlaza.document import Document, EntityType, Kind, Span
from enlaza.inference.numeric import Array, Logistic
from enlaza.loading import load_pipeline
from enlaza.names.frequency import RARE
from enlaza.pipeline import LinkOptions, Pipeline
from enlaza.progress import track
from enlaza.settings import Settings
from enlaza.steps import chunks, finish
from enlaza.training.gold import as_document, fold_of
from enlaza.training.logistic import fit_logistic
from enlaza.training.recipes import read_recipe
from enlaza_client.formats.labelled import read_labelled
from enlaza_client.labels import Labelled

_HIDDEN_SHARES = (0, 0.5, 1)
_PAIRS_AN_ENTITY = 12
_COMMON_NAMES = (3.0, 5.2)
_AMBIGUITY = FEATURE_NAMES.index("ambiguity")
_LINKS = slice(len(LINK_FEATURES))


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    version: str
    gold: list[str]
    unlabelled: list[str]
    """Here two people with one full name count as one."""
    even_odds: dict[str, float]
    """For people and for others: the ambiguity of a name that is as likely as not a namesake's."""
    threshold: float


@dataclass(frozen=True, slots=True)
class Pairs:
    rows: Array
    same: Array
    weights: Array
    people: Array
    folds: Array
    """Of each pair's two documents."""


@dataclass(frozen=True, slots=True)
class _Pair:
    one: Item
    other: Item
    same: bool
    names: Likeness = SAME_NAME
    weight: float = 1
    ambiguity: float | None = None


def train_clusterer(recipe_file: Path, data: Path, out: Path, settings: Settings) -> None:
    recipe = read_recipe(recipe_file, Recipe)
    classifier = fit_pairs(gather_pairs(recipe, data, load_pipeline(settings)), recipe)
    out.mkdir(parents=True, exist_ok=True)
    (out / "weights.json").write_bytes(msgspec.json.format(msgspec.json.encode(classifier)) + b"\n")


def gather_pairs(recipe: Recipe, data: Path, pipeline: Pipeline) -> Pairs:
    golds = [d for name in (*recipe.gold, *recipe.unlabelled) for d in read_labelled(data / name)]
    linked = [_linked(gold, pipeline) for gold in track(golds, "Linking", "documents")]
    rng, pairs = random.Random(1), []
    for share in _HIDDEN_SHARES:
        labelled = [
            pair for document, ids in linked for pair in _items(document, ids, share, pipeline)
        ]
        pairs += [*_of_one_name(labelled, recipe, rng), *_of_close_names(labelled, recipe, rng)]
    rows = np.concatenate([_features(chunk) for chunk in chunks(pairs, 50)])
    return Pairs(
        rows,
        np.array([pair.same for pair in pairs]),
        np.array([pair.weight for pair in pairs]),
        np.array([pair.one.type is pair.other.type is EntityType.PER for pair in pairs]),
        np.array([[fold_of(pair.one.document), fold_of(pair.other.document)] for pair in pairs]),
    )


def fit_pairs(
    pairs: Pairs, recipe: Recipe, without_fold: int | None = None, links: bool = True
) -> PairClassifier:
    rows, usable = pairs.rows.copy(), (pairs.folds != without_fold).all(axis=1)
    rows[:, _LINKS] *= links
    people, others = (
        fit_logistic(rows[at], pairs.same[at], FEATURE_NAMES, Logistic({}), 0.5, pairs.weights[at])
        for at in (usable & (pairs.people == 1), usable & (pairs.people == 0))
    )
    return PairClassifier(recipe.version, people, others, recipe.threshold)


def _linked(gold: Labelled, pipeline: Pipeline) -> tuple[Document, list[str | None]]:
    """The document as `Link` gives it, and which entity each mention is, if that is known."""
    names = [m for m in gold.mentions if m.kind == Kind.NAM and m.is_required]
    options = LinkOptions([Span(*m.span) for m in names] if gold.mentions else None)
    document = finish(pipeline.link(as_document(gold), options))
    if gold.mentions:
        return document, [None if label.kb_id == "NIL" else label.kb_id for label in names]
    return document, [
        m.text if m.kind is Kind.NAM and m.type is EntityType.PER and " " in m.text else None
        for m in document.mentions
    ]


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
        if item.words and (
            entity := next(filter(None, (ids[m.place] for m in item.members)), None)
        ):
            yield item, entity


def _of_one_name(
    labelled: Sequence[tuple[Item, str]], recipe: Recipe, rng: random.Random
) -> Iterator[_Pair]:
    by_name: defaultdict[str, list[tuple[Item, str]]] = defaultdict(list)
    for pair in labelled:
        by_name[pair[0].key].append(pair)
    for named in by_name.values():
        options = [*combinations(rng.sample(named, min(len(named), _PAIRS_AN_ENTITY)), 2)]
        for (one, ours), (other, theirs) in rng.sample(
            options, min(len(options), _PAIRS_AN_ENTITY)
        ):
            if one.document != other.document and _is_comparable(ours, theirs):
                yield from _with_namesakes(
                    _Pair(one, other, ours == theirs), ours, labelled, recipe, rng
                )


def _of_close_names(
    labelled: Sequence[tuple[Item, str]], recipe: Recipe, rng: random.Random
) -> Iterator[_Pair]:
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
            pair = _Pair(one, other, ours == theirs, names)
            yield from (
                _with_namesakes(pair, ours, labelled, recipe, rng) if names.shortened else [pair]
            )


def _is_comparable(ours: str, theirs: str) -> bool:
    """Two corpora, or two documents, may give one unlisted entity different labels."""
    return ours == theirs or all(id_.startswith(("Q", "enwiki:")) for id_ in (ours, theirs))


def _with_namesakes(
    pair: _Pair,
    entity: str,
    labelled: Sequence[tuple[Item, str]],
    recipe: Recipe,
    rng: random.Random,
) -> Iterator[_Pair]:
    """The pair and, if it is one entity, made namesakes under its own name and a common one."""
    yield pair
    if not pair.same:
        return
    even = recipe.even_odds["people" if pair.one.type is EntityType.PER else "others"]
    common = rng.uniform(*_COMMON_NAMES)
    yield replace(pair, ambiguity=common)
    strangers = (
        item
        for item, other in rng.choices(labelled, k=200)
        if (item.type, item.lang) == (pair.other.type, pair.other.lang)
        and other != entity
        and item.document != pair.one.document
    )
    for zipf, stranger in zip([ambiguity(pair.one), common] * 2, strangers, strict=False):
        # A namesake that the KB lists has a link of its own. Most are not listed.
        if rng.random() < 0.5:
            stranger = structs.replace(stranger, kb_id=None, confidence=0)
        odds = min(10 ** (zipf + pair.names.shortened - even), 10)
        yield _Pair(pair.one, stranger, False, pair.names, odds / 2, zipf)


def _features(pairs: Sequence[_Pair]) -> Array:
    items = [item for pair in pairs for item in (pair.one, pair.other)]
    left = np.arange(0, len(items), 2)
    rows = pair_features(items, left, left + 1, np.array([pair.names for pair in pairs]))
    for row, pair in zip(rows, pairs, strict=True):
        if pair.ambiguity is not None:
            row[_AMBIGUITY] = pair.ambiguity - RARE
    return rows
