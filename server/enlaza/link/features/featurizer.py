"""From a document's queries to their candidates and features, a passage at a time."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from enlaza.document import EntityType, Language
from enlaza.inference.numeric import Array
from enlaza.kb.matching import scheme
from enlaza.link.candidates.candidate import Candidate
from enlaza.link.candidates.search import Hints, find_candidates
from enlaza.link.features.definitions import describe
from enlaza.link.features.evidence import Evidence, Passage, gather
from enlaza.link.features.graph import GraphFeatures, beliefs, graph_features
from enlaza.link.features.vectors import Vectorizer, Vectors
from enlaza.link.profiles import Profiles
from enlaza.link.query import Query
from enlaza.names.keys import name_key
from enlaza.names.similarity import Folded
from enlaza.steps import Steps, map_in_steps
from enlaza.text.terms import Terms, terms

SHORTLIST = 10  # Mendes et al. 2017, "Coherence re-rank".
_HOPELESS, _HOPELESS_IF_CLEAR = 5, 2.5
"""A candidate that is this many nats behind the best after the first pass is dropped."""
_HOPELESS_WITH_PLACE = 6
"""So is one whose nats behind and place add up to more. In training, 1 right link in 2,000 was."""
_PASSAGE = 48
"""A query is compared only with those of its passage, this many, so that time stays linear."""
_MARGIN = 16
_QUERIES_A_STEP = 24
_HINTED_PLACES = 2


@dataclass(frozen=True, slots=True)
class FeatureRows:
    """A query with its shortlist, and their features a row each."""

    query: Query
    candidates: Sequence[Candidate]
    features: Array
    vectors: Vectors | None = None


@dataclass(frozen=True, slots=True)
class Featurizer:
    profiles: Profiles
    without: Collection[str] = ()
    vectorizer: Vectorizer | None = None

    def candidates(
        self, queries: Sequence[Query], text_terms: Terms
    ) -> Steps[list[list[Candidate]]]:
        places = Counter({q.names[0].text: q.mentions for q in queries if q.type is EntityType.GPE})
        usual = [name for name, _ in places.most_common(_HINTED_PLACES)]

        def find(query: Query) -> list[Candidate]:
            # "Maine" does not mean the town before it.
            beside = () if query.address and query.address.means_region else query.beside[:2]
            hints = [queries[at].names[0].text for at in beside]
            # In English, the search adds the story's country itself.
            hints += usual if query.type is EntityType.ORG and query.lang is not Language.EN else []
            distinct = Hints([*dict.fromkeys(hints)], text_terms)
            return find_candidates(self.profiles, query, self.without, distinct)

        return map_in_steps(find, queries, _QUERIES_A_STEP)

    def featurize(self, queries: Sequence[Query], text_terms: Terms) -> Steps[list[FeatureRows]]:
        shortlists = [*map(_shortlist, (yield from self.candidates(queries, text_terms)))]
        keys = {name_key(name.text) for query in queries for name in query.names}
        featurized: list[FeatureRows] = []
        for start in range(0, len(queries), _PASSAGE):
            own = range(start, min(start + _PASSAGE, len(queries)))
            featurized += self._passage(own, queries, shortlists, text_terms, keys)
            yield
        return featurized

    def _passage(
        self,
        own: range,
        queries: Sequence[Query],
        shortlists: Sequence[Sequence[Candidate]],
        text_terms: Terms,
        keys: set[str],
    ) -> Iterator[FeatureRows]:
        around = [*range(max(own.start - _MARGIN, 0), min(own.stop + _MARGIN, len(queries)))]
        seen = [*dict.fromkeys([*own, *around, *(b for at in own for b in queries[at].beside[:2])])]
        place = {at: number for number, at in enumerate(seen)}
        graph = graph_features(
            [shortlists[at] for at in seen],
            [[place[b] for b in queries[at].beside if b in place] for at in seen],
        )
        labels = {at: _likely_label(shortlists[at]) for at in seen}
        known = self.profiles.known
        assert known
        all_terms = {**text_terms, **terms(" ".join(labels.values()), Language.EN)}
        asked = [[] if queries[at].settled else shortlists[at] for at in own]
        vectors: Sequence[Vectors | None] = [None] * len(own)
        if self.vectorizer:
            vectors = self.vectorizer.of(queries[own.start : own.stop], asked)

        def evidence(
            at: int, shortlist: Sequence[Candidate], its_graph: Sequence[GraphFeatures]
        ) -> list[Evidence]:
            query = queries[at]
            names = [n for b in query.beside[:2] for n in (queries[b].names[0].text, labels[b])]
            passage = Passage(all_terms, keys, [*map(Folded.of, names)])
            return gather(query, passage, shortlist, its_graph, known.countries)

        gathered = [
            evidence(*one) if one[1] else [] for one in zip(own, asked, graph, strict=False)
        ]
        features = describe(gathered, self.without)
        return map(FeatureRows, queries[own.start : own.stop], asked, features, vectors)


def _shortlist(found: Sequence[Candidate]) -> list[Candidate]:
    """An owner's own record does not lose by its place, since its popularity is only a guess."""
    gap = _HOPELESS_IF_CLEAR if found and found[0].is_clear else _HOPELESS
    return [
        one
        for place, one in enumerate(found[:SHORTLIST])
        if (behind := found[0].first_pass - one.first_pass) < gap
        and (behind + place <= _HOPELESS_WITH_PLACE or not scheme(one.profile.entity.id))
    ]


def _likely_label(candidates: Sequence[Candidate]) -> str:
    return candidates[0].profile.entity.label if candidates and beliefs(candidates)[0] > 0.3 else ""
