"""Gold documents made from the tagger's model-written text: headlines, queries, tables, letters.

A name is linked if the list of well-known entities has it in the marked category. A private person
is NIL, and so is a person or company that neither the list nor the KB has. A famous name is
NIL where it is put into a sentence that describes someone of another field.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from enlaza.categories import Category, are_akin
from enlaza.coreference.appositions import described_names
from enlaza.document import Document, EntityType, Language, Span
from enlaza.inference.shipped import shipped
from enlaza.kb.entity import Entity
from enlaza.kb.sources.starter.well_known import read_well_known
from enlaza.languages import RULES
from enlaza.languages.rules import Script
from enlaza.link.profiles import Profiles
from enlaza.names.keys import name_key, name_words
from enlaza.names.script import has_han
from enlaza.pipeline import Pipeline
from enlaza.steps import finish
from enlaza.training.tagger.written import read_written
from enlaza_client.labels import Label, Labelled

_EVERY = 2
_FAMOUS = 3
Marked = list[tuple[int, int, Category]]


def everyday_documents(pipeline: Pipeline) -> Iterator[Labelled]:
    profiles, swapper = pipeline.linker.profiles, _Swapper(pipeline)
    for path in sorted((shipped("tagger") / "text").glob("*.txt")):
        for number, line in enumerate(_lines(path)):
            versions = [line] * (not number % _EVERY)
            versions += swapper.with_famous_names(*line, "private" in path.stem)
            id_ = f"{path.stem}/{path.stem}-{number}"
            yield from (_labelled(id_, *version, profiles) for version in versions)


class _Swapper:
    """Puts a famous name in place of an invented one."""

    def __init__(self, pipeline: Pipeline) -> None:
        rows = read_well_known(shipped("well-known"))
        everyone = [row for row in rows if row.type == EntityType.PER]
        self._famous = [row for row in everyone if row.popularity >= _FAMOUS]
        self._common = [*_with_common_names(everyone)]
        self._pipeline, self._rng = pipeline, random.Random(1)

    def with_famous_names(
        self, text: str, lang: Language, marked: Marked, shows_who: bool
    ) -> Iterator[tuple[str, Language, Marked]]:
        """`shows_who` says that the text was written to show that its people are private."""
        known = self._pipeline.linker.known
        invented = (
            at
            for at, (start, end, kind) in enumerate(marked)
            if kind.type == "PER"
            and _is_full(text[start:end])
            and not known.bearers(text[start:end])
        )
        if (at := next(invented, None)) is None:
            return
        start, end, kind = marked[at]
        if "\n" in text:  # In a list, nothing outweighs a famous name.
            row = self._rng.choice(self._famous)
            swaps = [(row, Category(row.category or ""))]
        else:
            times = 2 * self._is_described(text, lang, start, end) or (
                shows_who and kind is Category.PRIVATE
            )
            others = (
                [r for r in self._common if not are_akin(kind, Category(r.category or ""))]
                if times
                else []
            )
            swaps = [(self._rng.choice(others), Category.PRIVATE) for _ in range(times)]
        for row, new_kind in swaps:
            if name := row.labels.get(lang) or (
                RULES[lang].script is Script.ALPHABET and row.label
            ):
                yield _swapped(text, lang, marked, at, name, new_kind)

    def _is_described(self, text: str, lang: Language, start: int, end: int) -> bool:
        given = [Span(start, end, EntityType.PER)]
        found = finish(self._pipeline.find_mentions(Document("", text, lang), given))
        return 0 in described_names(found)


def _lines(path: Path) -> Iterator[tuple[str, Language, Marked]]:
    for text, lang, labels in read_written(path):
        yield text, lang, [(m.start, m.end, m.category) for m in labels if m.category]


def _is_full(name: str) -> bool:
    return " " in name or (has_han(name) and len(name) == 3)


def _with_common_names(people: Sequence[Entity]) -> Iterator[Entity]:
    """Those whose given name and surname others in the list have too."""
    names = [name_words(row.label) for row in people]
    bearers = Counter(word for words in names for word in words)
    for row, words in zip(people, names, strict=True):
        if (
            row.popularity >= _FAMOUS
            and row.category != Category.ROYAL
            and len(words) == 2
            and min(map(bearers.__getitem__, words)) > 2
        ):
            yield row


def _swapped(
    text: str, lang: Language, marked: Marked, at: int, name: str, kind: Category
) -> tuple[str, Language, Marked]:
    start, end, _ = marked[at]
    by = len(name) - (end - start)
    later = [(first + by, last + by, other) for first, last, other in marked[at + 1 :]]
    return text[:start] + name + text[end:], lang, [*marked[:at], (start, end + by, kind), *later]


def _labelled(
    id_: str,
    text: str,
    lang: Language,
    marked: Sequence[tuple[int, int, Category]],
    profiles: Profiles,
) -> Labelled:
    labels = (
        Label(start, end, kind.type, kb_id=_id_of(text[start:end], kind, profiles))
        for start, end, kind in marked
    )
    return Labelled(id_, text, str(lang), tuple(labels))


def _id_of(name: str, kind: Category, profiles: Profiles) -> str | None:
    """None where it is not known."""
    if kind is Category.PRIVATE:
        return "NIL"
    bearers = profiles.known.bearers(name) if profiles.known else ()
    rows = [row for row, fit in bearers if row.category == kind and fit >= 0.5]
    rows = rows or [
        r for r, fit in bearers if r.category == kind and fit > 0.2 and r.popularity > _FAMOUS
    ]
    if len(rows) == 1:
        entity = profiles.kb.resolve(rows[0].id)
        return entity.id if entity else None
    is_invented = not bearers and not profiles.lookup(name_key(name))
    return "NIL" if is_invented and (kind is Category.COMPANY or kind.type == "PER") else None
