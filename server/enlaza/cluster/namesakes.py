"""The second stage: splitting the items of one name (Monahan et al. 2011, section 3.2)."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage

from enlaza.cluster.bags import heaviest_terms
from enlaza.cluster.items import Item
from enlaza.cluster.pairs import Indices, PairClassifier, compare
from enlaza.steps import Steps, chunks

Part = list[Item]

_AT_ONCE = 128
_RECALLED = 24
_EXEMPLARS = 5
_KEYS_A_BAG = 6
_PARTS_A_KEY = 3
_NEVER = 1e5
"""A distance that keeps two parts apart, however many others it is averaged with."""


def split_namesakes(parts: Sequence[Part], classifier: PairClassifier) -> Steps[list[Part]]:
    """Cluster parts that are themselves never split.

    Average link takes time with the square of their number. So a large group goes in batches,
    each with those of the clusters so far that it has the most blocking keys in common with.
    """
    if len(parts) <= _AT_ONCE:
        return [
            [item for at in same for item in parts[at]] for same in _agglomerate(parts, classifier)
        ]
    clusters: dict[int, Part] = {}
    by_key: defaultdict[int, list[int]] = defaultdict(list)
    for numbers in chunks(range(len(parts)), _AT_ONCE):
        hits = Counter(
            at for new in numbers for key in context_keys(parts[new][0]) for at in by_key[key]
        )
        recalled = [at for at, _ in hits.most_common() if at in clusters][:_RECALLED]
        clusters.update({at: list(parts[at]) for at in numbers})
        batch = [*recalled, *numbers]
        for same in _agglomerate([clusters[at] for at in batch], classifier):
            largest, *rest = sorted((batch[at] for at in same), key=lambda at: -len(clusters[at]))
            for at in rest:
                clusters[largest] += clusters.pop(at)
            for key in {key for item in exemplars(clusters[largest]) for key in context_keys(item)}:
                known = [at for at in by_key[key] if at in clusters and at != largest]
                known.sort(key=lambda at: -len(clusters[at]))
                by_key[key] = [largest, *known[: _PARTS_A_KEY - 1]]
        yield
    return list(clusters.values())


def context_keys(item: Item) -> Iterator[int]:
    """Blocking keys among namesakes: an item's heaviest terms and entities, and 0 for all."""
    yield 0
    for bag in (item.terms, item.entities):
        yield from heaviest_terms(bag, _KEYS_A_BAG)


def exemplars(part: Part) -> Part:
    """A few items from all over a part, which stand for it."""
    return part[:: -(-len(part) // _EXEMPLARS)]


def _agglomerate(parts: Sequence[Part], classifier: PairClassifier) -> list[list[int]]:
    """Average link, down to the classifier's threshold."""
    if len(parts) == 1:
        return [[0]]
    chosen = [exemplars(part) for part in parts]
    items = [item for few in chosen for item in few]
    owner = np.repeat(np.arange(len(parts)), [*map(len, chosen)])
    left, right = np.nonzero(owner[:, None] < owner)
    cells = np.unique(owner[left] * len(parts) + owner[right], return_inverse=True)[1]
    means = np.bincount(cells, classifier.probabilities(items, left, right)) / np.bincount(cells)
    means[cells[_cannot_link(items, left, right)]] = -_NEVER
    if means.min() >= classifier.threshold:
        return [[*range(len(parts))]]
    labels = fcluster(linkage(1 - means, "average"), 1 - classifier.threshold, "distance")
    return [np.flatnonzero(labels == label).tolist() for label in dict.fromkeys(labels)]


def _cannot_link(items: Sequence[Item], left: Indices, right: Indices) -> NDArray[np.bool_]:
    """The pairs that sure links, their own document or a correction tell apart."""
    _, other_sure_link = compare([item.sure_id for item in items], left, right)
    _, other_link = compare([item.kb_id or "NIL" for item in items], left, right)
    same_document, _ = compare([not item.group and item.document for item in items], left, right)
    _, other_group = compare([item.group for item in items], left, right)
    corrected = np.array([item.is_corrected for item in items])
    apart: NDArray[np.bool_] = other_group & (corrected[left] | corrected[right])
    return apart | other_sure_link | (same_document & other_link)
