"""Which of a record's fields are its text, its id, its language and its date."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from enlaza_client.formats.readers.reading import Reading

STRONG, NONE = 1, 9
"""Ranks of a text field's name: the last that surely means a text, and that of any other name."""

# The usual names of each role, the likeliest first. Two names on one line are equally likely.
_NAMES = {
    "text": (
        "text",
        """content contents body fulltext bodytext articletext articlebody rawtext maintext
        contenttext pagecontent texto contenido cuerpo 正文 内容 內容 文本 內文""",
        """article document story message sentence paragraph passage transcript tweet post comment
        review contenthtml articulo noticia mensaje comentario 文章""",
        "description abstract summary descripcion resumen 摘要 描述",
        "title headline titulo titular 标题 標題",
    ),
    "id": ("id", "docid documentid articleid identifier identificador uuid guid 编号 編號"),
    "lang": ("lang", "language languagecode langcode idioma lengua 语言 語言"),
    "date": (
        "date",
        """published publishedat publisheddate publishdate publicationdate datepublished pubdate
        fecha fechapublicacion fechadepublicacion 日期 发布时间 发布日期 發布時間 發布日期""",
        "created createdat datetime timestamp 时间 時間",
    ),
}
_RANKS = {
    role: {name: rank for rank, line in enumerate(lines) for name in line.split()}
    for role, lines in _NAMES.items()
}
_LISTED = 40


class UnclearFieldsError(ValueError):
    pass


class Fields(NamedTuple):
    texts: Sequence[str]
    id: str | None
    lang: str | None
    date: str | None


def find_fields(names: Sequence[str], reading: Reading) -> Fields:
    named: Sequence[str | None] = reading.text_fields
    texts = [_field("text", names, asked) or "" for asked in named or [None]]
    others = [name for name in names if name not in texts]
    return Fields(
        texts,
        _field("id", names if reading.id_field else others, reading.id_field),
        _field("lang", others, reading.lang_field),
        _field("date", others, reading.date_field),
    )


def text_rank(names: Iterable[str], reading: Reading) -> int:
    """How surely one of these fields is a text: 0 at best, and NONE at worst."""
    ranks = dict.fromkeys(map(key, reading.text_fields), 0) or _RANKS["text"]
    return min((ranks.get(key(name), NONE) for name in names), default=NONE)


def has_id(names: Iterable[str]) -> bool:
    return any(key(name) in _RANKS["id"] for name in names)


def count_known(names: Iterable[str], reading: Reading) -> int:
    """How many of the names are those of a role's field."""
    asked = *reading.text_fields, reading.id_field, reading.lang_field, reading.date_field
    known = {key(name) for name in asked if name}.union(*_RANKS.values())
    return len(known & {key(name) for name in names if len(name) < 200})


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A name without its case, accents, spaces and punctuation: "Doc ID" is "docid"."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", name.casefold())) or name


def _field(role: str, names: Sequence[str], asked: str | None) -> str | None:
    if asked == "" and role != "text":
        return None
    ranks = _RANKS[role] if asked is None else {key(asked): 0}
    best = min((ranks.get(key(name), NONE) for name in names), default=NONE)
    found = [name for name in names if best < NONE and ranks.get(key(name)) == best]
    if len(found) > 1:  # The exact spelling decides: "id" before "_id".
        found = [name for name in found if name == (asked or role)] or found
    if len(found) == 1:
        return found[0]
    if found:
        problem = f"the {role} could be in {' or '.join(map(repr, found))}"
    elif role == "text":
        problem = f"there is no field {asked!r}" if asked else "no field has a text's usual name"
    else:
        return None
    raise UnclearFieldsError(f"{problem}. {advice(role, names)}")


def check_named(names: Sequence[str], reading: Reading) -> None:
    """A field that an option names must be in a file's header, or in its first record."""
    named = {"id": reading.id_field, "lang": reading.lang_field, "date": reading.date_field}
    for role, asked in named.items():
        if asked and not _field(role, names, asked):
            raise UnclearFieldsError(f"there is no field {asked!r}. {advice(role, names)}")


def advice(role: str, names: Sequence[str]) -> str:
    listed = ", ".join(repr(name[:60]) for name in names[:_LISTED]) or "none"
    more = f" and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
    return f"The fields are {listed}{more}; name one with --{role}-field"
