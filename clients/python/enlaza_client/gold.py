"""Labelled documents, as training and evaluation read them."""

from pathlib import Path

import msgspec
from xopen import xopen


class GoldMention(msgspec.Struct, frozen=True):
    start: int
    end: int
    type: str | None = None
    kind: str = "NAM"
    head: tuple[int, int] | None = None
    kb_id: str | None = None
    alt_ids: tuple[str, ...] = ()
    optional: bool = False

    @property
    def span(self) -> tuple[int, int]:
        return self.head or (self.start, self.end)

    @property
    def is_required(self) -> bool:
        return not self.optional and self.type != "OTHER"

    @property
    def is_nil(self) -> bool:
        return self.kb_id is None or self.kb_id.startswith("NIL")


class GoldDocument(msgspec.Struct, frozen=True):
    id: str
    text: str
    lang: str
    mentions: tuple[GoldMention, ...] = ()
    eval_span: tuple[int, int] | None = None


def read_gold(path: Path) -> list[GoldDocument]:
    with xopen(path, "rb") as file:
        return [msgspec.json.decode(line, type=GoldDocument) for line in file]
