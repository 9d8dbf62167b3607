"""Finding the record of a KB that clearly describes the same entity as a user's row.

A wrong match gives a stranger's mentions the user's id, so whatever is in doubt stays apart.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

import regex

from enlaza.categories import Category
from enlaza.document import PLACES, EntityType, Language
from enlaza.kb.entity import Entity
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.names import Source
from enlaza.kb.traits import Traits
from enlaza.names.frequency import zipf_frequency
from enlaza.names.keys import name_key, name_words
from enlaza.names.script import has_han
from enlaza.names.variants import bare_key, without_generic_words

_PUBLIC_ID = regex.compile(r"(Q)\d+|([a-z]{2}wiki|geonames|iso3166|cedict|company):.+")
_WIKIMEDIA_URL = regex.compile(
    r"https?://(?:(?:www\.)?wikidata\.org/\w+/(Q\d+)|([a-z]{2})\.(?:m\.)?wikipedia\.org/wiki/(.+))"
)
_BY_ID = 100
"""A strength that no evidence from names reaches."""
_NAMESAKES = 30
_NAMES_LOOKED_UP = 12
_WRITTEN_OUT = Source.LABEL | Source.ALIAS | Source.REDIRECT | Source.SHORTENED
_DOMINANT = 4
"""How many times more popular than each namesake an entity must be for a name to mean it."""
_A_WORD = 2.8
"""The Zipf frequency of a plural from which its singular is a common noun: "jaguars" has 3.4."""
_LEVELS = (Category.COUNTRY, Category.PROVINCE, Category.CITY)


class Match(NamedTuple):
    record: Entity
    reason: str
    strength: int
    """Of two rows that match one record, only a stronger one gets it."""


def scheme(entity_id: str) -> str | None:
    """The public source that an id comes from. A user's own id has none."""
    found = _PUBLIC_ID.fullmatch(entity_id)
    return (found[1] or found[2]) if found else None


def matches_by_id(row: Entity, kb: KnowledgeBase) -> Iterator[Match]:
    """The records that the row names by its id, `same_as`, Wikipedia title or Wikimedia URL."""
    for other in dict.fromkeys([row.id, *row.other_ids(), *_id_of_url(row.url or "")]):
        record = kb.resolve(other)
        # A user's id is given up only to a row that names it.
        if not record or record.id == row.id or not (scheme(record.id) or record.id == other):
            continue
        # A column called "title" or "url" may say where someone works.
        is_stated = other == row.id or other in row.same_as
        if is_stated or scheme(row.id) or Traits(row).name_keys & Traits(record).name_keys:
            yield Match(record, f"both are {other}", _BY_ID + (other == record.id))


def match_by_name(row: Entity, kb: KnowledgeBase) -> Match | None:
    ours = Traits(row)
    namesakes = _namesakes(ours, kb)
    possible = [theirs for theirs in namesakes if not _contradict(ours, theirs)]
    found = {}
    for theirs in possible:
        # Two ids from one source are two entities.
        is_free = scheme(theirs.entity.id) not in (None, scheme(row.id))
        agreed = _agreements(ours, theirs)
        rivals = possible if "country" in agreed else namesakes
        if is_free and _is_clear(ours, theirs, agreed, rivals):
            # A label says more than an alias does, and more still with the same legal form.
            is_label = bool(ours.label_keys & theirs.label_keys)
            is_exact = name_key(row.label) in map(name_key, theirs.labels)
            strength = 2 * (len(agreed) + is_label) + is_exact
            found[theirs] = Match(theirs.entity, f"same {', '.join(agreed)}", strength)
    most = max((match.strength for match in found.values()), default=0)
    best = [theirs for theirs, match in found.items() if match.strength == most]
    return next((found[theirs] for theirs in best if _dominates(theirs, best)), None)


def _id_of_url(url: str) -> list[str]:
    found = _WIKIMEDIA_URL.fullmatch(url)
    if not found:
        return []
    return [found[1] or f"{found[2]}wiki:{unquote(found[3]).replace('_', ' ')}"]


def _namesakes(ours: Traits, kb: KnowledgeBase) -> list[Traits]:
    names = [*dict.fromkeys([*ours.labels, *ours.entity.names()])][:_NAMES_LOOKED_UP]
    keys = {key for name in names for key in (name_key(name), bare_key(name_words(name))) if key}
    refs = {m.ref for key in keys for m in kb.lookup(key, _NAMESAKES) if m.sources & _WRITTEN_OUT}
    records = (e for e in map(kb.entity, sorted(refs)) if e and e.id != ours.entity.id)
    public = (Traits(e) for e in records if any(map(scheme, [e.id, *e.same_as])))
    return [
        theirs
        for theirs in public
        if ours.label_keys & theirs.name_keys or ours.name_keys & theirs.label_keys
    ]


