"""What the header of a spreadsheet's column means."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import regex

from enlaza.errors import KnowledgeBaseError
from enlaza.kb.entity import Entity

Known = Callable[[str], Entity | None]
"""Finds a record of the KB that a file updates. A row about such a record needs no name."""

BY_LANGUAGE = ("labels", "aliases", "titles", "descriptions", "text")
REPEATABLE = ("aliases", "links", "same_as", "countries", "attributes")
"""The fields that several columns may fill."""

_FIELDS = {
    **dict.fromkeys(("name", "label"), "labels"),
    **dict.fromkeys(("alias", "aliases"), "aliases"),
    **dict.fromkeys(("link", "links"), "links"),
    "title": "titles",
    "description": "descriptions",
    **{name: name for name in ("id", "type", "text", "popularity", "url", "category")},
    "fame": "popularity",
    **dict.fromkeys(("country", "countries"), "countries"),
    **dict.fromkeys(("same_as", "same as", "qid", "wikidata"), "same_as"),
}
_CHOICES = (
    "id, name, aliases, title, description, text, type, category, country, popularity, url, links, "
    "same_as, attribute"
)
_HEADER = regex.compile(r"(same[ _]as|[a-z]+)(?:[ _.:(-]+([a-z]{2}(?:[_-][a-z]{2,4})?)\)?)?")


class Column(NamedTuple):
    field: str
    """Of the record."""
    lang: str | None = None


class Columns:
    """Our own headers, and those that the user has explained with `--column FIELD=HEADER`."""

    def __init__(self, options: Iterable[str] = (), known: Known | None = None) -> None:
        self.known = known
        self._given: dict[str, Column] = {}
        self._unseen: dict[str, str] = {}
        for option in options:
            field, _, header = option.partition("=")
            column = Column("attributes") if _folded(field) == "attribute" else _ours(field)
            if not column or not header.strip():
                raise KnowledgeBaseError(
                    f"--column {option!r} is not FIELD=HEADER, such as id=geonameid or "
                    f"name_es=Nombre; the fields are {_CHOICES}"
                )
            if self._given.setdefault(_folded(header), column) != column:
                raise KnowledgeBaseError(f"--column gives {header!r} two meanings; keep one")
            self._unseen[_folded(header)] = header

    def of(self, header: Sequence[str]) -> list[Column]:
        """A column that the user has chosen for a field takes the place of the usual one."""
        given = [self._given.get(_folded(cell)) for cell in header]
        taken = {column for column in given if column and column.field not in REPEATABLE}
        return [
            chosen or (usual if usual and usual not in taken else Column("attributes"))
            for chosen, usual in zip(given, map(_ours, header), strict=True)
        ]

    def missing_from(self, header: Sequence[str]) -> list[str]:
        """Which of "id" and "name" this row lacks to be a header."""
        fields = {column.field for column in self.of(header)}
        has_name = fields & {"labels", "titles", "aliases"}
        return ["id"] * ("id" not in fields) + ["name"] * (not has_name)

    def note(self, header: Sequence[str]) -> None:
        for cell in header:
            self._unseen.pop(_folded(cell), None)

    def check_all_were_seen(self) -> None:
        for header in self._unseen.values():
            raise KnowledgeBaseError(
                f"--column names the header {header!r}, which no spreadsheet has"
            )


def _folded(header: str) -> str:
    return " ".join(header.casefold().split())


def _ours(header: str) -> Column | None:
    found = _HEADER.fullmatch(_folded(header))
    if not found or not (field := _FIELDS.get(found[1])):
        return None
    if not found[2]:
        return Column(field)
    is_language = field in BY_LANGUAGE and found[2] not in ("id", "no")
    return Column(field, found[2].replace("_", "-")) if is_language else None
