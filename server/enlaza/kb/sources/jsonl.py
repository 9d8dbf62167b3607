"""Entities from JSON Lines."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from enlaza.kb.entity import Entity
from enlaza.kb.sources.lines import at_line

_BY_LANGUAGE = frozenset(
    "labels aliases redirects titles descriptions anchors disambiguations text".split()
)


def read(lines: Iterable[str]) -> Iterator[tuple[int, Entity]]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            with at_line(number):
                entity = _entity(msgspec.json.decode(line, type=dict[str, Any]))
            yield number, entity


def _entity(record: dict[str, Any]) -> Entity:
    fields = {name.lower(): value for name, value in record.items() if value is not None}
    for name in _BY_LANGUAGE & fields.keys():
        if isinstance(fields[name], dict):
            fields[name] = {code.lower(): value for code, value in fields[name].items() if value}
    if isinstance(fields.get("type"), str):
        fields["type"] = fields["type"].strip() or None
    if type(fields.get("id")) is int:
        fields["id"] = str(fields["id"])
    return msgspec.convert(fields, Entity, strict=False)
