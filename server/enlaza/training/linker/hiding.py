"""A KB with parts of it hidden, so that one set of weights serves rich and poor KBs alike."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from msgspec import structs

from enlaza.document import Language
from enlaza.kb.entity import Entity
from enlaza.kb.index import KnowledgeBase, Match
from enlaza.kb.names import LANGUAGE_BITS, Source, id_key
from enlaza.kb.tables import Rows, key_of

_BY_LANGUAGE = "labels titles aliases redirects anchors disambiguations descriptions text".split()


def in_english_only(entity: Entity) -> Entity:
    fields = {name: getattr(entity, name) for name in _BY_LANGUAGE}
    english = {name: {"en": by["en"]} if "en" in by else {} for name, by in fields.items()}
    return structs.replace(entity, **english)


@dataclass(frozen=True, slots=True)
class View:
    name: str
    fields: Collection[str] = ()
    """The fields of every record that are hidden."""
    share: float = 1
    """Of the entities, those that can be found."""
    gold_share: float = 1
    """The same, of those that the document is about: people choose a KB that fits their texts."""
    english_only: bool = False
    weight: float = 1
    """Of each example that is seen so."""
    calibrates: bool = True
    """False for a KB that nobody has, which would make confidences too low for real ones."""


class HiddenKb(KnowledgeBase):
    def __init__(self, kb: KnowledgeBase, view: View) -> None:
        vars(self).update(vars(kb))
        self._view = view
        self._blank = {name: getattr(Entity(""), name) for name in view.fields}
        self._sources = ~sum(
            source
            for field, source in (
                ("aliases", Source.ALIAS),
                ("redirects", Source.REDIRECT),
                ("anchors", Source.ANCHOR),
                ("type", Source.SURNAME),
            )
            if field in view.fields
        )
        self.gold: Collection[int] = ()
        """The refs of the entities that the present document is about."""

    def is_found(self, ref: int) -> bool:
        return ref % 1_000 < 1_000 * (
            self._view.gold_share if ref in self.gold else self._view.share
        )

    def entity(self, ref: int) -> Entity | None:
        if not (entity := super().entity(ref)):
            return None
        entity = in_english_only(entity) if self._view.english_only else entity
        entity = structs.replace(entity, **self._blank)
        return entity if any(entity.names()) else None

    def by_id(self, entity_id: str) -> Entity | None:
        return super().by_id(entity_id) if self.is_found(key_of(entity_id)) else None

    def resolve(self, entity_id: str) -> Entity | None:
        """Its ids stand for its titles, and are hidden with them."""
        if "titles" in self._blank:
            return None
        found = KnowledgeBase.lookup(self, id_key(entity_id), 1)
        is_found = found and self.is_found(found[0].ref)
        return self.by_id(entity_id) or (self.entity(found[0].ref) if is_found else None)

    def lookup(self, key: str, limit: int) -> list[Match]:
        languages = LANGUAGE_BITS[Language.EN] if self._view.english_only else -1
        return [
            match._replace(
                sources=match.sources & self._sources,
                languages=match.languages & languages,
                anchors=0 if "anchors" in self._blank else match.anchors,
                popularity=self._blank.get("popularity", match.popularity),
            )
            for match in super().lookup(key, limit)
            if self.is_found(match.ref)
            and match.sources & self._sources
            and (match.languages & languages or not self._view.english_only)
        ]

    def search_words(self, words: Iterable[str], limit: int) -> list[int]:
        return [*filter(self.is_found, super().search_words(words, limit))]

    def inlinks(self, ref: int, limit: int) -> tuple[Rows, int]:
        sample, count = super().inlinks(ref, limit)
        return (sample[:0], 0) if "links" in self._blank else (sample, count)

    def rank(self, popularity: float) -> float:
        return max(super().rank(popularity) * self._view.share, 1)
