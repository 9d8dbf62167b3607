"""Finding the entities that a name may mean (Monahan et al. 2011, 4.1; Mendes et al. 2017, 2.3)."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from enlaza.coreference.addresses import Address
from enlaza.document import PLACES, EntityType
from enlaza.kb.entity import Entity
from enlaza.kb.index import Match
from enlaza.kb.names import LANGUAGE_BITS, LISTED, Source
from enlaza.link.candidates.candidate import (
    Candidate,
    Fuzziness,
    search_cost,
    source_cost,
    type_cost,
)
from enlaza.link.candidates.completion import completion
from enlaza.link.candidates.guards import is_mere_namesake
from enlaza.link.candidates.places import places_at
from enlaza.link.profiles import Profiles
from enlaza.link.query import Name, Origin, Query
from enlaza.names.frequency import zipf_frequency
from enlaza.names.keys import mainland, name_key, name_words, split_han
from enlaza.names.script import HAN, HAN_LANGUAGE, assumed_language, has_han
from enlaza.names.similarity import Folded
from enlaza.names.sounds import pinyin, sound
from enlaza.names.variants import (
    bare_key,
    one_edit_away,
    spelt_out,
    traditional,
    variant_keys,
    without_generic_words,
)
from enlaza.text.terms import Terms

MOST = 50
_PER_KEY = 20
_PER_SEARCH = 12
_NAMES_IN_TEXT = 3
_FEW = 10
_FUZZY_LENGTHS = range(5, 40)
_MOST_WORDS = 8
_COMPLETIONS = 60
_COMPLETION_GAIN = 15
_ORDINARY_WORD = 4.0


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
    search, best = _Search(profiles, query, without), query.names[0]
    in_text = best.origin is Origin.TEXT
    if query.address and "larger_entity_span" not in without:
        search.by_address(best, query.address)
        if search.found:  # "Paris, Texas" has no rival, however famous.
            return search.ranked()
    for name in query.names[: _NAMES_IN_TEXT if in_text else None]:
        search.by_keys(name, hints.names)
    if in_text and query.type in PLACES and HAN.fullmatch(best.text):
        search.by_initial(best)
    if "word_search" not in without and search.listed < _FEW:
        for name in query.best_names():
            search.by_words(name, hints)
    # A translator has already tried the KB's near names.
    if "fuzzy_search" not in without and in_text and not search.listed:
        for name in query.best_names():
            search.by_spelling(name)
        if len(search.found) < _FEW:
            search.by_most_words(best)
    return search.ranked()


def search_entities(profiles: Profiles, text: str, limit: int) -> list[Entity]:
    """The entity with this id, and then those that the text finds as a name."""
    query = Query((Name(text),), None, assumed_language(text))
    by_name = [one.profile for one in find_candidates(profiles, query)]
    found = dict.fromkeys([profiles.by_id(text), *by_name])
    return [profile.entity for profile in found if profile][:limit]


class _Search:
    def __init__(self, profiles: Profiles, query: Query, without: Collection[str]) -> None:
        self._profiles, self._kb, self._query = profiles, profiles.kb, query
        self._other_languages = "other_indexes" not in without
        self._guarded = "namesake_guards" not in without
        self._ways: Counter[int] = Counter()
        self.found: dict[int, Candidate] = {}
        self.listed = 0
        """How many entities list the best name as it is written."""

    def by_keys(self, name: Name, hints: Sequence[str]) -> None:
        words = name_words(name.text)
        keys = dict.fromkeys(("".join(words), name_key(mainland(name.text))), Fuzziness.EXACT)
        keys.setdefault(name_key(traditional(name.text)), Fuzziness.EXACT)
        if not has_han(name.text):  # With or without a legal form or an article, it is one name.
            keys.setdefault(bare_key(words), Fuzziness.EXACT)
            keys.setdefault(spelt_out(words), Fuzziness.EXACT)
        larger = ["".join(words) + name_key(hint) for hint in hints]
        for key in (*variant_keys(words, self._query.type), *larger):
            keys.setdefault(key, Fuzziness.VARIANT)
        for key, fuzziness in keys.items():
            matches = self._lookup(key)
            if not _is_acronym(name):
                matches = [match for match in matches if match.sources != Source.ACRONYM]
            if fuzziness is Fuzziness.EXACT and name is self._query.names[0]:
                self.listed += sum(bool(match.sources & LISTED) for match in matches)
            self._add(name, fuzziness, matches)

    def by_address(self, name: Name, address: Address) -> None:
        self._add(name, Fuzziness.EXACT, places_at(self._profiles, address))

    def by_initial(self, name: Name) -> None:
        """One character stands for the best-known place that it can shorten: 美, 华, 港."""
        key, options = name_key(name.text), []
        listed = {match.ref for match in self._lookup(key) if match.sources & LISTED}
        for ref in {*listed, *self._kb.search_words([key], _COMPLETIONS)}:
            profile = self._profiles.of(ref)
            label = profile and profile.label(HAN_LANGUAGE)
            if profile and label and profile.entity.type in PLACES:
                fit = 4 if ref in listed else {0: 2, 1: 1}.get(label.key.find(key), 0)
                options += [(fit * profile.entity.popularity, label.key)] if fit else []
        for _, full in sorted(options)[-1:]:
            self._add(Name(full, Origin.SPELT_OUT), Fuzziness.EXACT, self._lookup(full)[:1])

    def by_words(self, name: Name, hints: Hints) -> None:
        words, query = self._words(name), self._query
        self._add(name, Fuzziness.ALL_WORDS, self._word_matches(words))
        if query.type is EntityType.PER or not words:
            return
        completed = [
            m for hint in hints.names for m in self._word_matches(words, Folded.of(hint).words)
        ]
        folded = Folded.of(name.text)
        ordinary = min(zipf_frequency(word, query.lang) for word in name_words(name.text))
        if query.type is EntityType.ORG and ordinary > _ORDINARY_WORD:
            completed += [
                match
                for match in self._word_matches(words, limit=_COMPLETIONS)
                if (profile := self._profiles.of(match.ref))
                and completion(folded, profile, hints.terms, query.lang)
            ]
        for match in dict.fromkeys(completed):
            profile = self._profiles.of(match.ref)
            support = completion(folded, profile, hints.terms, query.lang) if profile else 0
            self._add(name, Fuzziness.COMPLETED, [match], -min(_COMPLETION_GAIN * support, 2))

    def by_spelling(self, name: Name) -> None:
        key = name_key(name.text)
        if is_han := has_han(key):
            keys = [sound(key), sound(name_key(mainland(name.text)))] if len(key) > 1 else []
        else:
            words = name_words(name.text) if len(key) in _FUZZY_LENGTHS else []
            keys = self._kb.known(one_edit_away(words, self._query.lang))
        matches = {match.ref: match for key in keys for match in self._lookup(key)}
        profiles = [*filter(None, map(self._profiles.of, matches))]
        varying = [matches[one.ref] for one in profiles if not (is_han and one.is_chinese)]
        self._add(name, Fuzziness.MISSPELT, varying)
        if len(key) > 2 and is_han:  # Homophones are one name: 钱钟书 and 钱锺书.
            same = [matches[one.ref] for one in profiles if pinyin(key) in one.readings]
            self._add(name, Fuzziness.VARIANT, same)

    def by_most_words(self, name: Name) -> None:
        words = self._words(name)
        if not has_han(name.text) or len(words) == len(name_words(name.text)):
            parts = [words[:at] + words[at + 1 :] for at in range(len(words))]
        else:
            parts = [words[:-2], words[2:], words[:-1], words[1:]] if len(words) > 3 else []
        for part in parts if 1 < len(words) <= _MOST_WORDS else ():
            self._add(name, Fuzziness.MOST_WORDS, self._word_matches(part, limit=_PER_SEARCH // 3))

    def ranked(self) -> list[Candidate]:
        """Anchors outweigh popularity, which only orders the entities that have none."""
        found = self.found.values()
        fame = max((one.match.popularity for one in found), default=0) or 1
        anchors = max((one.match.anchors for one in found), default=0)

        def first_pass(one: Candidate) -> float:
            prior = one.match.popularity / fame
            prior = (one.match.anchors + prior) / (anchors + 1) if anchors else prior
            return 0.8 * math.log(prior + 1e-4) - one.cost

        scored = [
            replace(one, ways=self._ways[one.match.ref], first_pass=first_pass(one))
            for one in found
        ]
        return sorted(scored, key=lambda one: (-one.first_pass, one.profile.entity.id))[:MOST]

    def _words(self, name: Name) -> list[str]:
        words = without_generic_words(name_words(name.text))
        telling = [w for w in words if has_han(w) or zipf_frequency(w, self._query.lang) < 6.5]
        return split_han(telling)

    def _lookup(self, key: str) -> list[Match]:
        """Another language's names count only where this one's are few."""
        matches = self._kb.lookup(key, _PER_KEY) if key else []
        own = [match for match in matches if match.languages & LANGUAGE_BITS[self._query.lang]]
        return matches if self._other_languages and len(own) < _FEW else own

    def _word_matches(
        self, words: Sequence[str], more: Sequence[str] = (), limit: int = _PER_SEARCH
    ) -> list[Match]:
        """The entities with a name that has all the words. Han characters keep their order."""
        wanted, is_han = {*words, *more}, has_han("".join(words))
        gap = "" if self._query.type is EntityType.PER else ".*"
        in_order = re.compile(gap.join(words) if is_han else "")
        refs = self._kb.search_words(wanted, limit * (1 + is_han)) if wanted else ()
        return [
            Match(profile.ref, 0, 0, 0, profile.entity.popularity)
            for profile in filter(None, map(self._profiles.of, refs))
            if any(
                wanted.issubset(n.words) and in_order.search(n.key) for n in profile.names(is_han)
            )
        ][:limit]

    def _add(
        self, name: Name, fuzziness: Fuzziness, matches: Iterable[Match], extra_cost: float = 0
    ) -> None:
        matches = list(matches)
        counts = [m.anchors for m in matches]
        counts = counts if any(counts) else [m.popularity for m in matches]
        total, query = sum(counts), self._query
        base = search_cost(query, name, fuzziness) + extra_cost
        for match, count in zip(matches, counts, strict=True):
            if not (profile := self._profiles.of(match.ref)):
                continue
            if self._guarded and is_mere_namesake(query, name, profile):
                continue
            self._ways[match.ref] += 1
            cost = base + source_cost(match) + type_cost(query.type, profile.entity.type)
            if match.ref not in self.found or cost < self.found[match.ref].cost:
                share = count / total if total else 1 / len(matches)
                self.found[match.ref] = Candidate(profile, name, fuzziness, match, share, cost)


def _is_acronym(name: Name) -> bool:
    return name.origin is not Origin.TEXT or sum(map(str.isupper, name.text)) > 1
