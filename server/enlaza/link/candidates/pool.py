"""The candidates that a query's searches have found so far."""

import math
from collections import Counter
from collections.abc import Iterable

from enlaza.document import EntityType
from enlaza.kb.index import Match
from enlaza.kb.names import LANGUAGE_BITS
from enlaza.link.candidates.candidate import (
    Candidate,
    Fuzziness,
    search_cost,
    source_cost,
    type_cost,
)
from enlaza.link.profiles import Profile, Profiles
from enlaza.link.query import Name, Origin, Query
from enlaza.names.script import is_all_han
from enlaza.names.similarity import Folded
from enlaza.names.sounds import pinyin

FEW = 10
MOST = 50

_COMPLETED_PRIOR = 0.15
"""The document has singled such a candidate out, however obscure it is."""
_CROWD = 6
_IN_THE_STORY = 3
"""Nats for being of the story's country, among a crowd of parliaments or of towns of one name."""


class Pool:
    def __init__(self, profiles: Profiles, query: Query, other_languages: bool) -> None:
        self.profiles, self.query, self._other_languages = profiles, query, other_languages
        self._ways: Counter[int] = Counter()
        self.found: dict[int, Candidate] = {}

    def lookup(self, key: str) -> list[Match]:
        """Another language's names count only where this one's are few."""
        matches = self.profiles.lookup(key) if key else []
        own = [match for match in matches if match.languages & LANGUAGE_BITS[self.query.lang]]
        return matches if self._other_languages and len(own) < FEW else own

    def add(self, name: Name, fuzziness: Fuzziness, matches: Iterable[Match]) -> None:
        """A candidate that is found again keeps the cheapest way in which it was found."""
        if not (matches := list(matches)):
            return
        counts = [m.anchors for m in matches]
        counts = counts if any(counts) else [m.popularity for m in matches]
        total, base = sum(counts), search_cost(self.query, name, fuzziness)
        for match, count in zip(matches, counts, strict=True):
            profile = self.profiles.of(match.ref)
            if profile and not self._reads_differently(name, profile):
                self._ways[match.ref] += 1
                cost = base + source_cost(match) + type_cost(self.query.type, profile.entity.type)
                if match.ref not in self.found or cost < self.found[match.ref].cost:
                    share = count / total if total else 1 / len(matches)
                    self.found[match.ref] = Candidate(profile, name, fuzziness, match, share, cost)

    def _reads_differently(self, name: Name, profile: Profile) -> bool:
        """A Chinese name has one reading: 李强 is not 李克强, however alike in English."""
        original = self.query.original
        if not original or original.type is not EntityType.PER or name.origin is Origin.ATTESTED:
            return False
        key = Folded.of(original.names[0].text).key
        is_chinese = len(key) in (2, 3) and is_all_han(key) and profile.is_chinese
        return is_chinese and pinyin(key) not in profile.readings

    def ranked(self) -> list[Candidate]:
        """The first pass. Anchors outweigh popularity, which orders the entities that have none."""
        found = self.found.values()
        fame = max((one.match.popularity for one in found), default=0) or 1
        anchors = max((one.match.anchors for one in found), default=0)
        for one in found:
            prior = one.match.popularity / fame
            prior = (one.match.anchors + prior) / (anchors + 1) if anchors else prior
            floor = _COMPLETED_PRIOR * (one.fuzziness is Fuzziness.COMPLETED)
            prior = max(prior, floor, one.standing.share * one.standing.sureness)
            one.ways, one.first_pass = (
                self._ways[one.match.ref],
                0.8 * math.log(prior + 1e-4) - one.cost,
            )
            if (
                len(found) > _CROWD
                and self.query.countries
                and self.query.type is not EntityType.PER
            ):
                weights = map(self.query.country_weight, one.profile.countries)
                one.first_pass += _IN_THE_STORY * (max(weights, default=0.3) - 0.6)
        return sorted(found, key=lambda one: (-one.first_pass, one.profile.entity.id))[:MOST]
