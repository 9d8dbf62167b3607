"""What is asked of a collection, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

import msgspec

from enlaza.collections.records import ALWAYS, Period
from enlaza.document import EntityType

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    content: T
    next_after: int | None
    """What to pass as `after` for the next page. None on the last one."""


class Summary(NamedTuple):
    name: str
    documents: int = 0
    keeps_text: bool = False
    error: str = ""


class Order(StrEnum):
    OLDEST = "oldest"
    MENTIONS = "mentions"
    DOCUMENTS = "documents"
    NEWEST = "newest"


@dataclass(frozen=True, slots=True)
class Filter:
    name: str = ""
    type: EntityType | None = None
    period: Period = ALWAYS
    nil_only: bool = False
    nominals: bool = False


class Day(NamedTuple):
    date: str
    mentions: int
    documents: int


class Action(StrEnum):
    LINK = "link"
    MERGE = "merge"
    SPLIT = "split"


class Correction(msgspec.Struct, frozen=True):
    action: Action
    cluster_id: str
    arguments: Sequence[str]
    """A KB id or NIL, the other clusters' ids, or the documents' ids."""
    id: int = 0
    time: str = ""
    result_id: str = ""


class Effect(msgspec.Struct, frozen=True):
    """What a group was before a correction, which is all that undoing it needs."""

    group: int
    correction: int | None
    ruling: str | None
    is_firm: bool
    split_from: int | None = None
