"""Text made from the gazetteer's names: datelines, rosters and tables."""

import random
import string
from datetime import date

import regex
from babel.dates import format_date

from enlaza.categories import CATEGORIES, Category
from enlaza.document import EntityType
from enlaza.names.script import HAN_LANGUAGE
from enlaza.training.tagger.gazetteer import Gazetteer
from enlaza.training.tagger.sentences import LabelledSentence, Part
from enlaza.training.tagger.swapping import spliced

_BYLINES = 0.2
_LONGEST_ROSTER = 40
_FOREIGN_IN_ROSTER = 0.04
_OFTEN_LISTED = "company company city city country province team politician athlete".split()
_LISTED = [*CATEGORIES, *map(Category, _OFTEN_LISTED * 3)]
_ORDINARY_WORD = regex.compile(r"(?<!\w)\p{Ll}{4,}(?: \p{Ll}{4,})?|\p{Han}{2}")
_TWO_WORDS = regex.compile(r"(\p{Lu}\S+) (\p{Lu}\S+)")
_INVERTED = 0.3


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


def as_table(
    sentence: LabelledSentence, gazetteer: Gazetteer, rng: random.Random
) -> LabelledSentence:
    """A few cells in the sentence's place: names, numbers, and ordinary words of the sentence."""
    lang, categories = sentence.lang, rng.choices(_LISTED, k=rng.randint(1, 3))
    words = [
        word[0].capitalize()
        for word in _ORDINARY_WORD.finditer(sentence.text)
        if not any(one.start < word.end() and word.start() < one.end for one in sentence.labels)
    ]
    separator = rng.choice(["\n", "\n", "\n", *(" 、" if lang is HAN_LANGUAGE else ["; "])])
    inverted = rng.random() < _INVERTED
    parts: list[Part] = []
    for cell in range(rng.randint(2, 8)):
        category, chance = categories[cell % len(categories)], rng.random()
        name = gazetteer.draw(lang, category, rng)
        if category is Category.PRIVATE:
            name = gazetteer.invent_person(lang, rng)
        if inverted and category.type == "PER" and (two := _TWO_WORDS.fullmatch(name)):
            name = f"{two[2]}, {two[1]}"
        if chance < 0.25 and words:
            parts += [rng.choice(words), separator]
        elif chance < 0.4:
            parts += [str(round(99_999 ** rng.random())), separator]
        parts += [(name, category), separator]
    return spliced(sentence, 0, len(sentence.text), parts[:-1])
