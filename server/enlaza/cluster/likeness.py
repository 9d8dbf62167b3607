"""Whether two different names can be those of one entity.

Spelling may differ only across languages. Within one, "Iran" is never "Iraq", nor 王伟 王军.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein
from rapidfuzz.fuzz import ratio

from enlaza.cluster.items import Item
from enlaza.document import EntityType
from enlaza.languages import RULES
from enlaza.names.sounds import pinyin, sound
from enlaza.names.variants import without_generic_words

_LEAST_ALIKE = 70
_SHORTEST_TRANSLITERATION = 4
_KINDS_OF_PLACE = frozenset("sea ocean river mountains".split())


class Likeness(NamedTuple):
    other_name: float = 0
    spelling_gap: float = 0
    doubtful_translation: float = 0
    shortened: float = 0


SAME_NAME = Likeness()


def name_keys(item: Item) -> set[str]:
    """Blocking keys for synonyms: only items that share one are compared."""
    keys = {sound(item.key)} if _is_transliterated(item) else set()
    for words, _ in _names(item):
        keys.update(sound("".join(form)) for form in (words, *_short_forms(words, item)))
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
            pairs += [(short, theirs, 1) for short in _short_forms(ours, one)]
            pairs += [(ours, short, 1) for short in _short_forms(theirs, other)]
            for left, right, shortened in pairs:
                alike = ratio("".join(left), "".join(right))
                if alike == 100 or (may_differ and alike >= _LEAST_ALIKE and _pair_up(left, right)):
                    doubt = -math.log(our_trust * their_trust) / 5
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


def _names(item: Item, translated: bool = True) -> Iterator[tuple[list[str], float]]:
    own = [] if item.is_han else [(item.words, 1.0)]
    for name, trust in dict([*item.english * translated, *own]).items():
        words = name.split()
        if words := words if item.type is EntityType.PER else without_generic_words(words):
            yield words, trust


def _short_forms(words: list[str], item: Item) -> list[list[str]]:
    if item.type is EntityType.PER and len(words) > 1:
        # A Chinese surname stands first, and is shared by millions.
        if item.is_han and " " not in item.words:
            return []
        forms = [words[-1:], *([[words[0], words[-1]]] * (len(words) > 2))]
        return forms + (
            [words[-2:-1], words[:-1]]
            if RULES[item.lang].names.surnames > 1 and len(words) > 2
            else []
        )
    if item.type is EntityType.ORG and len(words) > 1:
        initials = "".join(word[0] for word in words if len(word) > 3)
        return [words[:1], *([[initials]] * (len(initials) > 1))]
    return [words[:-1]] if len(words) > 1 and words[-1] in _KINDS_OF_PLACE else []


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
    if left == right:
        return Likeness(1, shortened=1)
    if min(len(left), len(right)) >= _SHORTEST_TRANSLITERATION and sound(left) == sound(right):
        return Likeness(1, (100 - ratio(pinyin(left), pinyin(right))) / 20, 0, shortened)
    attested = [{name for name, trust in item.english if trust == 1} for item in (one, other)]
    return Likeness(1) if attested[0] & attested[1] and one.type is not EntityType.PER else None
