"""Finding the entities that a name may mean (Monahan et al. 2011, 4.1; Mendes et al. 2017, 2.3)."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from enlaza.categories import Category
from enlaza.coreference.addresses import Address
from enlaza.document import PLACES, EntityType, Language
from enlaza.kb.entity import Entity
from enlaza.kb.index import Match
from enlaza.kb.names import Source
from enlaza.link.candidates.candidate import Candidate, Fuzziness, Standing
from enlaza.link.candidates.exact import by_division, by_initial, by_keys
from enlaza.link.candidates.fuzzy import by_pinyin, by_sound, by_spelling
from enlaza.link.candidates.listed import Listed, listed_candidates, weigh_in_anchors
from enlaza.link.candidates.places import places_at
from enlaza.link.candidates.pool import FEW, Pool
from enlaza.link.candidates.words import by_country, by_most_words, by_team, by_words
from enlaza.link.profiles import Profiles
from enlaza.link.query import Name, Origin, Query
from enlaza.names.script import HAN, assumed_language, has_han
from enlaza.names.similarity import Folded
from enlaza.text.terms import Terms

_NAMES_IN_TEXT = 3
_CLEAR = 0.7
"""A well-known entity's share of a name, times its fit, from which looser searches are spared."""


@dataclass(frozen=True, slots=True)
class Hints:
    """Words from the document that may complete a short name."""

    names: Sequence[str] = ()
    terms: Terms = field(default_factory=dict)


_NO_HINTS = Hints()


def find_candidates(
    profiles: Profiles, query: Query, without: Collection[str] = (), hints: Hints = _NO_HINTS
) -> list[Candidate]:
    """Search ever more loosely until there are enough. The likeliest candidate comes first."""
    if query.settled:
        profile = profiles.by_id(query.settled)
        match = Match(profile.ref if profile else 0, Source.LABEL, 0, 0, 0)
        return [Candidate(profile, query.names[0], Fuzziness.EXACT, match, 1, 0)] if profile else []
    pool = Pool(profiles, query, "other_indexes" not in without)
    listed, claim = ({}, 0.0) if "well_known" in without else listed_candidates(profiles, query)
    if query.address and "larger_entity_span" not in without:
        pool.add(query.names[0], Fuzziness.EXACT, places_at(profiles, query.address))
        _add_listed(pool, _at_the_address(pool, listed, query.address))
    if not pool.found:
        _search(pool, listed, without, hints)
    elif listed.keys().isdisjoint(pool.found):  # "Paris, Texas" has no rival, however famous.
        claim = 0
    for ref, candidate in pool.found.items():
        candidate.listed_claim = claim
        if ref in listed:
            candidate.standing = listed[ref].standing
    weigh_in_anchors(pool.found.values(), query)
    for candidate in pool.found.values():
        candidate.is_clear = _is_clear(candidate.standing, query)
    return pool.ranked()


def search_entities(profiles: Profiles, text: str, limit: int) -> list[Entity]:
    """The entity with this id, and then those that the text finds as a name."""
    query = Query((Name(text),), None, assumed_language(text))
    by_name = [one.profile for one in find_candidates(profiles, query)]
    by_id = profiles.kb.resolve(text)
    found = dict.fromkeys([profiles.by_id(by_id.id) if by_id else None, *by_name])
    return [profile.entity for profile in found if profile][:limit]


def _search(pool: Pool, listed: dict[int, Listed], without: Collection[str], hints: Hints) -> None:
    query, best, known = pool.query, pool.query.names[0], pool.profiles.known
    in_text, in_english = best.origin is Origin.TEXT, query.lang is Language.EN
    names = query.names[: _NAMES_IN_TEXT if in_text else None]
    as_written, *_ = (by_keys(pool, name, hints.names) for name in names)
    if in_text and query.type in PLACES and HAN.fullmatch(best.text):
        by_initial(pool, best)
    if in_english:  # The list is a dictionary too, which is for the translated path to use.
        _add_listed(pool, listed)
    if query.type in PLACES and not has_han(best.text):
        by_division(pool, best)
    if known and in_english and "word_search" not in without:
        by_team(pool, best, known.countries, hints.terms)
    if any(_is_clear(standing, query) for _, standing in listed.values()):
        return
    if "word_search" not in without:
        for name in query.best_names() if as_written < FEW else ():
            by_words(pool, name, hints.names)
        if known and in_english and query.type is not EntityType.PER:
            for name in names[: 1 if in_text else 2]:
                by_country(pool, name, known.countries)
    if "fuzzy_search" not in without and not as_written:
        _search_loosely(pool)


def _search_loosely(pool: Pool) -> None:
    query, best = pool.query, pool.query.names[0]
    if query.type is EntityType.PER and not has_han(best.text):
        by_sound(pool, best)
    if best.origin is Origin.TEXT:  # A translator has already tried the KB's near names.
        for name in query.best_names():
            by_spelling(pool, name)
        if len(pool.found) < FEW:
            by_most_words(pool, best)
    elif query.original and query.type not in PLACES and has_han(query.original.names[0].text):
        by_pinyin(pool, query.original.names[0].text)


def _add_listed(pool: Pool, listed: dict[int, Listed]) -> None:
    for ref, (name, _) in listed.items():
        if profile := pool.profiles.of(ref):
            pool.add(name, Fuzziness.WELL_KNOWN, [Match(ref, 0, 0, 0, profile.entity.popularity)])


def _at_the_address(pool: Pool, listed: dict[int, Listed], address: Address) -> dict[int, Listed]:
    """Where the KB has a place of this name in the country, a well-known one there is its rival."""
    known = pool.profiles.known
    codes = known.countries.among(Folded.of(address.region).words) if known and pool.found else []
    return {
        ref: one
        for ref, one in listed.items()
        if not address.means_region
        and one.standing.row
        and {*codes} & {*one.standing.row.countries}
    }


def _is_clear(standing: Standing, query: Query) -> bool:
    """Whether a well-known entity fits the name, the category and the country."""
    row = standing.row
    if not row or standing.share * standing.fit * standing.sureness < _CLEAR:
        return False
    is_abroad = bool(query.countries and row.countries) and not any(
        map(query.country_weight, row.countries)
    )
    if row.type == EntityType.ORG and is_abroad:
        return False
    return (
        row.type == EntityType.PER
        or query.category_probability(Category(row.category or "")) > _CLEAR
    )
