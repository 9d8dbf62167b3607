"""Turning corpora with different conventions into examples for one tagger.

Each word gets the set of tags that its corpus cannot tell apart, and the loss sums over that set.
"""

import random
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import numpy as np
import regex
from numpy.typing import NDArray

from enlaza.document import PLACES, EntityType, Kind, Language
from enlaza.kb.entity import Entity
from enlaza.recognize import tags
from enlaza.recognize.words import Words, WordSplitter
from enlaza.text.keys import name_key
from enlaza.text.sentences import split_sentences
from enlaza_client.gold import GoldDocument, GoldMention, read_gold

_NOMINAL_TAGS = slice(tags.tag(Kind.NOM, EntityType.PER, tags.BEGIN), None)
_COUNTRY_POPULARITY = 3_000


class Corpus(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    file: str
    weight: float
    """Its share of the training tokens, relative to the other corpora."""
    nominals: bool = False
    """Whether it marks the heads of nominals. If not, any unmarked word may be one."""
    demonyms_are_places: bool = False
    countries_are_organizations: bool = False
    exact_places: bool = True
    """Whether its GPE, LOC and FAC mean what ours do. If not, they are read as "some place"."""


@dataclass(frozen=True, slots=True)
class Label:
    start: int
    end: int
    kind: Kind
    types: frozenset[EntityType]
    doubtful: bool = False
    """The span may be no mention at all."""


@dataclass(frozen=True, slots=True)
class LabelledSentence:
    text: str
    labels: tuple[Label, ...]
    nominals: bool


@dataclass(frozen=True, slots=True)
class Example:
    words: Words
    allowed: NDArray[np.bool_]
    """Words by tags."""


class Gazetteer:
    """What the KB's labels say about a place name: most corpora do not tell places apart."""

    def __init__(self, entities: Iterable[Entity]) -> None:
        self._places: dict[str, tuple[float, EntityType]] = {}
        for entity in entities:
            if entity.type in PLACES:
                place = (entity.popularity, EntityType(entity.type))
                for key in map(name_key, entity.labels.values()):
                    self._places[key] = max(place, self._places.get(key, place))

    def type_of(self, name: str, min_popularity: float = 0) -> EntityType | None:
        popularity, type_ = self._places.get(name_key(name), (0, None))
        return type_ if popularity >= min_popularity else None


def read_corpus(corpus: Corpus, path: Path, gazetteer: Gazetteer) -> Iterator[LabelledSentence]:
    for document in read_gold(path):
        labels = _outermost(_labels(document, corpus, gazetteer))
        for sentence in split_sentences(document.text, Language(document.lang)):
            start, end = sentence.start, sentence.start + len(sentence.text)
            inside = [label for label in labels if label.start < end and label.end > start]
            if all(start <= label.start and label.end <= end for label in inside):
                moved = tuple(_shifted(label, -start) for label in inside)
                yield LabelledSentence(sentence.text, moved, corpus.nominals)


def _labels(document: GoldDocument, corpus: Corpus, gazetteer: Gazetteer) -> Iterator[Label]:
    for mention in document.mentions:
        start, end = mention.span
        name = document.text[start:end]
        if mention.kind == Kind.NOM and not corpus.nominals:
            continue
        types = _types(mention, name, corpus, gazetteer)
        maybe_demonym = corpus.demonyms_are_places and types == PLACES
        yield Label(start, end, Kind(mention.kind), types, mention.optional or maybe_demonym)


def _types(
    mention: GoldMention, name: str, corpus: Corpus, gazetteer: Gazetteer
) -> frozenset[EntityType]:
    """The types that a mention may have. None at all means that it is not ours to find."""
    is_name = mention.kind == Kind.NAM
    if mention.type is None:
        return frozenset(EntityType)
    if mention.type == "OTHER":
        return frozenset()
    if mention.type == "PLACE" or (mention.type in PLACES and not corpus.exact_places):
        known = gazetteer.type_of(name) if is_name else None
        return frozenset({known}) if known else PLACES
    may_be_country = corpus.countries_are_organizations and is_name and mention.type == "ORG"
    if may_be_country and gazetteer.type_of(name, _COUNTRY_POPULARITY) is EntityType.GPE:
        return frozenset({EntityType.GPE})
    return frozenset({EntityType(mention.type)})


def _outermost(labels: Iterable[Label]) -> list[Label]:
    kept: list[Label] = []
    for label in sorted(labels, key=lambda label: (label.start, -label.end)):
        if not kept or label.start >= kept[-1].end:
            kept.append(label)
    return [label for label in kept if label.types]


def _shifted(label: Label, by: int) -> Label:
    return replace(label, start=label.start + by, end=label.end + by)


def roughen(
    sentence: LabelledSentence, rates: Mapping[str, float], rng: random.Random
) -> LabelledSentence:
    """Rewrite a sentence as people type it, keeping every offset."""
    text = sentence.text
    if rng.random() < rates["lower"]:
        text = text.lower()
    elif rng.random() < rates["upper"]:
        text = text.upper()
    if rng.random() < rates["unaccented"]:
        text = "".join(unicodedata.normalize("NFD", char)[0] for char in text)
    if rng.random() < rates["wrapped"]:
        text = regex.sub(" ", lambda _: "\n" if rng.random() < 0.12 else " ", text)
    return replace(sentence, text=text) if len(text) == len(sentence.text) else sentence


def as_headline(headline: LabelledSentence, body: LabelledSentence) -> LabelledSentence:
    """Join two sentences with only a line break, as a headline meets its article."""
    first = headline.text.rstrip(" \n.。") + "\n"
    kept = tuple(label for label in headline.labels if label.end < len(first))
    moved = tuple(_shifted(label, len(first)) for label in body.labels)
    return LabelledSentence(first + body.text, kept + moved, body.nominals)


def encode(sentence: LabelledSentence, splitter: WordSplitter) -> Example:
    words = splitter.split(sentence.text)
    starts, ends = [start for start, _ in words.spans], [end for _, end in words.spans]
    allowed = np.zeros((len(words.spans), tags.TAG_COUNT), dtype=np.bool_)
    allowed[:, tags.OUTSIDE] = True
    allowed[:, _NOMINAL_TAGS] = not sentence.nominals
    for label in sentence.labels:
        first, stop = bisect_right(ends, label.start), bisect_left(starts, label.end)
        if not label.doubtful:
            allowed[first:stop] = False
        for word, position in zip(range(first, stop), tags.positions(stop - first), strict=False):
            allowed[word, [tags.tag(label.kind, type_, position) for type_ in label.types]] = True
    return Example(words, allowed)
