"""What clustering keeps of a document: one item for each entity that it mentions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import msgspec
from msgspec import structs

from enlaza.cluster.bags import Bag
from enlaza.document import EntityType, Language, Member
from enlaza.names.frequency import zipf_frequency
from enlaza.names.script import has_han
from enlaza.names.sounds import sound
from enlaza.names.variants import without_generic_words

SURE = 0.75
"""The confidence above which equal links merge (Monahan et al. 2011, footnote 4)."""

DOCUMENT_TERMS = 160


class Item(msgspec.Struct, frozen=True, gc=False):
    """A collection stores these, so a field may be added with a default, and none may change."""

    document: str
    digest: int
    """A hash of its place in its document, which also gives items an order."""
    members: tuple[Member, ...]
    """Empty in an item that a collection has recalled, since clustering does not read them."""
    lang: Language
    name: str
    words: str
    """Its name, folded. A nominal has none."""
    type: EntityType | None
    kb_id: str | None = None
    confidence: float = 0
    kb_version: str = ""
    english: tuple[tuple[str, float], ...] = ()
    """Its folded English names, each with its probability."""
    phrase: str = ""
    nearby: Bag = b""
    terms: Bag = b""
    entities: Bag = b""
    """The document's other names, in a form that is the same in every language."""
    body_words: int = 0
    """If its name only says what kind of body it is, how many words that takes."""
    is_contrasted: bool = False
    """Its document uses its name for another entity too, so its link counts as sure."""
    group: int = 0
    """The stored group that a collection has recalled it from."""
    is_corrected: bool = False
    """Whether a correction applies to that group."""

    @property
    def is_evidence(self) -> bool:
        """A nominal, or a bare "Police", says nothing about one in another document."""
        return bool(self.words) and self.body_words != 1

    @property
    def key(self) -> str:
        """What the first stage groups by. A name that is no evidence goes only with its link."""
        if self.is_evidence:
            return self.words.replace(" ", "")
        return f"\0{self.words}\0{self.kb_id if self.words and self.kb_id else self.digest}"

    @property
    def is_han(self) -> bool:
        return has_han(self.words)

    @property
    def sure_id(self) -> str | None:
        return self.kb_id if self.confidence > SURE or self.is_contrasted else None


def with_contrasts(items: Sequence[Item]) -> list[Item]:
    """Mark those of one document's items that have one name and different links."""
    links: defaultdict[str, set[str | None]] = defaultdict(set)
    for item in items:
        links[item.key].add(item.kb_id)
    return [structs.replace(item, is_contrasted=len(links[item.key]) > 1) for item in items]


def entity_tokens(
    english: Sequence[tuple[str, float]], type_: EntityType | None
) -> Iterator[tuple[str, float]]:
    """A name as other documents may have it too, with a weight that is higher for a rare one."""
    for name, _ in english[:1]:
        words = without_generic_words(name.split())[-1 if type_ is EntityType.PER else 0 :]
        if words:
            rarity = 6.5 - min(zipf_frequency(word, Language.EN) for word in words)
            key = "".join(words)
            yield sound(key) if len(key) > 4 else key, max(rarity, 0.5)
