"""The probability that a top candidate is the referent (Monahan et al. 2011, section 4.3)."""

import math
from collections.abc import Iterator, Mapping, Sequence

import msgspec
import numpy as np

from enlaza.document import EntityType, Link, Route, ScoredCandidate, Vote
from enlaza.inference.numeric import Array, Logistic
from enlaza.link.candidates.candidate import Candidate
from enlaza.link.features.definitions import FEATURE_NAMES
from enlaza.link.features.featurizer import FeatureRows
from enlaza.names.similarity import Folded

TOP = 3  # Their footnote 9.
_KEPT = [
    *"listed dice person organization type_agreement".split(),
    *"own_record has_title known_links private_person described_otherwise prose".split(),
]
_COLUMNS = [FEATURE_NAMES.index(name) for name in _KEPT]
_PLACES = {name: at for at, name in enumerate(FEATURE_NAMES)}
NIL_FEATURE_NAMES = ["ranker_odds", "ranker_share", "log_context", *_KEPT]


class NilClassifier(msgspec.Struct, frozen=True):
    logistic: Logistic
    threshold: float
    """At least 0.5, so that no link is more likely wrong than right."""
    mean_confidence: float
    """Over the training mentions that it links."""

    def vote(self, path: Route, name: str, candidates: Sequence[ScoredCandidate]) -> Vote:
        """The most confident candidate, or NIL."""
        ordered = tuple(sorted(candidates, key=lambda one: -one.confidence))
        if not ordered or (best := ordered[0]).confidence < self.threshold:
            return Vote(path, name, candidates=ordered)
        link = Link(best.kb_id, best.label, best.url, best.confidence, path, best.attributes)
        return Vote(path, best.name, link, best.confidence - self.mean_confidence, ordered)


class _Features(Mapping[str, float]):
    """A row of features by name. Few requests ask for them, so no dictionary is made."""

    def __init__(self, row: Array) -> None:
        self._row = row

    def __getitem__(self, name: str) -> float:
        return round(float(self._row[_PLACES[name]]), 4)

    def __iter__(self) -> Iterator[str]:
        return iter(FEATURE_NAMES)

    def __len__(self) -> int:
        return len(FEATURE_NAMES)


def decide(nil: NilClassifier, path: Route, featurized: FeatureRows, scores: Array) -> Vote:
    """Let the NIL classifier judge the ranker's top three."""
    name = featurized.query.names[0].text
    if not featurized.candidates:
        return Vote(path, name)
    top, rows = top_candidates(featurized, scores)
    confidences = nil.logistic.probabilities(rows, NIL_FEATURE_NAMES).round(4).tolist()
    candidates = [
        ScoredCandidate(
            entity.id,
            entity.label,
            confidence,
            _Features(featurized.features[at]),
            entity.address,
            entity.attributes,
            featurized.candidates[at].name.text,
        )
        for confidence, at in zip(confidences, top, strict=True)
        for entity in [featurized.candidates[at].profile.entity]
    ]
    return nil.vote(path, name, candidates)


def top_candidates(featurized: FeatureRows, scores: Array) -> tuple[list[int], Array]:
    """The ranker's top three, and what the classifier reads of each."""
    # These are a handful of numbers, for which arrays are slower.
    values, candidates = scores.tolist(), featurized.candidates
    top = sorted(range(len(values)), key=lambda at: -values[at])[:TOP]
    odds = [math.exp(min(max(value, -30), 30)) for value in values]
    for at in top[1:]:  # Or two records of one entity would share its probability.
        if _are_one(candidates[top[0]], candidates[at]):
            odds[top[0]], odds[at] = odds[top[0]] + odds[at], odds[at] * 1e-3
    total = sum(odds)
    rows = [
        [
            math.log(odds[at] / (1 + max(total - odds[at], 0))),
            odds[at] / total,
            math.log1p(features[_PLACES["context_size"]]),
            *(features[column] for column in _COLUMNS),
        ]
        for at in top
        for features in [featurized.features[at].tolist()]
    ]
    return top, np.array(rows).reshape(len(top), len(NIL_FEATURE_NAMES))


def _are_one(one: Candidate, other: Candidate) -> bool:
    """Whether two records are those of one well-known entity, or of one organisation."""
    if one.standing.row and other.standing.row:
        return one.standing.row.id == other.standing.row.id
    both = one.profile, other.profile
    if any(p.entity.type != EntityType.ORG or p.qualifier.startswith(" (") for p in both):
        return False
    countries = [{*p.countries} for p in both if p.countries]
    is_one_name = len({Folded.of(p.entity.label).bare_key for p in both}) == 1
    return is_one_name and not (len(countries) == 2 and countries[0].isdisjoint(countries[1]))
