"""Wikidata's best-known people, organisations and places, by QRank's page views.

Statements come from the query service, a thousand items at a time, so that the API is asked only
for the names of the entities that are kept.
"""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median

from msgspec.structs import replace

from enlaza.document import EntityType
from enlaza.kb.entity import Entity
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.matching import scheme
from enlaza.kb.sources.wikimedia.classes import Hierarchy
from enlaza.kb.sources.wikimedia.items import INSTANCE_OF, LINKING_PROPERTIES, SUBCLASS_OF
from enlaza.kb.sources.wikimedia.qrank import download_ranking, ranked
from enlaza.kb.sources.wikimedia.web import Web
from enlaza.kb.sources.wikimedia.wikidata import IDS_A_QUERY, IDS_A_REQUEST, Wikidata
from enlaza.progress import track
from enlaza.steps import chunks

log = logging.getLogger(__name__)

_OCCUPATION, _COUNTRY_CODE = "P106", "P297"
_COUNTRIES = ("P17", "P27", "P495")
"""Country, citizenship and country of origin."""
_OTHER_IDS = {"P1566": "geonames", "P300": "iso3166", _COUNTRY_CODE: "iso3166"}
"""The ids by which the starter KB knows places."""
_PROPERTIES = [
    *dict.fromkeys([INSTANCE_OF, _OCCUPATION, *_COUNTRIES, *_OTHER_IDS, *LINKING_PROPERTIES])
]
_MOST_COUNTRIES = 4
"""What lies in more of them, such as an ocean, belongs to none."""


@dataclass(frozen=True, slots=True)
class Endpoints:
    api: str
    sparql: Sequence[str]
    ranks: str


@dataclass(frozen=True, slots=True)
class _Chosen:
    type: str
    views: int
    statements: dict[str, list[str]]

    def values(self, *properties: str) -> list[str]:
        return [*dict.fromkeys(v for name in properties for v in self.statements.get(name, ()))]


def pull_entities(web: Web, endpoints: Endpoints, top: int, work: Path) -> Iterator[Entity]:
    """Their popularity is their page views."""
    wikidata = Wikidata(web, endpoints.api, endpoints.sparql, work / "replies")
    download_ranking(web, endpoints.ranks, ranks := work / "downloads/qrank.csv.gz")

    def values_of(ids: Sequence[str], property_: str) -> dict[str, list[str]]:
        return {id_: found for (id_, _), found in wikidata.statements(ids, [property_]).items()}

    hierarchy = Hierarchy(lambda classes: values_of(classes, SUBCLASS_OF))
    typed = islice(_typed(wikidata, hierarchy, ranked(ranks)), top)
    chosen = dict(track(typed, "Choosing", "entities", top))
    if len(chosen) < top:
        log.warning("The ranking has only %s such entities.", f"{len(chosen):,}")
    hierarchy.learn(name for one in chosen.values() for name in one.values(_OCCUPATION))
    countries = {country for one in chosen.values() for country in one.values(*_COUNTRIES)}
    codes = values_of(sorted(countries), _COUNTRY_CODE)

    for ids in track([*chunks([*chosen], IDS_A_REQUEST)], "Fetching names", "requests"):
        for asked, item in wikidata.items(ids).items():
            # An item that was merged into another since is answered by that one.
            if asked in chosen and item.id == asked and any((named := item.entity()).names()):
                one = chosen[asked]
                links = [link for link in one.values(*LINKING_PROPERTIES) if link in chosen]
                yield replace(_described(named, one, hierarchy, codes), links=links)


def fitted_to(base: KnowledgeBase, entities: Sequence[Entity]) -> Iterator[Entity]:
    """Put page views on the base's scale, by their usual ratio in the entities that both have."""
    known = {
        entity.id: record
        for entity in entities
        for other in [entity.id, *replace(entity, same_as=[]).other_ids()][::-1]
        if (record := base.resolve(other))
    }
    ratios = [
        known[entity.id].popularity / entity.popularity
        for entity in entities
        if entity.id in known and entity.popularity and known[entity.id].popularity
    ]
    ours = max((entity.popularity for entity in entities), default=0)
    theirs = max(float(segment.popularities.max(initial=0)) for segment in base.segments)
    scale = median(ratios) if ratios else theirs / ours if ours and theirs else 1
    for entity in entities:
        record = known.get(entity.id)
        is_classified = record and record.category
        # A city and its district may share a code, and their QIDs still tell them apart.
        holders = zip(entity.same_as, map(base.resolve, entity.same_as), strict=True)
        yield replace(
            entity,
            type=record.type if record and is_classified else entity.type,
            category=None if is_classified else entity.category,
            popularity=max(entity.popularity * scale, record.popularity if record else 0),
            same_as=[other for other, e in holders if not e or scheme(e.id) != scheme(entity.id)],
        )


def _typed(
    wikidata: Wikidata, hierarchy: Hierarchy, ranking: Iterator[tuple[str, int]]
) -> Iterator[tuple[str, _Chosen]]:
    """Those that have one of our types."""
    while views := dict(islice(ranking, IDS_A_QUERY)):
        found = wikidata.statements([*views], _PROPERTIES)
        hierarchy.learn(name for id_ in views for name in found.get((id_, INSTANCE_OF), ()))
        for id_, count in views.items():
            type_ = hierarchy.type_of(found.get((id_, INSTANCE_OF), ()))
            if type_ and type_ in tuple(EntityType):
                own = {name: found[id_, name] for name in _PROPERTIES if (id_, name) in found}
                yield id_, _Chosen(type_, count, own)


def _described(
    entity: Entity, chosen: _Chosen, hierarchy: Hierarchy, codes: dict[str, list[str]]
) -> Entity:
    countries = chosen.values(_COUNTRY_CODE) or [
        *dict.fromkeys(code for item in chosen.values(*_COUNTRIES) for code in codes.get(item, ()))
    ]
    return replace(
        entity,
        type=chosen.type,
        popularity=chosen.views,
        category=(
            hierarchy.calling_of(chosen.values(_OCCUPATION), entity.descriptions.get("en", ""))
            if chosen.type == EntityType.PER
            else hierarchy.category_of(chosen.values(INSTANCE_OF), chosen.type)
        ),
        countries=countries if len(countries) <= _MOST_COUNTRIES else [],
        same_as=[f"{to}:{code}" for name, to in _OTHER_IDS.items() for code in chosen.values(name)],
    )
