"""Making more kinds of sentence out of the labelled ones."""

import random
import string
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

import regex
from babel.dates import format_date

from enlaza.document import EntityType, Kind, Language
from enlaza.training.corpora import Label, LabelledSentence, Opinion
from enlaza.training.gazetteer import Gazetteer

# What Chinese news does with names and our Chinese corpora seldom show. N is a name, I a country's
# initial and S a surname; the rest is not part of any name.
_CHINESE_FORMS = {
    EntityType.GPE: ("II两国", "II双方", "II关系", "II", "I方", "I、I等国", "N人民", "N政府", "NN"),
    EntityType.PER: ("S主席", "S总理", "S先生", "S教授", "N同志", "N、N"),
}
_FORM_SHARES = {EntityType.GPE: 0.4, EntityType.PER: 0.15}
_SHOUTED_HEADLINES = 0.4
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
    """Open a sentence as a news agency does: "Lima, 3 may (ABC).- "."""
    place = gazetteer.draw(sentence.lang, EntityType.GPE, rng)
    if not place or sentence.lang is Language.ZH:
        return sentence
    agency = "".join(rng.choices(string.ascii_uppercase, k=rng.choice([2, 3, 3, 3, 4, 6])))
    day = format_date(date(2000, rng.randint(1, 12), rng.randint(1, 28)), "d MMM", sentence.lang)
    opening = f"{place}{rng.choice(['', f', {day}'])} ("
    labels = [
        Label(0, len(place), Kind.NAM, frozenset({EntityType.GPE})),
        Label(len(opening), len(opening + agency), Kind.NAM, frozenset({EntityType.ORG})),
    ]
    text = f"{opening}{agency}){rng.choice(['.- ', ' - ', '. '])}"
    return _spliced(sentence, Label(0, 0, Kind.NAM, frozenset()), text, labels)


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
    text, labels = "", []
    for part in rng.choice(_CHINESE_FORMS[type_]):
        name = ""
        if part == "I":
            name = gazetteer.draw_initial(rng)
        elif part == "N":
            name = gazetteer.draw(Language.ZH, type_, rng) or ""
        elif part == "S":
            name = gazetteer.draw_surname(rng)
        if name:
            labels.append(Label(len(text), len(text + name), Kind.NAM, frozenset({type_})))
        text += name or part
    return text, labels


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
