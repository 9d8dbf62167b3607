"""What the linker is asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from enlaza.categories import CATEGORIES, Category
from enlaza.coreference.addresses import Address
from enlaza.coreference.appositions import described_names
from enlaza.coreference.chains import Chain
from enlaza.document import Document, EntityType, Kind, Language
from enlaza.inference.numeric import Array
from enlaza.languages import RULES, any_pattern
from enlaza.names.script import has_han

# What joins two names into one larger span: "Springfield, Illinois", 美国加州.
_JOINT = regex.compile(r",? ?[(（]?|" + any_pattern(lambda patterns: patterns.joint))
_MENTIONS_READ = 4
_TYPE_COLUMNS = {type_: at for at, type_ in enumerate(EntityType)}


class Origin(Enum):
    TEXT = auto()
    SPELT_OUT = auto()
    """The KB's name for what one character stands for."""
    # The rest are translations.
    MODEL = auto()
    RESCORED = auto()
    """A KB name that is close to what the model wrote, scored by the model."""
    COMPOSED = auto()
    """Put together from its parts' translations, or a KB name that has those parts."""
    PINYIN = auto()
    ATTESTED = auto()
    """From a dictionary, or from a translated sentence."""


class Name(NamedTuple):
    text: str
    origin: Origin = Origin.TEXT
    trust: float = 1.0
    """For a translation, about how likely it is to be right."""


@dataclass(frozen=True, slots=True, eq=False)
class Query:
    """One entity to find."""

    names: tuple[Name, ...]
    """The best comes first."""
    type: EntityType | None
    lang: Language
    """The language that the names and the context are in."""
    mentions: int = 1
    start: int = 0
    """Where the document first has its longest name."""
    context: str = ""
    beside: tuple[int, ...] = ()
    """The document's queries that form a larger span with this one."""
    address: Address | None = None
    original: "Query | None" = None
    """What this is a translation of."""
    settled: str | None = None
    """The KB id of a query that is only there as context."""
    types: Array | None = None
    categories: Array | None = None
    """The tagger's probabilities, in the order of `EntityType` and of `CATEGORIES`."""
    is_described: bool = False
    """Whether a noun beside the name says what it is, which makes its category surer."""
    countries: Mapping[str, float] = field(default_factory=dict)
    """By code, how much the rest of the document is about a country, from 0 to 1."""
    near_countries: Mapping[str, float] = field(default_factory=dict)
    """By code, how near to the name a country is mentioned, from 0 to 1."""

    def country_weight(self, code: str) -> float:
        return (self.countries.get(code, 0) + self.near_countries.get(code, 0)) / 2

    def type_probability(self, type_: EntityType) -> float:
        return float(self.type is type_ if self.types is None else self.types[_TYPE_COLUMNS[type_]])

    def category_probability(self, category: Category) -> float:
        return (
            0.0 if self.categories is None else float(self.categories[CATEGORIES.index(category)])
        )

    def best_names(self) -> list[Name]:
        """The first of its names in each script: 吉瑪 and the "Zimmer" in brackets after it."""
        first = self.names[0]
        if len(self.names) == 1:
            return [first]
        is_han = has_han(first.text)
        return [first, *[n for n in self.names if has_han(n.text) != is_han][:1]]


def native_queries(document: Document, chains: Sequence[Chain]) -> list[Query]:
    chain_of = {at: number for number, chain in enumerate(chains) for at in chain.mentions}
    names = sorted(
        ((m, chain_of[at]) for at, m in enumerate(document.mentions) if m.kind is Kind.NAM),
        key=lambda pair: pair[0].start,
    )
    beside: list[dict[int, None]] = [{} for _ in chains]
    for (left, one), (right, other) in pairwise(names):
        if one != other and _JOINT.fullmatch(document.text, left.end, max(left.end, right.start)):
            beside[one][other] = beside[other][one] = None

    described = described_names(document)
    reach, queries = RULES[document.lang].link_context, []
    for chain, others in zip(chains, beside, strict=True):
        head = document.mentions[chain.mentions[0]]
        context = document.text[max(head.start - reach, 0) : head.end + reach]
        readings = [
            r for at in chain.mentions[:_MENTIONS_READ] if (r := document.mentions[at].reading)
        ]
        queries.append(
            Query(
                tuple(map(Name, chain.names)),
                chain.type,
                document.lang,
                len(chain.mentions),
                head.start,
                context,
                tuple(others),
                chain.address,
                is_described=not described.isdisjoint(chain.mentions),
                types=_mean([reading.types for reading in readings]),
                categories=_mean([reading.categories for reading in readings]),
            )
        )
    return queries


def _mean(rows: Sequence[Sequence[float]]) -> Array | None:
    if len(rows) < 2:
        return np.array(rows[0]) if rows else None
    mean: Array = np.add.reduce(rows) / len(rows)
    return mean
