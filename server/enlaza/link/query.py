"""What the linker is asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

import regex

from enlaza.coreference.addresses import Address
from enlaza.coreference.chains import Chain
from enlaza.document import Document, EntityType, Kind, Language
from enlaza.languages import RULES, any_pattern
from enlaza.link.occupations import stated_field
from enlaza.names.script import has_han

# What joins two names into one larger span: "Springfield, Illinois", 美国加州.
_JOINT = regex.compile(r",? ?[(（]?|" + any_pattern(lambda patterns: patterns.joint))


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


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    origin: Origin = Origin.TEXT
    trust: float = 1.0
    """For a translation, about how likely it is to be right."""


@dataclass(frozen=True, slots=True)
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
    field: str | None = None
    """The line of work that the text gives this person, if any."""
    address: Address | None = None
    original: "Query | None" = None
    """What this is a translation of."""
    settled: str | None = None
    """The KB id of a query that is only there as context."""

    def best_names(self) -> list[Name]:
        """The first of its names in each script: 吉瑪 and the "Zimmer" in brackets after it."""
        first = self.names[0]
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

    reach, queries = RULES[document.lang].link_context, []
    for chain, others in zip(chains, beside, strict=True):
        head = document.mentions[chain.mentions[0]]
        context = document.text[max(head.start - reach, 0) : head.end + reach]
        queries.append(
            Query(
                tuple(map(Name, chain.names)),
                chain.type,
                document.lang,
                len(chain.mentions),
                head.start,
                context,
                tuple(others),
                stated_field(document.text, head.start) if chain.type is EntityType.PER else None,
                chain.address,
            )
        )
    return queries
