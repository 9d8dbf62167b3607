"""Entities from a user's file, in whichever format its name says, plain or compressed."""

import codecs
import logging
import lzma
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace
from xopen import xopen

from enlaza.errors import KnowledgeBaseError
from enlaza.kb.entity import TYPES, Entity
from enlaza.kb.sources import jsonl, spreadsheet
from enlaza.kb.sources.columns import Columns, Known
from enlaza.kb.sources.lines import BadLineError, Place, described
from enlaza.kb.sources.vocabulary import in_our_words
from enlaza.kb.tables import key_of
from enlaza_client.nil import is_nil_id

log = logging.getLogger(__name__)

_MOST_POPULAR = 1e30
_WORDS_SHOWN = 10
_IF_UNKNOWN = {
    "type": f"get no type, since theirs is not one of {', '.join(filter(None, TYPES))}",
    "country": "have a country that could not be read; give its ISO code or its full name",
}


def read_files(
    paths: Iterable[Path],
    column_options: Iterable[str] = (),
    encoding: str = "utf-8",
    known: Known | None = None,
) -> Iterator[Entity]:
    columns = Columns(column_options, known)
    for path in paths:
        yield from read_entities(path, columns, encoding)
    columns.check_all_were_seen()


def read_entities(
    path: Path, columns: Columns | None = None, encoding: str = "utf-8"
) -> Iterator[Entity]:
    """The first bad line stops the reading, with its number."""
    places: dict[int, Place] = {}
    unknown: defaultdict[str, Counter[str]] = defaultdict(Counter)
    columns = columns or Columns()
    try:
        for place, written in _records(path, columns, encoding):
            entity, unknown_words = in_our_words(written)
            if problem := _problem(entity, places.setdefault(key_of(entity.id), place), place):
                raise BadLineError(place, problem)
            for field, word in unknown_words.items():
                unknown[field][word] += 1
            has_name = any(name.strip() for name in entity.names())
            yield entity if has_name else _as_update(entity, columns.known, place)
    except UnicodeError as error:
        raise KnowledgeBaseError(
            f"{path} is not {encoding.upper()}; save it as UTF-8, or name its encoding, such as "
            "--encoding cp1252, gb18030 or utf-16"
        ) from error
    except BadLineError as error:
        raise KnowledgeBaseError(f"{path}, {error}") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise KnowledgeBaseError(f"cannot read {path}: {error}") from error
    for field, words in unknown.items():
        shown = ", ".join(f"{word!r} ({n:,})" for word, n in words.most_common(_WORDS_SHOWN))
        log.warning("%s: %s rows %s: %s.", path, f"{words.total():,}", _IF_UNKNOWN[field], shown)


def _as_update(nameless: Entity, known: Known | None, place: Place) -> Entity:
    if known and (record := known(nameless.id)):
        return replace(nameless, id=record.id)
    way_out = (
        " and is not in the KB; check the id, or give it a name (--column name=HEADER)"
        if known
        else "; give it one in any language"
    )
    raise BadLineError(place, f"{nameless.id!r} has no name{way_out}")


def _records(path: Path, columns: Columns, encoding: str) -> Iterator[tuple[Place, Entity]]:
    suffixes = {suffix.lower() for suffix in path.suffixes[-2:]}
    if suffixes & {".xls", ".xlsb", ".ods", ".numbers"}:
        raise KnowledgeBaseError(f"{path} is a workbook that we cannot read; save it as .xlsx")
    if suffixes & {".xlsx", ".xlsm"}:
        yield from spreadsheet.read_workbook(path, columns)
        return
    with xopen(path, encoding=_codec(encoding), newline="", threads=0) as file:
        is_sheet = suffixes & {".csv", ".tsv", ".tab", ".txt"}
        yield from spreadsheet.read_text(file, columns) if is_sheet else jsonl.read(file)


def _codec(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except LookupError:
        raise KnowledgeBaseError(
            f"there is no encoding {encoding!r}; usual ones are utf-8, cp1252, gb18030 and big5"
        ) from None
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def _problem(entity: Entity, first_place: Place, place: Place) -> str | None:
    if first_place != place:
        return (
            f"the id {entity.id!r} is on {described(first_place)} too; in one file, ids must differ"
        )
    if entity.popularity > _MOST_POPULAR:
        return f"the popularity {entity.popularity} is too large"
    if is_nil_id(entity.id):
        return f"the id {entity.id!r} would pass for a NIL cluster's; give it a prefix"
    return None
