"""What the list of well-known entities says about a query's candidates."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from enlaza.categories import CATEGORIES, Category
from enlaza.document import PLACES, EntityType
from enlaza.kb.entity import Entity
from enlaza.link.background.well_known import WellKnown, fame_weight
from enlaza.link.candidates.candidate import Candidate, Standing, type_cost
from enlaza.link.profiles import Profiles
from enlaza.link.query import Name, Origin, Query

_NAMES_READ = 3
_ANCHORS_TO_HALVE = 200
_LEAST_SHARE = 0.02
_IN_THE_STORY = {False: 30, True: 4}
"""How much likelier an entity of the story's country is, by whether it is a place."""
_COLUMNS = {str(category): at for at, category in enumerate(CATEGORIES)}


class Listed(NamedTuple):
    name: Name
    standing: Standing


def listed_candidates(profiles: Profiles, query: Query) -> tuple[dict[int, Listed], float]:
    """By ref, the KB's records of the rows that the name may mean, and the claim of all such rows.

    A row that the KB lacks still takes its share, which is evidence for NIL.
    """
    found: dict[str, tuple[float, float, Entity, Name]] = {}
    for name, fit, row in _bearers(profiles.known, query) if profiles.known else ():
        weight = fit * fame_weight(row) * _context_weight(row, query)
        if row.id not in found or weight > found[row.id][0]:
            found[row.id] = weight, fit, row, name
    total = sum(weight for weight, *_ in found.values())
    listed: dict[int, Listed] = {}
    for weight, fit, row, name in sorted(found.values(), key=lambda one: -one[0]):
        for ref, sureness in profiles.twins(row).items() if weight > _LEAST_SHARE * total else ():
            listed.setdefault(ref, Listed(name, Standing(row, weight / total, fit, sureness)))
    return listed, sum(weight * fit for weight, fit, *_ in found.values()) / (total or 1)


def weigh_in_anchors(candidates: Collection[Candidate], query: Query) -> None:
    """A KB's counts of what a name links to outweigh the list's guess, once there are enough."""
    total = sum(one.match.anchors for one in candidates)
    if total < _ANCHORS_TO_HALVE / 10:
        return
    trust = total / (total + _ANCHORS_TO_HALVE)
    weights = [
        one.match.anchors
        and one.match.anchors
        * _country_weight(one.profile.entity.type, one.profile.countries, query)
        for one in candidates
    ]
    for one, weight in zip(candidates, weights, strict=True):
        share = (1 - trust) * one.standing.share + trust * weight / sum(weights)
        one.standing = one.standing._replace(share=share)
        one.listed_claim *= 1 - trust


def _country_weight(type_: str | None, countries: Sequence[str], query: Query) -> float:
    return 1 + _IN_THE_STORY[type_ in PLACES] * max(
        map(query.country_weight, countries), default=0.3
    )


def _bearers(known: WellKnown, query: Query) -> Iterator[tuple[Name, float, Entity]]:
    """Those of the name as it is written. Its translations are asked only if that has none."""
    best = query.names[0]
    written = [
        b for name in (query.original or query).best_names() for b in known.bearers(name.text)
    ]
    for row, fit in written:
        yield Name(row.label, Origin.ATTESTED, fit) if query.original else best, fit, row
    if query.original and not any(fit > 0.2 for _, fit in written):
        for name in query.names[:_NAMES_READ]:
            yield from (
                (name, fit * name.trust**0.3 / 2, row) for row, fit in known.bearers(name.text)
            )


def _context_weight(row: Entity, query: Query) -> float:
    if query.categories is None:
        kind = 0.3 ** type_cost(query.type, row.type)
    else:
        same_type = query.type_probability(EntityType(Category(row.category or "").type))
        any_place = sum(map(query.type_probability, sorted(PLACES))) if row.type in PLACES else 0
        kind = (
            0.01 + 0.3 * max(same_type, any_place) + query.categories[_COLUMNS[row.category or ""]]
        )
    return float(_country_weight(row.type, row.countries, query) * kind)
