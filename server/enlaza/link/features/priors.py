"""Features of how well known a candidate is, and of how it was found."""

import math

from enlaza.kb.matching import scheme
from enlaza.kb.names import LANGUAGE_BITS, LISTED, Source
from enlaza.link.candidates.candidate import Fuzziness
from enlaza.link.features.evidence import Evidence
from enlaza.link.features.registry import UNKNOWN, feature, monotone
from enlaza.link.query import Origin


@monotone
def link_probability(e: Evidence) -> float:
    return e.candidate.link_probability


@monotone
def first_pass(e: Evidence) -> float:
    return e.candidate.first_pass


@feature
def popularity(e: Evidence) -> float:
    """1 for rank 100,000, and 1 more for each tenfold step up.

    A rank stays the same when a KB is trimmed or grown.
    """
    return min(max(6 - math.log10(e.profile.rank), 0), 4) if e.profile.rank else UNKNOWN


@feature
def rivals(e: Evidence) -> float:
    """How many candidates fit the name about as well, or better."""
    return sum(rival.cost < e.candidate.cost + 1 for rival in e.rivals) - 1


@feature
def fame(e: Evidence) -> float:
    """Its rank of fame in the list of well-known entities, from 1 to 5, or 0."""
    row = e.candidate.standing.row or e.profile.row
    return row.popularity if row else 0


@monotone
def well_known_share(e: Evidence) -> float:
    """Its share of the name among well-known entities, by their fame, country and category."""
    return e.candidate.standing.share


@monotone
def well_known_fit(e: Evidence) -> float:
    """How well the name fits its row in that list."""
    return e.candidate.standing.fit


@monotone
def well_known_record(e: Evidence) -> float:
    """How sure it is that this record is that row's entity."""
    return e.candidate.standing.sureness


@feature
def own_record(e: Evidence) -> float:
    """Whether its id is the owner's own. An owner lists whom the texts are about, famous or not."""
    return not scheme(e.profile.entity.id)


@feature
def has_title(e: Evidence) -> float:
    """Whether it has a Wikipedia article."""
    return bool(e.profile.entity.titles)


@monotone
def label(e: Evidence) -> float:
    """Whether the name is its label, or all of that before a comma: "Washington, D.C."."""
    start = e.profile.entity.label.partition(",")[0]
    return (
        e.candidate.source == Source.LABEL or start.casefold() == e.candidate.name.text.casefold()
    )


@monotone
def listed(e: Evidence) -> float:
    """Whether the KB has the query's best name for it, give or take a legal form."""
    exact = e.candidate.fuzziness is Fuzziness.EXACT and not shorter_name(e)
    but_for_legal_form = e.candidate.source == Source.SHORTENED and e.dice == 1
    return exact and (bool(e.candidate.source & LISTED) or but_for_legal_form)


@feature
def redirect(e: Evidence) -> float:
    return e.candidate.source in (Source.REDIRECT, Source.DISAMBIGUATION)


@feature
def surname(e: Evidence) -> float:
    return e.candidate.source == Source.SURNAME


@feature
def fuzziness(e: Evidence) -> float:
    return e.candidate.fuzziness


@monotone
def fit(e: Evidence) -> float:
    """How well name and type fit, by the first pass's costs."""
    return -e.candidate.cost


@monotone
def source_count(e: Evidence) -> float:
    return e.candidate.ways + max((e.candidate.match.sources & LISTED).bit_count() - 1, 0)


@feature
def shorter_name(e: Evidence) -> float:
    """Whether only a later, more ambiguous name of the chain found it."""
    return e.candidate.name.origin is Origin.TEXT and e.candidate.name not in e.query.best_names()


@feature
def other_language(e: Evidence) -> float:
    languages = e.candidate.match.languages
    return bool(languages) and not languages & LANGUAGE_BITS[e.query.lang]
