"""Making more kinds of sentence out of the labelled ones."""

import random
import string
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial

import regex
from babel.dates import format_date

from enlaza.document import EntityType, Kind, Language
from enlaza.training.tagger.corpora import Label, LabelledSentence, Opinion
from enlaza.training.tagger.gazetteer import Gazetteer

Part = str | tuple[str | None, EntityType]
"""Plain text, or a name with its type."""

# What Chinese news does with names and our Chinese corpora seldom show. N is a name, I a country's
# initial and S a surname; the rest is not part of any name.
_CHINESE_FORMS = {
    EntityType.GPE: "II两国 II双方 II关系 II I方 I资 访I I、I等国 N人民 N政府 NN".split(),
    EntityType.PER: "S主席 S总理 S先生 S教授 N同志 N、N NN".split(),
}
_FORM_SHARES = {EntityType.GPE: 0.4, EntityType.PER: 0.15}
_SHOUTED_HEADLINES = 0.4
_BYLINES = 0.2
_LONGEST_ROSTER = 150
_START = Label(0, 0, Kind.NAM, frozenset())
_ENDS_IN_EL = regex.compile(r"\b(?:[Ee]l|del|al) $")


def unaccented(text: str) -> str:
    return "".join(unicodedata.normalize("NFD", char)[0] for char in text)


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
        text = unaccented(text)
    if rng.random() < rates["wrapped"]:
        text = regex.sub(" ", lambda _: "\n" if rng.random() < 0.12 else " ", text)
    return replace(sentence, text=text) if len(text) == len(sentence.text) else sentence


def as_headline(
    headline: LabelledSentence, body: LabelledSentence, rng: random.Random
) -> LabelledSentence:
    """Join two sentences with no full stop, as a headline meets its article."""
    first = headline.text.rstrip(" \n.。") + "\n"
    if rng.random() < _SHOUTED_HEADLINES and len(first.upper()) == len(first):
        first = first[:-1].upper() + rng.choice(" \n")

    def joined(above: Opinion, below: Opinion) -> Opinion:
        kept = (label for label in above.labels if label.end < len(first))
        return replace(
            below, labels=(*kept, *(label.shifted(len(first)) for label in below.labels))
        )

    opinions = tuple(map(joined, headline.opinions, body.opinions))
    return LabelledSentence(first + body.text, body.lang, opinions)


def swap_names(
    sentence: LabelledSentence, share: float, gazetteer: Gazetteer, rng: random.Random
) -> LabelledSentence:
    """Replace some of the names that all labellers agree on with KB names of the same type."""
    for label in reversed(sentence.opinions[0].labels if share else ()):
        types = _agreed_types(label, sentence.opinions)
        if len(types) != 1 or rng.random() >= share:
            continue
        (type_,) = types
        if sentence.lang is Language.ZH and rng.random() < _FORM_SHARES.get(type_, 0):
            sentence = _spliced(sentence, label, *_chinese_form(type_, gazetteer, rng))
        elif name := gazetteer.draw(sentence.lang, _type_to_draw(sentence, label, type_, rng), rng):
            if type_ is EntityType.PER and not regex.search(
                "[ ·]", sentence.text[label.start : label.end]
            ):
                name = regex.split("[ ·]", name)[-1] or name
            sentence = _spliced(sentence, label, name, [Label(0, len(name), Kind.NAM, types)])
    return sentence


def with_dateline(
    sentence: LabelledSentence, gazetteer: Gazetteer, rng: random.Random
) -> LabelledSentence:
    """Open a sentence as a news agency does: "Lima, 3 may (ABC).- ", at times after a byline."""
    lang = sentence.lang
    place = gazetteer.draw(lang, EntityType.GPE, rng), EntityType.GPE
    writer = gazetteer.draw(lang, EntityType.PER, rng), EntityType.PER
    day = format_date(date(2000, rng.randint(1, 12), rng.randint(1, 28)), "d MMM", lang)
    parts: list[Part]
    if lang is Language.ZH:
        day = f"{rng.randint(1, 12)}月{rng.randint(1, 28)}日电"
        parts = [(gazetteer.draw_agency(rng), EntityType.ORG), place, day]
        parts += ["（记者", writer, "）"] if rng.random() < _BYLINES else []
    else:
        agency = "".join(rng.choices(string.ascii_uppercase, k=rng.choice([2, 3, 3, 3, 4, 6])))
        parts = [writer, " "] if rng.random() < _BYLINES else []
        parts += [place, rng.choice(["", f", {day}"]), " (", (agency, EntityType.ORG), ")"]
        parts += [rng.choice([".- ", " - ", ". "])]
    return _spliced(sentence, _START, *_written(parts))


