"""Four-stage coreference (Monahan et al. 2011, algorithm 3)."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import groupby

from enlaza.cluster.coherence import relinked
from enlaza.cluster.groups import Forest, Group, Stored
from enlaza.cluster.items import Item
from enlaza.cluster.namesakes import Part, split_namesakes
from enlaza.cluster.pairs import PairClassifier
from enlaza.cluster.synonyms import find_synonyms
from enlaza.cluster.vote import count_votes, winner
from enlaza.steps import Steps, map_in_steps
from enlaza_client.nil import is_nil_id

_NAMES_A_STEP = 100


class Mode(StrEnum):
    INDUCTIVE = "inductive"
    """Cluster all mentions with links as evidence, and then vote on each cluster's link."""
    DEDUCTIVE = "deductive"
    """Take links as facts, and cluster the NILs."""


def find_clusters(
    items: Iterable[Item], classifier: PairClassifier, mode: Mode = Mode.INDUCTIVE
) -> Steps[list[tuple[str | None, list[Item]]]]:
    """Each cluster's KB id and items. The order of `items` does not matter."""
    groups = yield from find_groups(items, classifier, mode)
    ids = yield from map_in_steps(
        lambda group: winner(count_votes(group.items)), groups, 10 * _NAMES_A_STEP
    )
    clusters: dict[Hashable, tuple[str | None, list[Item]]] = {}
    for kb_id, group in zip(ids, groups, strict=True):
        clusters.setdefault(kb_id or group, (kb_id, []))[1].extend(group.items)
    return [*clusters.values()]


def find_groups(
    items: Iterable[Item],
    classifier: PairClassifier,
    mode: Mode = Mode.INDUCTIVE,
    stored: Sequence[Stored] = (),
) -> Steps[list[Group]]:
    """The stages before the vote. Only groups that hold any of `items` are returned."""
    new = sorted(items, key=lambda item: (item.key, item.digest))
    fixed: list[Group] = []
    if mode is Mode.DEDUCTIVE:
        fixed = _by_link([item for item in new if item.kb_id], stored)
        new = [item for item in new if not item.kb_id]
        stored = [one for one in stored if one.is_corrected or is_nil_id(one.cluster_id)]
    yield
    forest = Forest(stored)
    for number, named in enumerate(_by_name(relinked(new), stored)):
        for part in (yield from split_namesakes(named, classifier)):
            forest.add(part)
        if not number % _NAMES_A_STEP:
            yield
    for one, other, alike in (yield from find_synonyms(forest.parts, classifier)):
        forest.join_synonyms(one, other, alike)
    return [group for group in (*fixed, *forest.groups()) if group.items]


def _holders(stored: Sequence[Stored]) -> defaultdict[tuple[str, str | None], list[Stored]]:
    """For a name key and a link, the stored groups that have both, the corrected ones first."""
    holders: defaultdict[tuple[str, str | None], list[Stored]] = defaultdict(list)
    for one in sorted(stored, key=lambda one: not one.is_corrected):
        for key in {(item.key, item.kb_id) for item in one.items if item.kb_id}:
            holders[key].append(one)
    return holders


def _by_link(items: Sequence[Item], stored: Sequence[Stored]) -> list[Group]:
    """The deductive mode's groups. Only a correction overrules a link."""
    holders, groups = _holders(stored), dict[Hashable, Group]()
    for item in items:
        held = holders[item.key, item.kb_id]
        homes = [one for one in held if one.cluster_id == item.kb_id]
        homes += [one for one in held if one.is_corrected]
        groups.setdefault((item.key, item.kb_id), Group(stored=homes[:1])).items.append(item)
    return [*groups.values()]


def _by_name(items: Sequence[Item], stored: Sequence[Stored]) -> Iterator[list[Part]]:
    """The first stage. Equal sure links start as one part, as the vote would join them."""
    holders = _holders(stored)

    def start(item: Item) -> Hashable:
        held = holders[item.key, item.kb_id]
        if held and held[0].is_corrected:
            # Where a person has told two of this name and link apart, the context decides.
            is_clear = all(one.cluster_id == held[0].cluster_id for one in held)
            return held[0].number if is_clear else (item.digest,)
        alike = (one.number for one in held if item.sure_id and one.sure_id == item.sure_id)
        return next(alike, None) or item.sure_id or (item.digest,)

    known: defaultdict[str, defaultdict[Hashable, Part]] = defaultdict(lambda: defaultdict(list))
    for one in stored:
        for item in one.items:
            known[item.key][one.number].append(item)
    for key, named in groupby(items, key=lambda item: item.key):
        parts = known.pop(key, None) or defaultdict(list)
        for item in named:
            parts[start(item)].append(item)
        yield [*parts.values()]
    yield from ([part] for parts in known.values() for part in parts.values())
