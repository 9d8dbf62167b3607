"""All the features (Monahan et al. 2011, section 4.2; Mendes et al. 2017, section 2.3).

None depends on the size or scale of the KB.
"""

from collections.abc import Collection, Sequence
from itertools import accumulate, chain

import numpy as np
from numpy.typing import NDArray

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
_UNRIVALLED = 10
FEATURE_NAMES = [*(f.__name__ for f in FEATURES), *(f"{f.__name__}_lead" for f in _COMPARED)]
MONOTONE = {*_MONOTONE, *FEATURE_NAMES[len(FEATURES) :]}


def describe(evidence: Sequence[Sequence[Evidence]], without: Collection[str] = ()) -> list[Array]:
    """For each of a passage's queries, its candidates' features, a row for each."""
    every, counts = [one for some in evidence for one in some], [*map(len, evidence)]
    values = np.zeros((len(every), len(FEATURE_NAMES)))
    if every:
        used = [at for at, function in enumerate(FEATURES) if function.__name__ not in without]
        columns = chain.from_iterable([map(FEATURES[at], every) for at in used])
        values[:, used] = np.fromiter(columns, np.float64).reshape(len(used), len(every)).T
        values[:, len(FEATURES) :] = _leads(values[:, _LEADS], np.array([*filter(None, counts)]))
    return [
        values[end - count : end] for count, end in zip(counts, accumulate(counts), strict=True)
    ]


def _leads(compared: Array, counts: NDArray[np.intp]) -> Array:
    """Each row less the best of its query's other rows."""
    query = np.arange(len(counts)).repeat(counts)
    by_query = np.full((len(counts), counts.max() + 1, len(_LEADS)), -np.inf)
    by_query[query, np.arange(len(query)) - (counts.cumsum() - counts)[query]] = compared
    by_query.sort(axis=1)
    second, best = by_query[query, -2], by_query[query, -1]
    leads = compared - np.where(compared == best, second, best)
    return np.where(np.isinf(leads), _UNRIVALLED, leads)
