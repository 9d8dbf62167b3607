"""Saying what kind of mistake each wrong mention is."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import StrEnum

from enlaza_client.evaluation.alignment import Gold, Pair


class Mistake(StrEnum):
    MISSED = "missed"
    SPURIOUS = "spurious"
    BOUNDARY = "wrong boundary"
    TYPE = "wrong type"
    ENTITY = "wrong entity"
    FALSE_NIL = "in the KB, but left NIL"
    FALSE_LINK = "not in the KB, but linked"


def judge(golds: Sequence[Gold], pairs: Sequence[Pair]) -> Iterator[tuple[Pair, Mistake | None]]:
    """Each pair with its mistake, if it has one. A wrong link outweighs a wrong type."""
    # For each side, the characters of its mentions that the other side has no exact match for.
    unmatched: defaultdict[tuple[int, bool], set[int]] = defaultdict(set)
    for pair in pairs:
        if not (pair.gold and pair.predicted):
            unmatched[pair.document, bool(pair.gold)].update(range(*pair.span))

    for pair in pairs:
        gold, found = pair.gold, pair.predicted
        if not (gold and found):
            overlaps = not unmatched[pair.document, not gold].isdisjoint(range(*pair.span))
            yield (
                pair,
                Mistake.BOUNDARY if overlaps else Mistake.MISSED if gold else Mistake.SPURIOUS,
            )
        elif golds[pair.document].has_links and gold.kb_id != found.kb_id:
            in_kb = Mistake.ENTITY if found.kb_id else Mistake.FALSE_NIL
            yield pair, in_kb if gold.kb_id else Mistake.FALSE_LINK
        else:
            yield pair, None if gold.type == found.type else Mistake.TYPE


def mistakes(golds: Sequence[Gold], pairs: Sequence[Pair]) -> Iterator[tuple[Pair, Mistake]]:
    """Each mistake once: a wrong boundary is two pairs, and the gold one stands for both."""
    for pair, mistake in judge(golds, pairs):
        if mistake and (pair.gold or mistake is not Mistake.BOUNDARY):
            yield pair, mistake


def count_mistakes(golds: Sequence[Gold], pairs: Sequence[Pair]) -> Counter[Mistake]:
    return Counter(mistake for _, mistake in mistakes(golds, pairs))
