"""Entities from JSON Lines, plain or compressed."""

import lzma
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from xopen import xopen

from enlaza.errors import KnowledgeBaseError
from enlaza.kb.entity import Entity
from enlaza.kb.index import TYPES

_BY_LANGUAGE = frozenset(Entity.__struct_fields__) - {"id", "type", "popularity", "links", "url"}


def read_entities(path: Path) -> Iterator[Entity]:
    """Yield each line's entity. The first bad line stops the reading, with its number."""
    number = 0
    try:
        with xopen(path, encoding="utf-8-sig", threads=0) as file:
            for number, line in enumerate(file, 1):  # noqa: B007 (the handlers below use it)
                if line.strip():
                    yield _entity(msgspec.json.decode(line, type=dict[str, Any]))
    except UnicodeDecodeError as error:
        raise KnowledgeBaseError(f"{path} is not UTF-8; save it as UTF-8") from error
    except (msgspec.DecodeError, ValueError) as error:
        raise KnowledgeBaseError(f"{path}, line {number}: {error}") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise KnowledgeBaseError(f"cannot read {path}: {error}") from error


def _entity(record: dict[str, Any]) -> Entity:
    fields = {name.lower(): value for name, value in record.items() if value is not None}
    for name in _BY_LANGUAGE & fields.keys():
        if isinstance(fields[name], dict):
            fields[name] = {code.lower(): value for code, value in fields[name].items() if value}
    if isinstance(fields.get("type"), str):
        fields["type"] = fields["type"].strip().upper() or None
    if type(fields.get("id")) is int:
        fields["id"] = str(fields["id"])
    entity = msgspec.convert(fields, Entity, strict=False)
    if entity.type not in TYPES:
        raise ValueError(f"the type {entity.type!r} is not one of {', '.join(filter(None, TYPES))}")
    if entity.id.startswith("NIL"):
        raise ValueError(f"the id {entity.id!r} would pass for a NIL cluster's; give it a prefix")
    if not any(name.strip() for name in entity.names()):
        raise ValueError(f'{entity.id!r} has no name; give it one, as in "labels": {{"en": "…"}}')
    return entity
