"""The probability that two items are one entity (Monahan et al. 2011, section 3.2.1)."""

import math
import operator
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from enlaza.cluster.bags import cosines, size_of, term_hash
from enlaza.cluster.items import DOCUMENT_TERMS, SURE, Item, entity_tokens
from enlaza.cluster.likeness import Likeness
from enlaza.document import PLACES, EntityType, Language
from enlaza.inference.numeric import Array, Logistic
from enlaza.names.frequency import RARE, zipf_frequency
from enlaza.text.terms import truncated

Indices = NDArray[np.intp]

LINK_FEATURES = ["same_link", "sure_same_link", "other_link", "one_link"]
FEATURE_NAMES = [
    *LINK_FEATURES,
    "type_conflict",
    "places",
    "terms",
    "shared_terms",
    "nearby_terms",
    "length",
    "entities",
    "other_language",
    "entities_across_languages",
    "same_phrase",
    "other_phrase",
    "ambiguity",
    "vague",
    "terms_if_vague",
    "entities_if_vague",
    *Likeness._fields,
]
_CHINESE_AMBIGUITY = {1: 6, 2: 4.8, 3: 3.8}
_BY_RARITY = 1.1, 0.5
"""The weights of a name's rarest word and of the next, chosen on WePS and John Smith."""


class PairClassifier(msgspec.Struct, frozen=True):
    """People have their own weights, since so many more of them share a name."""

    version: str
    people: Logistic
    others: Logistic
    threshold: float

    def probabilities(
        self, items: Sequence[Item], left: Indices, right: Indices, names: Array | None = None
    ) -> Array:
        rows = pair_features(items, left, right, names)
        person = np.array([item.type is EntityType.PER for item in items])
        either = (one.probabilities(rows, FEATURE_NAMES) for one in (self.people, self.others))
        return np.where(person[left] & person[right], *either)


def read_classifier(folder: Path) -> PairClassifier:
    return msgspec.json.decode((folder / "weights.json").read_bytes(), type=PairClassifier)


def ambiguity(item: Item) -> float:
    """How likely a namesake is, from `RARE` up, by the Zipf frequency of its two rarest words.

    It rises fastest at first: a name that is at all usual has namesakes, and more change little.
    """
    if item.is_han:
        return _CHINESE_AMBIGUITY.get(len(item.key), RARE) if item.type is EntityType.PER else RARE
    usual = sorted(zipf_frequency(word, Language.EN) - RARE for word in item.words.split())
    return RARE + math.sqrt(max(sum(map(operator.mul, usual, _BY_RARITY)), 0))


def compare(
    values: Sequence[object], left: Indices, right: Indices
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Where both of a pair have a value and it is the same, and where it is not."""
    numbers = {value: number for number, value in enumerate(dict.fromkeys(values))}
    codes = np.array([numbers[value] if value else -1 for value in values])
    both = (codes[left] >= 0) & (codes[right] >= 0)
    return both & (codes[left] == codes[right]), both & (codes[left] != codes[right])


def pair_features(
    items: Sequence[Item], left: Indices, right: Indices, names: Array | None = None
) -> Array:
    """A row for each pair of places in `items`. `names` has their likeness, if they differ."""
    compared = partial(compare, left=left, right=right)
    confidence = np.array([item.confidence for item in items])
    ours, theirs = confidence[left], confidence[right]
    same_link, other_link = compared([item.kb_id for item in items])
    place = np.array([item.type in PLACES for item in items])
    _, type_conflict = compared(["place" if item.type in PLACES else item.type for item in items])
    _, other_language = compared([item.lang for item in items])
    own_terms = [{term_hash(truncated(word)) for word in item.words.split()} for item in items]
    own_tokens = [
        {term_hash(t) for t, _ in entity_tokens(item.english, item.type)} for item in items
    ]
    terms, shared_terms = cosines([item.terms for item in items], own_terms)
    nearby = cosines([item.nearby for item in items], own_terms)[0]
    entities = np.sqrt(cosines([item.entities for item in items], own_tokens)[0][left, right])
    # Two long texts share some words by chance, and say more by sharing few than two short ones.
    length = np.sqrt([size_of(item.terms) / DOCUMENT_TERMS for item in items])
    ambiguous = np.array([ambiguity(item) - RARE for item in items])
    names = np.zeros((len(left), len(Likeness._fields))) if names is None else names
    # All that they have in common is a short name, or one like "Supreme Court".
    generic = np.array([bool(item.body_words) for item in items])
    vague = generic[left] | generic[right] | (names[:, Likeness._fields.index("shortened")] > 0)
    return np.column_stack(
        [
            same_link * ours * theirs,
            same_link & (np.minimum(ours, theirs) > SURE),
            other_link * ours * theirs,
            (~same_link & ~other_link) * np.maximum(ours, theirs),
            type_conflict,
            place[left] & place[right],
            *(np.sqrt(matrix[left, right]) for matrix in (terms, shared_terms, nearby)),
            np.minimum(length[left], length[right]) * ~other_language,
            entities,
            other_language,
            entities * other_language,
            *compared([item.phrase for item in items]),
            np.maximum(ambiguous[left], ambiguous[right]),
            vague,
            vague * np.sqrt(terms[left, right]),
            vague * entities,
            names,
        ]
    )
