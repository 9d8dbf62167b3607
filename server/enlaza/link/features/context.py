"""Features of types, and of how the candidate fits the rest of the document."""

import math

from enlaza.document import PLACES, EntityType, Language
from enlaza.link.candidates.candidate import type_cost
from enlaza.link.features.evidence import Evidence
from enlaza.link.features.registry import UNKNOWN, feature, monotone
from enlaza.names.frequency import zipf_frequency
from enlaza.names.keys import name_key
from enlaza.text.terms import Terms, truncated


@feature
def person(e: Evidence) -> float:
    return e.query.type is EntityType.PER


@feature
def organization(e: Evidence) -> float:
    return e.query.type is EntityType.ORG


@monotone
def type_agreement(e: Evidence) -> float:
    return -type_cost(e.query.type, e.profile.entity.type)


@feature
def place_candidate(e: Evidence) -> float:
    return e.profile.entity.type in PLACES


@feature
def concept_candidate(e: Evidence) -> float:
    """If it is no person, body or place, how common its name is: "Second", "house music"."""
    english = e.profile.entity.type in (None, "OTHER") and e.profile.label(Language.EN)
    return min((zipf_frequency(w, Language.EN) for w in english.words), default=0) if english else 0


@monotone
def type_probability(e: Evidence) -> float:
    """The tagger's probability of the candidate's type."""
    theirs = (e.profile.row or e.profile.entity).type
    return (
        e.query.type_probability(EntityType(theirs))
        if theirs not in (None, "OTHER") and theirs
        else UNKNOWN
    )


@feature
def story_country(e: Evidence) -> float:
    """How much the rest of the document is about the candidate's country."""
    weights = e.query.countries
    return (
        max((weights.get(c, 0) for c in e.profile.countries), default=UNKNOWN) if weights else -0.5
    )


@monotone
def near_country(e: Evidence) -> float:
    """How near to the name the candidate's country is mentioned."""
    return max((e.query.near_countries.get(code, 0) for code in e.profile.countries), default=0)


@feature
def near_other_country(e: Evidence) -> float:
    own = e.profile.countries
    return max(
        (near for c, near in e.query.near_countries.items() if own and c not in own), default=0
    )


@monotone
def link_similarity(e: Evidence) -> float:
    return e.graph.link_similarity


@monotone
def link_combo(e: Evidence) -> float:
    return (e.graph.link_similarity + e.candidate.link_probability) / 2


@monotone
def cooccurrence(e: Evidence) -> float:
    return e.graph.cooccurrence


@monotone
def coherence(e: Evidence) -> float:
    return e.graph.coherence


@feature
def context_size(e: Evidence) -> float:
    return e.graph.context


@feature
def known_links(e: Evidence) -> float:
    """Sharing no link counts for little against an entity that has few."""
    return math.log1p(min(e.profile.neighbours[1], 200))


@monotone
def larger_entity_span(e: Evidence) -> float:
    """Whether it goes with the name next to it, by its title or a link: "Springfield, Illinois"."""
    known = name_key(e.profile.qualifier) if e.passage.beside else ""
    titled = any(len(other.key) > 2 and other.key in known for other in e.passage.beside)
    return titled or e.graph.linked_beside


@monotone
def other_names(e: Evidence) -> float:
    """Whether the document calls it by another name too."""
    keys = {name.key for name in e.profile.names_like(e.name)} - {
        e.name.key,
        name_key(e.candidate.name.text),
    }
    return max(not keys.isdisjoint(e.passage.name_keys), e.graph.first_elsewhere)


def _similarity(e: Evidence, theirs: Terms) -> float:
    if not (shared := theirs.keys() & e.passage.terms.keys()):
        return 0 if theirs else UNKNOWN
    own = map(truncated, (*e.name.words, *e.closest.words))
    return math.fsum(theirs[term] ** 2 for term in shared.difference(own))


@feature
def search_similarity(e: Evidence) -> float:
    """How much of its text or description the document repeats."""
    return _similarity(e, e.profile.terms)


@feature
def qualifier_similarity(e: Evidence) -> float:
    return _similarity(e, e.profile.qualifier_terms)
