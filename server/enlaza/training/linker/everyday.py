"""Gold documents made from the tagger's model-written text: headlines, queries, tables, letters.

A name is linked if the list of well-known entities has it in the marked category. A private person
is NIL, and so is a person or company that neither the list nor the KB has.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from enlaza.categories import Category
from enlaza.document import EntityType, Language
from enlaza.inference.shipped import shipped
from enlaza.kb.entity import Entity
from enlaza.kb.sources.starter.well_known import read_well_known
from enlaza.link.profiles import Profiles
from enlaza.names.keys import name_key, name_words
from enlaza.names.script import has_han
from enlaza.training.tagger.written import read_written
from enlaza_client.labels import Label, Labelled

_EVERY = 3
_FAMOUS = 3
Marked = list[tuple[int, int, Category]]


def everyday_documents(profiles: Profiles) -> Iterator[Labelled]:
    rng = random.Random(1)
    everyone = [row for row in read_well_known(shipped("well-known")) if row.type == EntityType.PER]
    famous = [row for row in everyone if row.popularity >= _FAMOUS]
    common = [*_with_common_names(everyone)]
    for path in sorted((shipped("tagger") / "text").glob("*.txt")):
        for number, (text, lang, marked) in enumerate(_lines(path)):
            id_ = f"{path.stem}/{path.stem}-{number}"
            if not number % _EVERY:
                yield _labelled(id_, text, lang, marked, profiles)
            people = [
                at
                for at, (start, end, kind) in enumerate(marked)
                if kind is Category.PRIVATE and _is_full(text[start:end])
            ]
            is_list = "\n" in text
            # In prose the sentence outweighs a famous name. In a list, nothing does.
            for _ in range(bool(people) * (1 if is_list else 2 * path.stem.endswith("private"))):
                row = rng.choice(famous if is_list else common)
                if name := row.labels.get(lang) or (lang is Language.ES and row.label):
                    kind = Category(row.category or "") if is_list else Category.PRIVATE
                    yield _labelled(
                        id_, *_swapped(text, lang, marked, people[0], name, kind), profiles
                    )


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
    if len(rows) == 1:
        entity = profiles.kb.resolve(rows[0].id)
        return entity.id if entity else None
    is_invented = not bearers and not profiles.lookup(name_key(name))
    return "NIL" if is_invented and (kind is Category.COMPANY or kind.type == "PER") else None
