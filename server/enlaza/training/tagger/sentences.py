"""Labelled sentences, as the tagger is trained on them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from enlaza.categories import Category
from enlaza.document import EntityType, Kind, Language
from enlaza.text.sentences import split_sentences


@dataclass(frozen=True, slots=True)
class Label:
    start: int
    end: int
    kind: Kind
    types: frozenset[EntityType]
    """Any of these is right."""
    category: Category | None = None
    doubtful: bool = False
    """The span may be no mention at all."""
    loose: bool = False
    """The span may hold several names, or words that are outside the name."""

    def shifted(self, by: int) -> "Label":
        return replace(self, start=self.start + by, end=self.end + by)


@dataclass(frozen=True, slots=True)
class LabelledSentence:
    text: str
    lang: Language
    labels: tuple[Label, ...]
    nominals: bool = False
    """Whether its nominals are marked. If not, any unmarked word may be one."""


Part = str | tuple[str, Category | EntityType]
"""Plain text, or a name with what is known of it."""


def joined(parts: Iterable[Part]) -> tuple[str, list[Label]]:
    text, labels = "", []
    for part in parts:
        name, what = (part, None) if isinstance(part, str) else part
        if name and what:
            category = what if isinstance(what, Category) else None
            types = frozenset({EntityType(category.type if category else what)})
            labels.append(Label(len(text), len(text + name), Kind.NAM, types, category))
        text += name
    return text, labels


def labelled_sentences(
    text: str, lang: Language, labels: Sequence[Label], nominals: bool = False
) -> Iterator[LabelledSentence]:
    """Cut a text as the tagger will, and leave out the sentences whose end cuts a label."""
    for sentence in split_sentences(text, lang):
        start, end = sentence.start, sentence.start + len(sentence.text)
        inside = [label for label in labels if label.start < end and label.end > start]
        if all(label.start >= start and label.end <= end for label in inside):
            shifted = tuple(label.shifted(-start) for label in inside)
            yield LabelledSentence(sentence.text, lang, shifted, nominals)
