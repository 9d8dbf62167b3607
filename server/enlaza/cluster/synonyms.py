"""The third stage: finding clusters that differ only in name (Monahan et al. 2011, 3.3)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from enlaza.cluster.items import Item
from enlaza.cluster.likeness import Likeness, likeness, name_keys
from enlaza.cluster.namesakes import Part, exemplars
from enlaza.cluster.pairs import PairClassifier
from enlaza.steps import Steps, chunks

_RIVALS = 8
"""Under each of its keys, a cluster is compared with the 8 largest clusters, and the last two."""
_EXEMPLARS = 3
_PAIRS_AT_ONCE = 24
_PARTS_A_STEP = 200


def find_synonyms(
    parts: Sequence[Part], classifier: PairClassifier
) -> Steps[list[tuple[int, int, Likeness]]]:
    """The pairs of parts that are likely one entity.

    Those whose names agree exactly come first, so that no near miss can stand in their way.
    """
    scored: list[tuple[float, int, int, Likeness]] = []
    for chunk in chunks((yield from close_pairs(parts)), _PAIRS_AT_ONCE):
        items: list[Item] = []
        pairs = []
        for number, (one, other, _) in enumerate(chunk):
            ours, theirs = (exemplars(parts[at])[:_EXEMPLARS] for at in (one, other))
            start, middle = len(items), len(items) + len(ours)
            items += ours + theirs
            pairs += [
                (number, a, b) for a in range(start, middle) for b in range(middle, len(items))
            ]
        numbers, left, right = np.array(pairs).T
        names = np.array([alike for _, _, alike in chunk])[numbers]
        probabilities = classifier.probabilities(items, left, right, names)
        means = np.bincount(numbers, probabilities) / np.bincount(numbers)
        scored += [(-mean, *pair) for mean, pair in zip(means.tolist(), chunk, strict=True)]
        yield
    likely = (pair[1:] for pair in sorted(scored) if -pair[0] >= classifier.threshold)
    return sorted(
        likely, key=lambda pair: (pair[2].is_guess, pair[2].spelling_gap > 0, pair[2].shortened)
    )


def close_pairs(parts: Sequence[Part]) -> Steps[list[tuple[int, int, Likeness]]]:
    named = sorted(
        (at for at, part in enumerate(parts) if part[0].is_evidence), key=lambda at: -len(parts[at])
    )
    blocks: defaultdict[str, list[int]] = defaultdict(list)
    close = []
    for chunk in chunks(named, _PARTS_A_STEP):
        for at in chunk:
            item = parts[at][0]
            for other in dict.fromkeys(_rivals(at, item, blocks)):
                rival = parts[other][0]
                # Two sure links either merge anyway or stay apart.
                is_open = rival.key != item.key and not (item.sure_id and rival.sure_id)
                if is_open and (alike := likeness(item, rival)):
                    close.append((other, at, alike))
        yield
    return close


def _rivals(at: int, item: Item, blocks: defaultdict[str, list[int]]) -> Iterator[int]:
    """The earlier parts to compare this one with. It then joins their blocks."""
    for key in sorted(name_keys(item)):
        yield from blocks[key][:_RIVALS]
        yield from blocks[key][-2:]
        blocks[key].append(at)