def with_list(
    sentence: LabelledSentence, gazetteer: Gazetteer, rng: random.Random
) -> LabelledSentence:
    """Open a sentence with a list: in Chinese a roster, and otherwise sports results."""
    parts: list[Part] = []
    if sentence.lang is Language.ZH:
        separator = rng.choice(["", "", "", "、"])
        for _ in range(round(_LONGEST_ROSTER ** rng.uniform(0.25, 1))):
            parts += [(gazetteer.draw_for_roster(rng), EntityType.PER)]
            parts += ["（女）" * (rng.random() < 0.04), separator]
    else:
        dash = rng.choice([" ", " - ", ", "])
        for after in [dash, rng.choice([" ", ". ", "\n"])] * rng.randint(1, 3):
            # A team often has its town's name.
            team = gazetteer.draw(sentence.lang, rng.choice([EntityType.GPE, EntityType.ORG]), rng)
            parts += [(team, EntityType.ORG), f" {round(99 ** rng.random())}{after}"]
    return _spliced(sentence, _START, *_written(parts))


def _written(parts: Iterable[Part]) -> tuple[str, list[Label]]:
    text, labels = "", []
    for part in parts:
        name, type_ = (part, None) if isinstance(part, str) else part
        if name and type_:
            labels.append(Label(len(text), len(text + name), Kind.NAM, frozenset({type_})))
        text += name or ""
    return text, labels


def _type_to_draw(
    sentence: LabelledSentence, label: Label, type_: EntityType, rng: random.Random
) -> EntityType:
    """In Spanish, "el" before a city's name makes it the city's team."""
    one_word = regex.fullmatch(r"\p{Lu}\p{Ll}+", sentence.text[label.start : label.end])
    team_like = (
        type_ is EntityType.ORG and one_word and _ENDS_IN_EL.search(sentence.text[: label.start])
    )
    return EntityType.GPE if team_like and rng.random() < 0.7 else type_


def _chinese_form(
    type_: EntityType, gazetteer: Gazetteer, rng: random.Random
) -> tuple[str, list[Label]]:
    draws: dict[str, Callable[[random.Random], str | None]] = {
        "I": gazetteer.draw_initial,
        "N": partial(gazetteer.draw, Language.ZH, type_),
        "S": gazetteer.draw_surname,
    }
    form = rng.choice(_CHINESE_FORMS[type_])
    return _written([(draws[part](rng), type_) if part in draws else part for part in form])


def _agreed_types(label: Label, opinions: Sequence[Opinion]) -> frozenset[EntityType]:
    types = label.types if label.kind is Kind.NAM and not label.doubtful else frozenset()
    for opinion in opinions:
        same = [o.types for o in opinion.labels if (o.start, o.end) == (label.start, label.end)]
        types &= same[0] if same else frozenset()
    return types


def _spliced(
    sentence: LabelledSentence, old: Label, text: str, new: Sequence[Label]
) -> LabelledSentence:
    growth = len(text) - (old.end - old.start)

    def moved(opinion: Opinion) -> Opinion:
        before = (label for label in opinion.labels if label.end <= old.start)
        after = (label.shifted(growth) for label in opinion.labels if label.start >= old.end)
        return replace(
            opinion, labels=(*before, *(label.shifted(old.start) for label in new), *after)
        )

    whole = sentence.text[: old.start] + text + sentence.text[old.end :]
    return LabelledSentence(whole, sentence.lang, tuple(map(moved, sentence.opinions)))
