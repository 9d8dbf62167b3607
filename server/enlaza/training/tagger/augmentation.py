"""Making more kinds of sentence out of the labelled ones."""

import random
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import accumulate

import msgspec
import regex

from enlaza.errors import ModelError
from enlaza.names.script import HAN_LANGUAGE, has_han
from enlaza.training.tagger.gazetteer import Gazetteer
from enlaza.training.tagger.listings import as_table, with_dateline, with_roster
from enlaza.training.tagger.sentences import LabelledSentence
from enlaza.training.tagger.swapping import swap_names

_SHOUTED_HEADLINES = 0.25
_HEADLINE_OVER_DATELINE = 0.3
_SPACES_FOR_COMMAS = 0.6
# Most style guides leave the shortest function words of a title in lower case.
_WORD_START = regex.compile(r"(?<![\w'’])\p{Ll}")
_TITLE_WORD_START = regex.compile(
    r"(?<![\w'’])(?!(?:an?|the|and|of|in|on|to|for|at|as|by|de|la|el|en|y)\b)\p{Ll}"
)


class Noise(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The share of names that are swapped, and of sentences that are rewritten in each way."""

    swap: float = 0
    lower: float = 0
    upper: float = 0
    title: float = 0
    unaccented: float = 0
    headline: float = 0
    dateline: float = 0
    roster: float = 0
    spaced: float = 0
    table: float = 0

    def with_rates(self, rates: Mapping[str, float]) -> "Noise":
        try:
            return msgspec.convert(msgspec.structs.asdict(self) | dict(rates), Noise)
        except msgspec.ValidationError as error:
            raise ModelError(f"the recipe's noise is not valid: {error}") from error


def augmented(
    stream: Iterator[LabelledSentence], noise: Noise, gazetteer: Gazetteer, rng: random.Random
) -> LabelledSentence:
    """The stream's next sentence, rewritten at random."""
    if noise.table and rng.random() < noise.table:
        return _retyped(as_table(next(stream), gazetteer, rng), noise, rng)
    sentence = swap_names(next(stream), noise.swap, gazetteer, rng)
    if dated := rng.random() < noise.dateline:
        sentence = with_dateline(sentence, gazetteer, rng)
    elif rng.random() < noise.roster:
        sentence = with_roster(sentence, gazetteer, rng)
    if rng.random() < (_HEADLINE_OVER_DATELINE if dated else noise.headline):
        sentence = under_headline(next(stream), sentence, rng)
    if sentence.lang is HAN_LANGUAGE and rng.random() < noise.spaced:
        sentence = spaced(sentence, rng)
    return _retyped(sentence, noise, rng)


def unaccented(text: str) -> str:
    return "".join(unicodedata.normalize("NFD", char)[0] for char in text)


def title_case(text: str, every_word: bool = False) -> str:
    return (_WORD_START if every_word else _TITLE_WORD_START).sub(lambda m: m[0].upper(), text)


def spaced(sentence: LabelledSentence, rng: random.Random) -> LabelledSentence:
    """Put spaces in Chinese: for its commas, or anywhere, as in text that comes from a PDF."""
    if rng.random() < _SPACES_FOR_COMMAS:
        return replace(sentence, text=regex.sub("[，、；：]", " ", sentence.text))
    rate = rng.choice([0.03, 0.03, 0.1, 0.4, 1])
    parts = [char + " " * (has_han(char) and rng.random() < rate) for char in sentence.text]
    starts = [0, *accumulate(map(len, parts))]
    labels = (
        replace(one, start=starts[one.start], end=starts[one.end - 1] + 1)
        for one in sentence.labels
    )
    return replace(sentence, text="".join(parts), labels=tuple(labels))


def _retyped(sentence: LabelledSentence, noise: Noise, rng: random.Random) -> LabelledSentence:
    """Rewrite a sentence as people type it, keeping every offset."""
    text = sentence.text
    if rng.random() < noise.lower:
        text = text.lower()
    elif rng.random() < noise.upper:
        text = text.upper()
    elif rng.random() < noise.title:
        text = regex.sub(r"(?<=\p{Ll}{4})\.(?=\s*$)", " ", title_case(text, rng.random() < 0.25))
    if rng.random() < noise.unaccented:
        text = unaccented(text)
    return replace(sentence, text=text) if len(text) == len(sentence.text) else sentence


def under_headline(
    headline: LabelledSentence, body: LabelledSentence, rng: random.Random
) -> LabelledSentence:
    """Join two sentences with no full stop, as a headline meets its article."""
    first = headline.text.rstrip(" \n.。") + "\n"
    if rng.random() < _SHOUTED_HEADLINES and len(first.upper()) == len(first):
        first = first[:-1].upper() + rng.choice(" \n")
    above = (label for label in headline.labels if label.end < len(first))
    below = (label.shifted(len(first)) for label in body.labels)
    return replace(body, text=first + body.text, labels=(*above, *below))
