"""Swapping a sentence's names for others, so that the tagger learns to read the sentence."""

import random
from collections.abc import Iterable
from dataclasses import replace

import regex

from enlaza.categories import Category
from enlaza.document import EntityType, Kind
from enlaza.names.script import HAN_LANGUAGE
from enlaza.training.tagger.gazetteer import Gazetteer
from enlaza.training.tagger.sentences import Label, LabelledSentence, Part, joined

# What Chinese news does with names and our Chinese corpora seldom show. N is a name, I a country's
# initial, C a city and S a surname; the rest is not part of any name.
_HAN_COUNTRY_FORMS = "II两国 II双方 II关系 I方 I资 访I I、I等国 N人民 N政府 NC NC".split()
_HAN_PERSON_FORMS = "S主席 S总理 S先生 S教授 N同志 N、N NN".split()
_COUNTRY_FORM_SHARE, _PERSON_FORM_SHARE = 0.25, 0.12
# A name that takes the place of one of another category, and how often.
_STAND_INS = {
    Category.TEAM: ([Category.CITY, Category.CITY, Category.COUNTRY, Category.COMPANY], 0.2),
    Category.COMPANY: ([Category.BAND, Category.MEDIA], 0.06),
    Category.BAND: ([Category.COMPANY], 0.2),
}
_ANY_PERSON_SHARE, _INVENTED_SHARE = 0.2, 0.2
# Names with a generic word are swapped less, since the words around them agree with it.
_OTHERS_SHARE = 0.6
_SEPARATOR = regex.compile("[ ·]")


def swap_names(
    sentence: LabelledSentence, share: float, gazetteer: Gazetteer, rng: random.Random
) -> LabelledSentence:
    """A new name keeps the category of the old one, whoever else has that name."""
    for label in reversed(sentence.labels):
        sure = (
            label.kind is Kind.NAM and len(label.types) == 1 and not (label.doubtful or label.loose)
        )
        if sure and rng.random() < share * (1 if _is_bare(label) else _OTHERS_SHARE):
            parts = _replacement(sentence, label, gazetteer, rng)
            if all(part[0] for part in parts):
                sentence = spliced(sentence, label.start, label.end, parts)
    return sentence


def _is_bare(label: Label) -> bool:
    return label.category in _STAND_INS or label.types <= {EntityType.PER, EntityType.GPE}


def spliced(
    sentence: LabelledSentence, start: int, end: int, parts: Iterable[Part]
) -> LabelledSentence:
    text, new = joined(parts)
    growth = len(text) - (end - start)
    labels = (
        *(label for label in sentence.labels if label.end <= start),
        *(label.shifted(start) for label in new),
        *(label.shifted(growth) for label in sentence.labels if label.start >= end),
    )
    return replace(sentence, text=sentence.text[:start] + text + sentence.text[end:], labels=labels)


def _replacement(
    sentence: LabelledSentence, label: Label, gazetteer: Gazetteer, rng: random.Random
) -> list[Part]:
    (type_,) = label.types
    what, lang = label.category or type_, sentence.lang
    if type_ is EntityType.PER:
        name = _person(sentence, label, gazetteer, rng)
        forms, share = _HAN_PERSON_FORMS, _PERSON_FORM_SHARE
    else:
        others, share = _STAND_INS.get(label.category, ([], 0)) if label.category else ([], 0)
        name = gazetteer.draw(lang, rng.choice(others) if rng.random() < share else what, rng)
        forms, share = _HAN_COUNTRY_FORMS, _COUNTRY_FORM_SHARE * (what is Category.COUNTRY)
    if lang is not HAN_LANGUAGE or rng.random() >= share:
        return [(name, what)]

    def filled(sign: str) -> Part:
        match sign:
            case "N":
                return gazetteer.draw(lang, what, rng), what
            case "I":
                return gazetteer.draw_initial(rng), what
            case "C":
                return gazetteer.draw(lang, Category.CITY, rng), Category.CITY
            case "S":
                return gazetteer.invent_person(lang, rng)[:1], what
        return sign

    return [filled(sign) for sign in rng.choice(forms)]


def _person(
    sentence: LabelledSentence, label: Label, gazetteer: Gazetteer, rng: random.Random
) -> str:
    lang, chance = sentence.lang, rng.random()
    # No list has private people, so half of them take the name of someone known.
    private = label.category is Category.PRIVATE
    if chance < (0.5 if private else _INVENTED_SHARE):
        name = gazetteer.invent_person(lang, rng)
    elif private or chance > 1 - _ANY_PERSON_SHARE:
        name = gazetteer.draw(lang, EntityType.PER, rng)
    else:
        name = gazetteer.draw(lang, label.category or EntityType.PER, rng)
    was_one_word = not _SEPARATOR.search(sentence.text, label.start, label.end)
    return _SEPARATOR.split(name)[-1] if was_one_word else name
