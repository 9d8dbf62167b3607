"""The measures of TAC KBP, as neleval defines them.

Each gives four counts for every document: the numerator and denominator of precision, then of
recall. Summing them gives the score, and resampling them gives its interval.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from enlaza_client.evaluation.alignment import Answer, Pair
from enlaza_client.nil import is_nil_id

Counts = tuple[int, float, float, float, float]
"""A document's number, and then the four counts."""
Key = Callable[[Answer], Hashable]


def _agree(pair: Pair, key: Key) -> bool:
    return bool(pair.gold and pair.predicted and key(pair.gold) == key(pair.predicted))


def _span(_: Answer) -> None:
    return None


def _type(answer: Answer) -> Hashable:
    return answer.type


def _link(answer: Answer) -> Hashable:
    return answer.kb_id


def _type_and_link(answer: Answer) -> Hashable:
    return answer.type, answer.kb_id


def _cluster_link(answer: Answer) -> Hashable:
    return None if is_nil_id(answer.cluster) else answer.cluster


def matches(key: Key, pairs: Sequence[Pair]) -> Iterator[Counts]:
    for pair in pairs:
        right = _agree(pair, key)
        yield pair.document, right, bool(pair.predicted), right, bool(pair.gold)


def linked_matches(pairs: Sequence[Pair]) -> Iterator[Counts]:
    for pair in pairs:
        wanted, found = (bool(side and side.kb_id) for side in (pair.gold, pair.predicted))
        right = wanted and _agree(pair, _link)
        yield pair.document, right, found, right, wanted


def accuracy(in_kb: bool | None, pairs: Sequence[Pair]) -> Iterator[Counts]:
    for pair in pairs:
        if pair.gold and in_kb in (None, bool(pair.gold.kb_id)):
            right = _agree(pair, _link)
            yield pair.document, right, 1, right, 1


def entity_sets(pairs: Sequence[Pair]) -> Iterator[Counts]:
    """Which entities each document mentions, wherever it does."""
    sets: defaultdict[int, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for pair in pairs:
        for ids, side in zip(sets[pair.document], (pair.gold, pair.predicted), strict=True):
            if side and side.kb_id:
                ids.add(side.kb_id)
    for document, (wanted, found) in sets.items():
        yield document, len(wanted & found), len(found), len(wanted & found), len(wanted)


def _cells(key: Key, pairs: Sequence[Pair]) -> list[tuple[str, str] | None]:
    """Each pair's gold and predicted cluster, if the two sides agree on the key."""
    return [
        (p.gold.cluster, p.predicted.cluster) if p.gold and p.predicted and _agree(p, key) else None
        for p in pairs
    ]


def b_cubed(key: Key, pairs: Sequence[Pair]) -> Iterator[Counts]:
    cells = _cells(key, pairs)
    shared = Counter(cells)
    wanted = Counter(pair.gold.cluster for pair in pairs if pair.gold)
    found = Counter(pair.predicted.cluster for pair in pairs if pair.predicted)
    for pair, cell in zip(pairs, cells, strict=True):
        precision = shared[cell] / found[cell[1]] if cell else 0
        recall = shared[cell] / wanted[cell[0]] if cell else 0
        yield pair.document, precision, bool(pair.predicted), recall, bool(pair.gold)


def mention_ceaf(key: Key, pairs: Sequence[Pair]) -> Iterator[Counts]:
    cells = _cells(key, pairs)
    matched = _best_matching(Counter(filter(None, cells)))
    for pair, cell in zip(pairs, cells, strict=True):
        right = cell in matched
        yield pair.document, right, bool(pair.predicted), right, bool(pair.gold)


def _best_matching(shared: Counter[tuple[str, str]]) -> set[tuple[str, str]]:
    """Match gold with predicted clusters one to one, so that they share the most mentions."""
    # A cell that outweighs its best rival in each direction is in some best matching. That settles
    # most clusters, and the solver is quadratic in those that it gets.
    heaviest_first = shared.most_common()
    rivals: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
    for cell, weight in heaviest_first:
        for line in enumerate(cell):
            rivals[line].append(weight)

    def best_rival(line: tuple[int, str], weight: int) -> int:
        first, second = [*rivals[line][:2], 0][:2]
        return second if first == weight else first

    settled: set[tuple[str, str]] = set()
    taken: set[tuple[int, str]] = set()
    for cell, weight in heaviest_first:
        lines = list(enumerate(cell))
        if taken.isdisjoint(lines) and weight >= sum(best_rival(line, weight) for line in lines):
            settled.add(cell)
            taken.update(lines)
    return settled | _solved({c: w for c, w in shared.items() if taken.isdisjoint(enumerate(c))})


def _solved(shared: dict[tuple[str, str], int]) -> set[tuple[str, str]]:
    if not shared:
        return set()
    golds, rows = np.unique([gold for gold, _ in shared], return_inverse=True)
    founds, columns = np.unique([found for _, found in shared], return_inverse=True)
    # The solver must match every row, so each also gets a column of its own that is worth less.
    spare = np.arange(len(golds))
    weights = np.concatenate([np.array([*shared.values()]) + 1, np.ones(len(golds))])
    places = np.concatenate([rows, spare]), np.concatenate([columns, len(founds) + spare])
    graph = coo_array((weights, tuple(axis.astype(np.int32) for axis in places))).tocsr()
    chosen = zip(*min_weight_full_bipartite_matching(graph, maximize=True), strict=True)
    return {(str(golds[row]), str(founds[at])) for row, at in chosen if at < len(founds)}


@dataclass(frozen=True, slots=True)
class Measure:
    name: str
    count: Callable[[Sequence[Pair]], Iterator[Counts]]
    needs_types: bool = False
    needs_links: bool = True


FROM_RAW_TEXT = (
    Measure("NER", partial(matches, _span), needs_links=False),
    Measure("NERC", partial(matches, _type), needs_types=True, needs_links=False),
)
WITH_GIVEN_MENTIONS = (
    Measure("Accuracy", partial(accuracy, None)),
    Measure("Accuracy in KB", partial(accuracy, True)),
    Measure("Accuracy on NIL", partial(accuracy, False)),
)
ALWAYS = (
    Measure("NERLC", partial(matches, _type_and_link), needs_types=True),
    Measure("Linked", linked_matches),
    Measure("KBIDs", entity_sets),
    Measure("CEAFm", partial(mention_ceaf, _span)),
    Measure("CEAFmC", partial(mention_ceaf, _type), needs_types=True),
    Measure("B-Cubed", partial(b_cubed, _span)),
    Measure("B-Cubed+", partial(b_cubed, _cluster_link)),
)
