"""Making more kinds of sentence out of the labelled ones."""

import random
import string
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import accumulate

import msgspec
import regex
from babel.dates import format_date

from enlaza.categories import Category
from enlaza.document import EntityType
from enlaza.names.script import HAN_LANGUAGE, has_han
from enlaza.training.tagger.gazetteer import Gazetteer
from enlaza.training.tagger.sentences import LabelledSentence, Part
from enlaza.training.tagger.swapping import spliced, swap_names

_SHOUTED_HEADLINES = 0.25
_HEADLINE_OVER_DATELINE = 0.3
_BYLINES = 0.2
_SPACES_FOR_COMMAS = 0.6
_LONGEST_ROSTER = 40
_FOREIGN_IN_ROSTER = 0.04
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


def augmented(
    stream: Iterator[LabelledSentence], noise: Noise, gazetteer: Gazetteer, rng: random.Random
) -> LabelledSentence:
    """The stream's next sentence, rewritten at random."""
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


def with_dateline(
    sentence: LabelledSentence, gazetteer: Gazetteer, rng: random.Random
) -> LabelledSentence:
    """Open a sentence as a news agency does: "Lima, 3 may (ABC).- ", at times after a byline."""
    lang = sentence.lang
    place = gazetteer.draw(lang, Category.CITY, rng), Category.CITY
    writer = gazetteer.invent_person(lang, rng), Category.WRITER
    day = date(2000, rng.randint(1, 12), rng.randint(1, 28))
    parts: list[Part]
    if lang is HAN_LANGUAGE:
        agency = gazetteer.draw(lang, Category.MEDIA, rng)
        parts = [(agency, Category.MEDIA), place, f"{day.month}月{day.day}日电"]
        parts += ["（记者", writer, "）"] if rng.random() < _BYLINES else []
    else:
        agency = "".join(rng.choices(string.ascii_uppercase, k=rng.choice([2, 3, 3, 3, 4, 6])))
        parts = [writer, " "] if rng.random() < _BYLINES else []
        parts += [place, rng.choice(["", f", {format_date(day, 'd MMM', lang)}"])]
        parts += [" (", (agency, Category.MEDIA), ")", rng.choice([".- ", " - ", ". "])]
    return spliced(sentence, 0, 0, parts)


def with_roster(
    sentence: LabelledSentence, gazetteer: Gazetteer, rng: random.Random
) -> LabelledSentence:
    """Open a sentence with a list: in Chinese of people, and otherwise of sports results."""
    parts: list[Part] = []
    lang = sentence.lang
    if lang is HAN_LANGUAGE:
        separator = rng.choice(["", "", "、", " "])
        for _ in range(round(_LONGEST_ROSTER ** rng.uniform(0.25, 1))):
            foreign = rng.random() < _FOREIGN_IN_ROSTER
            name = (
                gazetteer.draw(lang, EntityType.PER, rng)
                if foreign
                else gazetteer.invent_person(lang, rng)
            )
            parts += [(name, EntityType.PER), "（女）" * (rng.random() < 0.04), separator]
    else:
        dash = rng.choice([" ", " - ", ", "])
        for after in [dash, rng.choice([" ", ". ", "\n"])] * rng.randint(1, 3):
            # A team often has its town's name.
            team = gazetteer.draw(lang, rng.choice([Category.CITY, Category.TEAM]), rng)
            parts += [(team, Category.TEAM), f" {round(99 ** rng.random())}{after}"]
    return spliced(sentence, 0, 0, parts)
