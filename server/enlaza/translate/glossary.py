"""The generic words of names, such as "ministry" and "airport", and their English."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path

from enlaza.errors import ModelError
from enlaza.names.script import has_han
from enlaza.translate.plain import plain_name
from enlaza.translate.tables import read_table


class Role(StrEnum):
    """What a part of a name is, which decides where English puts it."""

    NOUN = auto()
    """It comes last: "Aleppo Airport"."""
    OF = auto()
    """A noun that comes first, before "of": "Ministry of Trade"."""
    FIRST = auto()
    """A noun that comes first: "Lake Kivu"."""
    ADJECTIVE = auto()
    NATIONALITY = auto()
    """Its English forms are the adjective, then the country's name, then any others."""
    LINK = auto()
    """A preposition or a conjunction."""
    # The rest do not come from the glossary.
    NAME = auto()
    """A name in the dictionary."""
    WORD = auto()
    """An ordinary word in the dictionary."""
    UNKNOWN = auto()


NOUNS = frozenset({Role.NOUN, Role.OF, Role.FIRST})
PROPER = frozenset({Role.NATIONALITY, Role.NAME, Role.UNKNOWN})


@dataclass(frozen=True, slots=True)
class Term:
    english: tuple[str, ...]
    """The likeliest comes first. An empty one means that English may leave the term out."""
    role: Role


class Glossary:
    def __init__(self, files: list[Path]) -> None:
        listed = dict(pair for path in files for pair in _terms(path))
        self.terms = dict(pair for item in listed.items() for pair in _inflected(*item)) | listed
        """By plain name."""
        self.nationalities = {
            name: term.english
            for term in reversed(listed.values())
            if term.role is Role.NATIONALITY
            for name in term.english[1:2]
        }
        """Every English form of a country, by its name."""
        self.generic_words = frozenset(
            word
            for term in listed.values()
            if term.role in NOUNS
            for english in term.english
            for word in english.split()
        )


def _terms(path: Path) -> Iterator[tuple[str, Term]]:
    for term, english, role in read_table(path):
        if role.lower() not in tuple(Role):
            raise ModelError(f"{path}: the role of {term!r} is {role!r}, which is not known")
        yield plain_name(term), Term(tuple(map(plain_name, english.split("|"))), Role(role.lower()))


def _inflected(word: str, term: Term) -> Iterator[tuple[str, Term]]:
    """The Spanish feminine and plurals of a term, which is listed in the masculine singular."""
    if has_han(word):
        return
    if term.role in (Role.ADJECTIVE, Role.NATIONALITY):
        feminine = word.removesuffix("o") + "a" if word[-1] in "osnrlz" else word
        forms = [_plural(word), feminine, _plural(feminine), word + "es"]
        yield from ((form, term) for form in forms)
    elif term.role in NOUNS and " " not in word:
        english = [_english_plural(one) for one in term.english if one]
        yield _plural(word), Term((*english, term.english[0]), Role.NOUN)


def _plural(word: str) -> str:
    return word + ("s" if word[-1] in "aeiou" else "es")


def _english_plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2:-1] not in "aeou":
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("ss", "ch", "sh")) else "" if noun[-1] == "s" else "s")
