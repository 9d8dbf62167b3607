"""All the features (Monahan et al. 2011, section 4.2; Mendes et al. 2017, section 2.3).

None depends on the size or scale of the KB.
"""

from collections.abc import Collection, Sequence

import numpy as np

from enlaza.inference.numeric import Array
from enlaza.link.features import context, contradictions, priors, spelling, translations
from enlaza.link.features.evidence import Evidence
from enlaza.link.features.registry import FEATURES as _REGISTERED
from enlaza.link.features.registry import MONOTONE as _MONOTONE

_MODULES = [m.__name__ for m in (priors, spelling, contradictions, context, translations)]
FEATURES = sorted(_REGISTERED, key=lambda function: _MODULES.index(function.__module__))
CONTRADICTIONS = [f.__name__ for f in FEATURES if f.__module__ == contradictions.__name__]

# These also get a `_lead` feature: the gap between the candidate and its best rival.
_COMPARED = [
    priors.first_pass,
    priors.fit,
    priors.popularity,
    spelling.completed_by_document,
    contradictions.category_agreement,
    context.near_country,
    context.story_country,
    context.cooccurrence,
    context.link_similarity,
    context.larger_entity_span,
    translations.original_similarity,
]
_LEADS = [FEATURES.index(function) for function in _COMPARED]
_OWN_NAMES = [function.__name__ for function in FEATURES]
FEATURE_NAMES = [*_OWN_NAMES, *(f"{function.__name__}_lead" for function in _COMPARED)]
MONOTONE = {*_MONOTONE, *FEATURE_NAMES[len(FEATURES) :]}


def describe(evidence: Sequence[Evidence], without: Collection[str] = ()) -> Array:
    """The features of one query's candidates, a row for each."""
    values = np.array([[f(e) for f in FEATURES] for e in evidence], dtype=np.float64)
    values = values.reshape(len(evidence), len(FEATURES))
    if without:
        values[:, [name in without for name in _OWN_NAMES]] = 0
    compared = values[:, _LEADS]
    if len(evidence) < 2:
        return np.hstack([values, np.full_like(compared, 10)])
    second, best = np.sort(compared, axis=0)[-2:]
    return np.hstack([values, compared - np.where(compared == best, second, best)])
