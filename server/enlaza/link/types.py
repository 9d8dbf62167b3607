"""Letting a sure link settle its mention's type."""

import numpy as np

from enlaza.document import PLACES, EntityType, Link
from enlaza.link.profiles import Profiles
from enlaza.link.query import Query

_SURE = 0.6
_DOUBT = 0.005
"""Added to each of the tagger's probabilities, since it is sometimes sure and wrong."""


def settled_type(query: Query, link: Link | None, profiles: Profiles) -> EntityType | None:
    """The type that best fits both the tagger's probabilities and the entity."""
    profile = profiles.by_id(link.kb_id) if link and link.confidence >= _SURE else None
    theirs = profile and (profile.row or profile.entity).type
    if not profile or theirs not in tuple(EntityType) or theirs == query.type:
        return query.type
    is_checked = bool(profile.row or profile.entity.category)
    fits = [
        (query.type_probability(ours) + _DOUBT) * _likelihood(ours, theirs, is_checked)
        for ours in EntityType
    ]
    return tuple(EntityType)[int(np.argmax(fits))]


def _likelihood(ours: EntityType, theirs: str | None, is_checked: bool) -> float:
    """How often an entity of one type is mentioned as another: a country may be its team."""
    if ours == theirs:
        return 1
    if EntityType.PER in (ours, theirs):
        return 0.001
    if not is_checked:  # A KB's types for places and bodies are often guessed.
        return 0.5
    if theirs == EntityType.ORG and ours is not EntityType.FAC:  # A body is at most its building.
        return 0.002
    return 0.1 if ours in PLACES and theirs in PLACES else 0.05
