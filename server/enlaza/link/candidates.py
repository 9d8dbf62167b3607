"""Finding the entities that a name may mean (Monahan et al. 2011, section 4.1)."""

from dataclasses import dataclass

from enlaza.kb.entity import Entity
from enlaza.kb.index import Facts, KnowledgeBase, Match
from enlaza.kb.names import stem
from enlaza.link.query import Query
from enlaza.text.keys import mainland, name_key, name_words

_PER_KEY = 12
_NAMES = 4


@dataclass(frozen=True, slots=True)
class Found:
    """A candidate, and how it was found."""

    match: Match
    entity: Entity
    facts: Facts
    name: str
    name_rank: int
    shortened: bool
    """Whether the name had to lose its article or generic suffix."""


def find_candidates(kb: KnowledgeBase, query: Query) -> list[Found]:
    found: dict[int, Found] = {}
    for rank, name in enumerate(list(query.names)[:_NAMES]):
        for key, shortened in _keys(name).items():
            for match in kb.lookup(key, _PER_KEY):
                if match.row not in found:
                    entity, facts = kb.entity(match.row), kb.facts(match.row)
                    found[match.row] = Found(match, entity, facts, name, rank, shortened)
    return list(found.values())


def _keys(name: str) -> dict[str, bool]:
    """The distinct keys to look up, each with whether the name was shortened to get it."""
    words = name_words(name)
    keys = dict.fromkeys(("".join(words), name_key(mainland(name))), False)
    keys.setdefault(stem(words), True)
    return keys


def search_rows(kb: KnowledgeBase, text: str, limit: int) -> list[int]:
    """The entity with this id, and then those that the text finds as a name."""
    by_name = [match.row for key in _keys(text) for match in kb.lookup(key, limit)]
    return [row for row in dict.fromkeys([kb.row_of(text), *by_name]) if row is not None][:limit]
