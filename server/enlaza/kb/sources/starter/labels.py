"""Giving the gazetteers' places the fuller labels that tell them from their namesakes."""

from collections import Counter, defaultdict

from enlaza.categories import Category
from enlaza.kb.sources.starter.drafts import Drafts

_LEAST_LISTED = 2


def complete_labels(drafts: Drafts) -> None:
    """A US town gets its state. A division ends as its listed siblings do: in "Province"."""
    endings: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for draft in drafts.by_id.values():
        if draft.title and draft.category is Category.PROVINCE:
            endings[tuple(draft.countries)][draft.label.rpartition(" ")[2]] += 1
    for draft in (draft for draft in drafts.by_id.values() if not draft.title):
        states = [link for link in draft.links if link.category is Category.PROVINCE]
        if draft.category is Category.CITY and states:
            draft.names["en"].insert(0, f"{draft.label}, {states[0].label}")
        elif draft.category is Category.PROVINCE:
            siblings = endings[tuple(draft.countries)]
            for word, count in siblings.most_common(1):
                is_usual = count >= max(_LEAST_LISTED, siblings.total() / 2)
                if is_usual and word.lower()[:5] not in draft.label.lower():
                    draft.names["en"].insert(0, f"{draft.label} {word}")
