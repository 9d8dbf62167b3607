"""The probability that a top candidate is the referent (Monahan et al. 2011, section 4.3)."""

from collections.abc import Sequence

import msgspec
import numpy as np

from enlaza.document import ScoredCandidate
from enlaza.inference.numeric import Array, Logistic
from enlaza.link.features.definitions import FEATURE_NAMES

TOP = 3  # Their footnote 9.
_KEPT = "listed dice person organization popularity type_agreement".split()
_COLUMNS = [FEATURE_NAMES.index(name) for name in _KEPT]
_CONTEXT = FEATURE_NAMES.index("context_size")
NIL_FEATURE_NAMES = ["ranker_odds", "ranker_share", "log_context", *_KEPT]


class NilClassifier(msgspec.Struct, frozen=True):
    logistic: Logistic
    threshold: float
    mean_confidence: float
    """Over the training mentions that it links."""

    def accepts(self, top: Sequence[ScoredCandidate]) -> bool:
        """Weigh the best candidate against NIL alone: a close second is no reason for NIL."""
        nothing = max(1 - sum(candidate.confidence for candidate in top), 0)
        return top[0].confidence >= self.threshold * (top[0].confidence + nothing)


def top_candidates(features: Array, scores: Array) -> tuple[list[int], Array]:
    """The ranker's top three, and what the classifier reads of each."""
    top = np.argsort(-scores, kind="stable")[:TOP]
    odds = np.exp(scores.clip(-30, 30))
    others = (odds.sum() - odds[top]).clip(0)
    shares, context = odds[top] / odds.sum(), np.log1p(features[top, _CONTEXT])
    columns = np.log(odds[top] / (1 + others)), shares, context, features[top][:, _COLUMNS]
    return top.tolist(), np.column_stack(columns)
