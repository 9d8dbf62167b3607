"""Relinking by the entities that a name occurs with elsewhere (Mendes et al. 2017, equation 3)."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import structs

from enlaza.cluster.items import Item

_NEIGHBOURS = 32
_READINGS = 5
_LEAST_SHARED = 2


def relinked(items: Sequence[Item]) -> list[Item]:
    """Give each unsure link the entity, of those that its name links to elsewhere, that fits best.

    `items` are in a fixed order. A sure link stays, and so does one with nothing better in sight.
    """
    in_document: defaultdict[str, dict[str, None]] = defaultdict(dict)
    readings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for item in items:
        if item.kb_id and item.words:
            readings[item.key][item.kb_id] += 1
            if len(in_document[item.document]) < _NEIGHBOURS:
                in_document[item.document][item.kb_id] = None

    def neighbours(item: Item) -> set[str]:
        return in_document[item.document].keys() - {item.kb_id}

    disputed = [at for at, item in enumerate(items) if item.kb_id and len(readings[item.key]) > 1]
    seen_with: defaultdict[tuple[str, str | None], Counter[str]] = defaultdict(Counter)
    for at in disputed:
        seen_with[items[at].key, items[at].kb_id].update(neighbours(items[at]))
    usual = {key: [id_ for id_, _ in ids.most_common(_READINGS)] for key, ids in readings.items()}

    def jaccard(item: Item, kb_id: str | None) -> float:
        """Its own document does not count for its own link."""
        ours, theirs, own = neighbours(item), seen_with[item.key, kb_id], kb_id == item.kb_id
        shared = sum(theirs[other] > own for other in ours)
        only_ours = len(ours) - shared
        union = len(theirs) + (0 if own else only_ours)
        return shared / union if shared >= (1 if own else _LEAST_SHARED) else 0

    result = list(items)
    for at in disputed:
        if not (item := items[at]).sure_id:
            best = max([item.kb_id, *usual[item.key]], key=lambda kb_id: jaccard(item, kb_id))
            result[at] = structs.replace(item, kb_id=best)
    return result