def _contradict(ours: Traits, theirs: Traits) -> bool:
    one, other = ours.entity, theirs.entity
    kinds = {"place" if e.type in PLACES else e.type for e in (one, other)} - {None}
    if other.type == "OTHER":  # Some sources give this to whatever they cannot type.
        kinds -= {"OTHER"}
    # A person may change careers and a body may be of two kinds, but a city is not its province.
    categories = {one.category, other.category} - {None}
    return (
        len(kinds) > 1
        or (len(categories) > 1 and not categories.isdisjoint(_LEVELS))
        or bool(ours.countries and theirs.countries and not ours.countries & theirs.countries)
        or bool(ours.qualifier and theirs.qualifier and ours.qualifier != theirs.qualifier)
    )


def _agreements(ours: Traits, theirs: Traits) -> list[str]:
    # An acronym, or a part of the name, says nothing more than the name does.
    shared = (ours.name_keys & theirs.name_keys) - ours.acronyms - theirs.acronyms
    unrelated = [key for key in shared if not any(key in other for other in shared - {key})]
    tests = {
        "name": ours.label_keys & theirs.name_keys,
        "alias": len(unrelated) > 1 or not ours.label_keys & theirs.name_keys,
        "URL": ours.address and ours.address == theirs.address,
        "country": ours.countries & theirs.countries,
        "category": ours.entity.category and ours.entity.category == theirs.entity.category,
        "description": ours.terms & theirs.terms,
    }
    return [what for what, agrees in tests.items() if agrees]


def _is_clear(ours: Traits, theirs: Traits, agreed: list[str], rivals: Sequence[Traits]) -> bool:
    types, shared_terms = {ours.entity.type, theirs.entity.type}, len(ours.terms & theirs.terms)
    has_namesakes = len(rivals) > 1 or bool(theirs.qualifier)
    if "URL" in agreed:
        return True
    if EntityType.PER in types or types <= {None, "OTHER"}:
        is_full_name = any(has_han(name) or " " in name for name in ours.labels)
        facts = min(shared_terms, 2) + ("country" in agreed) + ("category" in agreed)
        return "name" in agreed and is_full_name and facts >= 2 + has_namesakes
    if "name" not in agreed:  # A subsidiary may list its parent's name as an alias.
        return "country" in agreed and shared_terms > 1
    if shared_terms > 1 or ("alias" in agreed and ("country" in agreed or not has_namesakes)):
        return True
    if not _dominates(theirs, rivals) or ours.has_unread_country:
        return False
    if not types <= PLACES and (
        _has_a_fuller_name(ours, theirs)
        or (not shared_terms and _is_only_a_short_form(ours, theirs))
    ):
        return False
    # Many countries have a Liberal Party, and the most popular one may not be the row's.
    is_doubtful = (
        theirs.qualifier or theirs.entity.type in (None, "OTHER") or ours.countries
    ) or not ours.label_keys & theirs.label_keys
    if has_namesakes and is_doubtful and len(agreed) == 1:
        return False
    if shared_terms or types <= PLACES:
        return True
    # The name is all that agrees, or nearly. It must be a coined one, or nothing may differ.
    forms = ours.legal_forms, theirs.legal_forms
    categories = {ours.entity.category, theirs.entity.category} - {None}
    differences = (
        bool(ours.described_in & theirs.described_in)
        + (all(forms) and not forms[0] & forms[1])
        + (len(categories) > 1)
    )
    return not differences or (
        differences == 1 and not has_namesakes and _is_coined(ours.labels[0])
    )


def _has_a_fuller_name(ours: Traits, theirs: Traits) -> bool:
    """A row "Delta" that is also "Delta Faucet" has said which Delta it is."""
    return any(
        label in fuller
        for fuller in ours.name_keys - theirs.name_keys
        for label in ours.label_keys & theirs.name_keys
    )


def _is_only_a_short_form(ours: Traits, theirs: Traits) -> bool:
    """Whether they share only single words, none of which is the record's main name."""
    shared = (name for name in ours.entity.names() if ours.key(name) in theirs.name_keys)
    return not ours.name_keys & theirs.label_keys and all(
        len(ours.key(name)) <= 2
        if has_han(name)
        else len(without_generic_words(name_words(name))) < 2
        for name in shared
    )


def _dominates(one: Traits, others: Sequence[Traits]) -> bool:
    popularity = one.entity.popularity
    return all(o is one or o.entity.popularity * _DOMINANT < popularity for o in others)


def _is_coined(name: str) -> bool:
    """Whether two bodies are unlikely to have chosen it: it is long, or not of common nouns."""
    words = without_generic_words(name_words(name))
    if has_han(name):
        return len("".join(words)) > 2
    return len(words) > 2 or any(
        len(word) > 4
        and not word.endswith("s")
        and all(zipf_frequency(f"{word}s", lang) < _A_WORD for lang in Language)
        for word in words
    )
