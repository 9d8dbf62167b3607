"""How the candidates of one passage are related by the KB's links."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from enlaza.inference.numeric import Array
from enlaza.kb.tables import KEY, Rows
from enlaza.link.candidates.candidate import Candidate
from enlaza.link.profiles import SAMPLED_NEIGHBOURS, Profile

# The Google distance needs the number of pages. A fixed one keeps it the same in every KB.
_LOG_PAGES = math.log(1e6)
_SURE = 0.3


class GraphFeatures(NamedTuple):
    """How one candidate is related to the other queries' candidates."""

    coherence: float
    cooccurrence: float
    link_similarity: float
    linked_beside: float
    first_elsewhere: float
    context: float
    """The total belief in the other queries' candidates."""


_ALONE = GraphFeatures(0, 0, 0, 0, 0, 0)


def beliefs(candidates: Sequence[Candidate]) -> list[float]:
    """The first pass's probabilities. They sum to less than 1 where even the best fits badly."""
    scores = [math.exp(candidate.first_pass) for candidate in candidates]
    total = sum(scores) or 1
    pairs = zip(scores, candidates, strict=True)
    return [score / total * math.exp(-0.4 * candidate.cost) for score, candidate in pairs]


def graph_features(
    candidates: Sequence[Sequence[Candidate]], beside: Sequence[Sequence[int]]
) -> list[list[GraphFeatures]]:
    """For each query's candidates. `beside` lists the queries that stand next to each query."""
    profiles = [candidate.profile for several in candidates for candidate in several]
    if sum(map(bool, candidates)) < 2:
        return [[_ALONE] * len(several) for several in candidates]
    refs = np.array([profile.ref for profile in profiles], KEY)
    query = np.repeat(np.arange(len(candidates)), [*map(len, candidates)])
    belief = np.array([one for several in candidates for one in beliefs(several)])
    place = np.array([at + 1 for several in candidates for at in range(len(several))])
    degree = np.array([profile.neighbours[1] for profile in profiles])

    others = query[:, None] != query
    same = refs[:, None] == refs
    linked = _linked(profiles, refs) & others
    adjacent = np.zeros((len(candidates),) * 2, dtype=np.bool_)
    for at, queries in enumerate(beside):
        if queries:
            adjacent[at, list(queries)] = True

    sure = np.flatnonzero(belief > _SURE)
    related = _relatedness(profiles, degree, sure) * (others & ~same)[:, sure]
    context = _weighted(others, belief)
    columns = (
        # Equations 1 and 2 of Mendes et al. 2017, less the part that all of a query's share.
        _weighted(linked, 1 / place / np.bincount(query)[query]),
        # A link to an entity that everything links to says little.
        _weighted(linked, belief * 3 / np.log(20 + degree)),
        _weighted(related, belief[sure]) / (_weighted(others[:, sure], belief[sure]) + 1),
        (linked * adjacent[query][:, query] * np.sqrt(belief)).max(axis=1),
        ((same & others) * belief * (place == 1)).max(axis=1),
        context,
    )
    graph = map(GraphFeatures._make, np.column_stack(columns).tolist())
    return [[next(graph) for _ in several] for several in candidates]


def _weighted(matrix: Rows, weights: Array) -> Array:
    sums: Array = np.einsum("ij,j->i", matrix, weights)  # BLAS would wake a pool that spins.
    return sums


def _held(lists: Sequence[Rows], columns: Rows) -> tuple[Rows, Rows]:
    """For each value of the lists that is among the sorted `columns`: its list, and its column."""
    values = np.concatenate(lists)
    rows = np.repeat(np.arange(len(lists)), [*map(len, lists)])
    at = columns.searchsorted(values) % max(len(columns), 1)
    hit = columns[at] == values if len(columns) else np.zeros(len(values), dtype=np.bool_)
    return rows[hit], at[hit]


def _linked(profiles: Sequence[Profile], refs: Rows) -> NDArray[np.bool_]:
    distinct, back = np.unique(refs, return_inverse=True)
    forward = np.zeros((len(profiles), len(distinct)), dtype=np.bool_)
    forward[_held([profile.outlinks for profile in profiles], distinct)] = True
    links: NDArray[np.bool_] = forward[:, back]
    return links | links.T


def _shared(samples: Sequence[Rows], sure: Rows) -> Array:
    """How many neighbours each candidate has in common with each sure one."""
    theirs = [samples[at] for at in sure]
    columns = np.sort(np.concatenate(theirs))
    held = np.zeros((len(columns), len(sure)), np.int16)
    held[_held(theirs, columns)[::-1]] = 1
    rows, at = _held(samples, columns)
    shared = np.zeros((len(samples), len(sure)))
    starts = np.flatnonzero(np.diff(rows, prepend=-1))
    if len(rows):
        shared[rows[starts]] = np.add.reduceat(held[at], starts)
    return shared


def _relatedness(profiles: Sequence[Profile], degree: Rows, sure: Rows) -> Array:
    """1 less the normalised Google distance (Milne and Witten 2008), to each sure candidate."""
    if not len(sure):
        return np.zeros((len(profiles), 0))
    shared = _shared([profile.neighbours[0] for profile in profiles], sure)
    larger, smaller = (f(degree[:, None], degree[sure]) + 1 for f in (np.maximum, np.minimum))
    shared = np.minimum(shared * np.maximum(larger / SAMPLED_NEIGHBOURS, 1), smaller)
    distance = np.log(larger / (shared + 1e-9)) / np.maximum(_LOG_PAGES - np.log(smaller), 1)
    similarity: Array = np.clip(1 - distance, 0, 1)
    return similarity
