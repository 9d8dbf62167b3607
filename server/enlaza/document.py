"""The values that pass between stages. All are frozen: a stage returns new ones."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import msgspec

from enlaza.categories import CATEGORIES, Category


class Language(StrEnum):
    EN = "en"
    ES = "es"
    ZH = "zh"


class EntityType(StrEnum):
    PER = "PER"
    ORG = "ORG"
    GPE = "GPE"
    LOC = "LOC"
    FAC = "FAC"


PLACES = frozenset({EntityType.GPE, EntityType.LOC, EntityType.FAC})


def voted_type(votes: Counter[EntityType]) -> EntityType | None:
    """The type with the most votes. PER wins ties (Mendes et al. 2017, section 2.2.4)."""
    return max(sorted(votes), key=lambda t: (votes[t], t is EntityType.PER), default=None)


class Kind(StrEnum):
    NAM = "NAM"
    NOM = "NOM"


class Route(StrEnum):
    """The path that decided a link."""

    NATIVE = "native"
    TRANSLATED = "translated"
    BOTH = "both"


@dataclass(frozen=True, slots=True)
class Link:
    kb_id: str
    label: str
    url: str | None
    confidence: float
    path: Route = Route.NATIVE
    attributes: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Those of the entity's record."""


@dataclass(frozen=True, slots=True)
class ScoredCandidate:
    """An entity that the linker scored, and the named features behind its confidence."""

    kb_id: str
    label: str
    confidence: float
    features: Mapping[str, float]
    url: str | None = None
    attributes: Mapping[str, str] = field(default_factory=dict, hash=False)
    name: str = ""
    """The name or translation that found it."""


@dataclass(frozen=True, slots=True)
class Vote:
    """One path's answer for one mention. No link means NIL."""

    path: Route
    name: str
    """What the path looked up: the longest name of the mention's chain, or its translation."""
    link: Link | None = None
    normalized_confidence: float = 0.0
    """The link's confidence less this path's mean over the training mentions that it links."""
    candidates: tuple[ScoredCandidate, ...] = ()


@dataclass(frozen=True, slots=True)
class Span:
    """A mention as a caller gives it. Offsets are code points, with an exclusive end."""

    start: int
    end: int
    type: EntityType | None = None
    kind: Kind = Kind.NAM


@dataclass(frozen=True, slots=True)
class Reading:
    """What the tagger makes of a span. Its offsets always count in the plain view."""

    start: int
    end: int
    probability: float
    """That exactly this span is a name, over all valid taggings of its sentence."""
    types: tuple[float, ...]
    """Given that it is a name, the probability of each `EntityType`, in their order."""
    categories: tuple[float, ...]
    """The same for each of `CATEGORIES`, as the name is used in this sentence."""


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    text: str
    type: EntityType | None
    """None only for a given span that the recogniser cannot type."""
    kind: Kind = Kind.NAM
    link: Link | None = None
    votes: tuple[Vote, ...] = ()
    reading: Reading | None = field(default=None, compare=False)
    """Of a name or a given span, if the tagger read it."""


def certain_name(start: int, text: str, category: Category) -> Mention:
    """A name whose category follows from how news is written, whatever the tagger reads."""
    type_, end = EntityType(category.type), start + len(text)
    types = tuple(float(one is type_) for one in EntityType)
    categories = tuple(float(one is category) for one in CATEGORIES)
    return Mention(start, end, text, type_, reading=Reading(start, end, 1, types, categories))


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    text: str
    lang: Language
    mentions: tuple[Mention, ...] = ()
    untranslated: int = 0
    """How many of its names got no translated vote because the translator failed."""
    alternatives: tuple[Reading, ...] = field(default=(), compare=False)
    """Other spans that the tagger finds plausible as names, in the text's order."""
    warnings: tuple[str, ...] = ()
    """What else went wrong without failing it."""


class Member(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A mention in a cluster. A call may hold millions, so it is smaller than a `Mention`."""

    document_id: str
    place: int
    """Among its document's mentions."""
    start: int
    end: int
    """Both offsets are in the unit that the document was sent with."""
    text: str
    type: EntityType | None
    kind: Kind
    link: Link | None
    sentence: tuple[str, str] | None = None
    """Its sentence before and after it. Only a collection's answers have this and the next."""
    is_corrected: bool = False


@dataclass(frozen=True, slots=True)
class Cluster:
    id: str
    kb_id: str | None
    type: EntityType | None
    label: str
    names: Mapping[Language, str]
    """The best one in each language that has any."""
    other_names: tuple[str, ...]
    members: tuple[Member, ...]
    size: int
    """All of its mentions. In a collection, `members` may be only some."""
    documents: int
    first_date: str = ""
    last_date: str = ""


class Move(NamedTuple):
    """Some of a cluster's stored mentions are now another's."""

    from_id: str
    to_id: str
    mentions: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Changes:
    """What a write has done to a collection's stored clusters."""

    id_changes: Mapping[str, str] = field(default_factory=dict)
    """For each id that is retired, the one that its cluster has now."""
    moves: Sequence[Move] = ()


@dataclass(frozen=True, slots=True)
class Clustering(Changes):
    clusters: Sequence[Cluster]
    replaced: Sequence[str] = ()
    """The ids of the documents that the collection already had."""
