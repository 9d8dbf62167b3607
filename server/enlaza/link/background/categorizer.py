"""Guessing an entity's category from the words of its title and description."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np

from enlaza.categories import CATEGORIES
from enlaza.document import EntityType, Language
from enlaza.inference.numeric import Array
from enlaza.kb.entity import Entity, without_qualifier
from enlaza.names.keys import name_words
from enlaza.names.script import HAN_LANGUAGE
from enlaza.text.terms import truncated

CLASSES = (*map(str, CATEGORIES), "other")
"""The last is for concepts, works, events and all else that is not ours to find."""

_WORDS_READ = 14


class Categorizer(msgspec.Struct, frozen=True, dict=True):
    """A softmax regression. Most of its weights are zero, and are left out."""

    weights: dict[str, dict[str, float]]
    """By cue, and then by class."""

    @cached_property
    def _table(self) -> tuple[dict[str, int], Array]:
        table = np.zeros((len(self.weights), len(CLASSES)))
        columns = {name: at for at, name in enumerate(CLASSES)}
        for row, weights in zip(table, self.weights.values(), strict=True):
            row[[columns[name] for name in weights]] = [*weights.values()]
        return {cue: at for at, cue in enumerate(self.weights)}, table

    def probabilities(self, cues: Iterable[str]) -> Array:
        """In the order of `CLASSES`."""
        rows, table = self._table
        odds = np.exp(table.take([rows[cue] for cue in cues if cue in rows], 0).sum(axis=0))
        shares: Array = odds / odds.sum()
        return shares


def read_categorizer(folder: Path) -> Categorizer:
    return msgspec.json.decode((folder / "categories.json").read_bytes(), type=Categorizer)


def cues_of(entity: Entity) -> list[str]:
    title = entity.titles.get(Language.EN) or entity.label
    name = without_qualifier(title)
    about = entity.descriptions.get(Language.EN) or next(iter(entity.descriptions.values()), "")
    about = about or _definition(entity.text.get(Language.EN, ""))
    cues = [f"type:{entity.type}", *word_cues(f"{title[len(name) :]} {about}")]
    if entity.type != EntityType.PER:
        cues += [f"name:{word}" for word in name_words(name)]
        cues += ["lower case"] * name.rpartition(" ")[2].islower() + ["comma"] * (", " in name)
        cues += [f"ending:{without_qualifier(entity.labels.get(HAN_LANGUAGE, ''))[-1:]}"]
    return [*dict.fromkeys(cues)]


def word_cues(text: str) -> list[str]:
    return [truncated(word) for word in name_words(text)[:_WORDS_READ]]


def _definition(text: str) -> str:
    """What the first sentence of an article says that its subject is."""
    rests = [text[:250].partition(verb)[2] for verb in (" is ", " was ", " are ")]
    return max(rests, key=len).partition(". ")[0]
