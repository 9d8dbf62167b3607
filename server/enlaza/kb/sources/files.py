"""Entities from a user's file, in whichever format its name says, plain or compressed."""

import codecs
import logging
import lzma
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from xopen import xopen

from enlaza.errors import KnowledgeBaseError
from enlaza.kb.entity import TYPES, Entity
from enlaza.kb.sources import jsonl, spreadsheet
from enlaza.kb.sources.columns import Columns
from enlaza.kb.sources.lines import BadLineError, Place, described
from enlaza.kb.sources.vocabulary import in_our_words
from enlaza.kb.tables import key_of
from enlaza_client.nil import is_nil_id

log = logging.getLogger(__name__)

_MOST_POPULAR = 1e30
_TYPES_SHOWN = 10


def read_files(
    paths: Iterable[Path], column_options: Iterable[str] = (), encoding: str = "utf-8"
) -> Iterator[Entity]:
    columns = Columns(column_options)
    for path in paths:
        yield from read_entities(path, columns, encoding)
    columns.check_all_were_seen()


def read_entities(
    path: Path, columns: Columns | None = None, encoding: str = "utf-8"
) -> Iterator[Entity]:
    """The first bad line stops the reading, with its number."""
    places: dict[int, Place] = {}
    unknown_types: Counter[str] = Counter()
    try:
        for place, written in _records(path, columns or Columns(), encoding):
            entity, unknown_type = in_our_words(written)
            if problem := _problem(entity, places.setdefault(key_of(entity.id), place), place):
                raise BadLineError(place, problem)
            if unknown_type:
                unknown_types[unknown_type] += 1
            yield entity
    except UnicodeError as error:
        raise KnowledgeBaseError(
            f"{path} is not {encoding.upper()}; save it as UTF-8, or name its encoding, such as "
            "--encoding cp1252, gb18030 or utf-16"
        ) from error
    except BadLineError as error:
        raise KnowledgeBaseError(f"{path}, {error}") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise KnowledgeBaseError(f"cannot read {path}: {error}") from error
    if unknown_types:
        log.warning(
            "%s: %s rows get no type, since theirs is not one of %s: %s.",
            path,
            f"{unknown_types.total():,}",
            ", ".join(filter(None, TYPES)),
            ", ".join(f"{word!r} ({n:,})" for word, n in unknown_types.most_common(_TYPES_SHOWN)),
        )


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
    if not any(name.strip() for name in entity.names()):
        return f"{entity.id!r} has no name; give it one in any language"
    return None
