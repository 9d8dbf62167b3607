"""Whether two different names can be those of one entity.

Spelling may differ only across languages. Within one, "Iran" is never "Iraq", nor 王伟 王军.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein
from rapidfuzz.fuzz import ratio

from enlaza.cluster.generic import count_body_words
from enlaza.cluster.items import Item
from enlaza.document import EntityType, Language
from enlaza.languages import RULES, in_any_language
from enlaza.names.sounds import pinyin, sound
from enlaza.names.variants import without_generic_words

_LEAST_ALIKE = 70
_DOUBT_UNIT = 5
_SHORTEST_TRANSLITERATION = 4
_KINDS_OF_PLACE = frozenset("sea ocean river mountains".split())
_AREAS = frozenset({EntityType.GPE, EntityType.LOC})
_PARTICLES = frozenset(in_any_language(lambda rules: rules.names.particles))
_GENERATIONS = frozenset({"jr", "sr"})


class Likeness(NamedTuple):
    other_name: float = 0
    spelling_gap: float = 0
    doubtful_translation: float = 0
    shortened: float = 0

    @property
    def is_guess(self) -> bool:
        """Whether it rests on a translation that is less likely than not."""
        return self.doubtful_translation > -math.log(0.5) / _DOUBT_UNIT


SAME_NAME = Likeness()


def name_keys(item: Item) -> set[str]:
    """Blocking keys for synonyms: only items that share one are compared."""
    if not item.is_evidence:
        return set()
    keys = {sound(item.key)} if _is_transliterated(item) else set()
    if item.is_han and item.type is EntityType.GPE:
        keys.add(item.key[0])
    for words, _ in _names(item):
        keys.update(
            sound("".join(form))
            for form in (words, *_short_forms(words, item), *_initials(words, item))
        )
    return keys - {"~"} | {"".join(words) for words, _ in _names(item) if len(words) == 1}


def likeness(one: Item, other: Item) -> Likeness | None:
    """How the closest of their names differ, or None if no two are close."""
    if one.is_han and other.is_han:
        return _han_likeness(one, other)
    may_differ = one.lang is not other.lang or one.is_han != other.is_han
    options = []
    for ours, our_trust in _names(one, translated=may_differ):
        for theirs, their_trust in _names(other, translated=may_differ):
            pairs = [(ours, theirs, 0)]
            pairs += [(short, theirs, 1) for short in _shortened(ours, one, theirs, other)]
            pairs += [(ours, short, 1) for short in _shortened(theirs, other, ours, one)]
            for left, right, shortened in pairs:
                alike = ratio("".join(left), "".join(right))
                if alike == 100 or (may_differ and alike >= _LEAST_ALIKE and _pair_up(left, right)):
                    doubt = -math.log(our_trust * their_trust) / _DOUBT_UNIT
                    options.append(Likeness(1, (100 - alike) / 20, doubt, shortened))
    return min(options, key=sum, default=None)


def clash(one: Item, other: Item) -> bool:
    """Whether they cannot share a cluster, even if a third name is close to both."""
    if one.key == other.key:
        return False
    if one.is_han != other.is_han:
        return False
    both_full = all(" " in item.words or item.is_han for item in (one, other))
    two_people = both_full and one.type is other.type is EntityType.PER
    lookalikes = one.lang is other.lang and Levenshtein.distance(one.key, other.key) == 1
    return (two_people or lookalikes) and not likeness(one, other)


def is_shorter(one: Item, other: Item) -> bool:
    """Across scripts, their English names are compared."""
    if one.is_han == other.is_han:
        return len(one.key) < len(other.key)
    ours, theirs = (next(_names(item), ([], 0))[0] for item in (one, other))
    return len(ours) < len(theirs)


def is_short_for(one: Item, other: Item) -> bool:
    return is_shorter(one, other) and bool((alike := likeness(one, other)) and alike.shortened)


def _names(item: Item, translated: bool = True) -> Iterator[tuple[list[str], float]]:
    own = [] if item.is_han else [(item.words, 1.0)]
    for name, trust in dict([*item.english * translated, *own]).items():
        words = name.split()
        if name != item.words and not item.body_words and count_body_words(words, Language.EN):
            continue  # The translator has dropped what says whose ministry it is.
        if words := words if item.type is EntityType.PER else without_generic_words(words):
            yield words, trust


def _shortened(words: list[str], item: Item, short: list[str], other: Item) -> list[list[str]]:
    """The forms of an item's name that the other's name, `short`, may be."""
    forms = _initials(words, item) if other.name.isupper() else []
    # A place is never short for the club, the airline or the station that is named after it.
    if other.type not in _AREAS or item.type in _AREAS:
        forms += _short_forms(words, item)
    if item.type is EntityType.PER and len(words) > 1 and len(short) == 2:
        is_nickname = words[0].startswith(short[0]) and 3 <= len(short[0]) <= len(words[0]) - 3
        forms += [[short[0], words[-1]]] * is_nickname
    if item.type is EntityType.PER and len(words) == len(short) > 2:
        forms.append([words[0], *(word[0] for word in words[1:-1]), words[-1]])
    return forms


def _short_forms(words: list[str], item: Item) -> list[list[str]]:
    if len(words) < 2:
        return []
    if item.type is EntityType.PER:
        return _persons_short_forms(words, item)
    if item.type in _AREAS:
        return [words[:-1]] if words[-1] in _KINDS_OF_PLACE else []
    # The acronym that opens "NATO Parliamentary Assembly" is another body.
    forms = [] if item.name[:2].isupper() and not item.name.isupper() else [words[:1]]
    if _PARTICLES.isdisjoint(words):  # What follows "of" is another entity.
        forms += [words[-1:]] * words[-1].endswith("s")  # A team's nickname.
        forms += [words[:-1], words[-2:]] * (len(words) > 2)
    languages = {item.lang, Language.EN}
    return [form for form in forms if not any(count_body_words(form, lang) for lang in languages)]


def _persons_short_forms(words: list[str], item: Item) -> list[list[str]]:
    # A Chinese surname stands first, and is shared by millions.
    if item.is_han and " " not in item.words:
        return []
    if words[-1] in _GENERATIONS:
        return [words[:-1], *_short_forms(words[:-1], item)]
    if len(words) == 2:
        return [words[-1:]]
    first_surname = [words[-2:-1], words[:-1]] * (RULES[item.lang].names.surnames > 1)
    return [words[-1:], [words[0], words[-1]], words[1:], *first_surname]


def _initials(words: list[str], item: Item) -> list[list[str]]:
    letters = "".join(word[0] for word in words if len(word) > 3)
    return [[letters]] if len(letters) > 1 and item.type is not EntityType.PER else []


def _pair_up(left: list[str], right: list[str]) -> bool:
    """A long shared word must not hide a short one that differs: North and South Korea."""
    if len(left) != len(right):
        return ratio("".join(left), "".join(right)) >= 85
    return all(
        ratio(ours, theirs) >= _LEAST_ALIKE - 5 or sound(ours) == sound(theirs)
        for ours, theirs in zip(left, right, strict=True)
    )


def _is_transliterated(item: Item) -> bool:
    return item.is_han and len(item.key) >= _SHORTEST_TRANSLITERATION


def _han_likeness(one: Item, other: Item) -> Likeness | None:
    ours, theirs = one.words.split(), other.words.split()
    if without_generic_words(ours) == without_generic_words(theirs):
        return Likeness(1)
    shortened = len(ours) != len(theirs) and one.type is other.type is EntityType.PER
    left, right = (ours[-1], theirs[-1]) if shortened else (one.key, other.key)
    # News calls a country by its first character: 俄 for 俄罗斯.
    are_countries = one.type is other.type is EntityType.GPE
    if left == right or (are_countries and (left == right[0] or right == left[0])):
        return Likeness(1, shortened=1)
    if min(len(left), len(right)) >= _SHORTEST_TRANSLITERATION and sound(left) == sound(right):
        return Likeness(1, (100 - ratio(pinyin(left), pinyin(right))) / 20, 0, shortened)
    attested = [{name for name, trust in item.english if trust == 1} for item in (one, other)]
    return Likeness(1) if attested[0] & attested[1] and one.type is not EntityType.PER else None
