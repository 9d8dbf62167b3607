"""The fourth stage: a group's vote on its link (Monahan et al. 2011, section 3.4)."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from enlaza.cluster.items import Item
from enlaza.cluster.tally import Tally, under

Present = Callable[[str], str | None]
"""Gives the id that a KB id has now, or None if its entity is gone."""

_WHOLE = 1_000_000
_NIL_VOTE = 0.4
"""A NIL often means only that the KB lacks that name of the entity, so a link outvotes one."""
_EARLIER_NIL_VOTES = 0.7
"""The joint weight of NILs from KBs that may have lacked the entity. A sure link outvotes them."""
_SURE = "sure"


def count_votes(items: Iterable[Item], versions: Sequence[str] = ()) -> Tally:
    """`versions` are those of the KB, the oldest first. Without them, all items share one."""
    votes: Tally = Counter()
    for item in items:
        age = versions.index(item.kb_version) if versions else 0
        weight = item.confidence if item.kb_id else _NIL_VOTE
        votes[str(age), item.kb_id or ""] += max(round(_WHOLE * weight), 1)
        if item.sure_id:
            votes[_SURE, item.sure_id] += 1
    return votes


def voted_ids(votes: Tally) -> set[str]:
    return {kb_id for _, kb_id in votes if kb_id}


def usual_sure_id(votes: Tally) -> str | None:
    sure = under(_SURE, votes)
    return min(sure, key=lambda kb_id: (-sure[kb_id], kb_id), default=None)


def winner(votes: Tally, present: Present = str) -> str | None:
    """The link with the most confidence behind it. A tie goes to NIL, and then to the first id."""
    links: Counter[str] = Counter()
    nils: Counter[int] = Counter()
    since: dict[str, int] = {}
    for (heading, voted), weight in votes.items():
        if heading == _SURE:
            continue
        if kb_id := voted and present(voted):
            links[kb_id] += weight
            since[kb_id] = min(int(heading), since.get(kb_id, int(heading)))
        else:
            nils[int(heading)] += weight
    if not links:
        return None
    best = min(links, key=lambda kb_id: (-links[kb_id], kb_id))
    earlier = sum(weight for age, weight in nils.items() if age < since[best])
    against = nils.total() - earlier + min(earlier, _WHOLE * _EARLIER_NIL_VOTES)
    return best if links[best] > against else None
