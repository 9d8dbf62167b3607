"""Finding the KB's own records of the list's entities."""

from collections.abc import Iterator

from enlaza.categories import Category
from enlaza.document import PLACES, EntityType, Language
from enlaza.kb.entity import Entity, without_qualifier
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.names import Source
from enlaza.kb.tables import key_of
from enlaza.link.background.well_known import WellKnown
from enlaza.names.keys import name_key, name_words
from enlaza.names.script import has_han
from enlaza.names.similarity import Folded
from enlaza.names.variants import without_generic_words

BY_TITLE, _BY_LABEL, _BY_ALIAS, _DOUBTFUL = 1.0, 0.7, 0.5, 0.3
"""How sure it is that a record is the row's entity. The ranker learns what each is worth."""
_PER_KEY = 4
_SHORT_NAMES = Source.ALIAS | Source.SHORTENED
_OTHER_NAMES = Source.ALIAS | Source.REDIRECT


def twins_of(row: Entity, kb: KnowledgeBase, known: WellKnown) -> dict[int, float]:
    """By ref. A KB may have the entity under an earlier title, with no title, or twice."""
    titled = kb.resolve(row.id)
    twins = {key_of(titled.id): BY_TITLE} if titled else {}
    if titled and row.type != EntityType.ORG:
        return twins
    for name, is_unique in _names(row, known):
        for match in kb.lookup(name_key(name), _PER_KEY):
            entity = match.ref not in twins and kb.entity(match.ref)
            if entity and (is_unique or entity.type == row.type) and _may_be(row, entity, known):
                short = Source.ALIAS if row.type == EntityType.PER else _SHORT_NAMES
                if match.sources & (Source.LABEL | (0 if entity.titles else short)):
                    by_name = _BY_LABEL if name == row.label else _BY_ALIAS
                    twins[match.ref] = by_name if is_unique else _DOUBTFUL
                elif is_unique and name == row.label and not twins and match.sources & _OTHER_NAMES:
                    twins[match.ref] = _DOUBTFUL
    return twins


def _names(row: Entity, known: WellKnown) -> Iterator[tuple[str, bool]]:
    """Its label, and its long names that no other row has. Each with whether it is unique."""
    others = (*row.aliases.get(Language.EN, []), *row.labels.values())
    long = (name for name in others if len(Folded.of(name).words) > 1 + 2 * has_han(name))
    for name in dict.fromkeys((row.label, *long)):
        is_unique = sum(bearer.fit > 0.5 for bearer in known.bearers(name)) == 1
        if is_unique or name == row.label:
            yield name, is_unique


def _may_be(row: Entity, entity: Entity, known: WellKnown) -> bool:
    kinds = {"place" if type_ in PLACES else type_ for type_ in (row.type, entity.type)}
    is_untyped = entity.type is None or (entity.type == "OTHER" and row.type != EntityType.PER)
    if len(kinds) > 1 and not is_untyped:
        return False
    title = entity.titles.get(Language.EN)
    if title and known.by_title(title):
        return False
    qualifier = (title or "").removeprefix(without_qualifier(title or "").partition(", ")[0])
    theirs = entity.countries or known.countries.among(name_words(qualifier))
    if theirs and row.countries and row.category != Category.COUNTRY:
        return not {*theirs}.isdisjoint(row.countries)
    # Where either title has a qualifier, the bare name is someone else's.
    is_plain = not without_generic_words(["name", *name_words(qualifier)])[1:]
    return not title or (is_plain and without_qualifier(row.id) == row.id)
