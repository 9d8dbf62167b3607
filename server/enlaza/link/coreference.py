"""Coreference between the names of one document (Mendes et al. 2017, section 2.3)."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from enlaza.document import EntityType, Kind, Mention
from enlaza.kb.names import initials, stem
from enlaza.text.keys import name_key, name_words


@dataclass(frozen=True, slots=True)
class Chain:
    """The mentions of one entity in one document."""

    names: tuple[str, ...]
    """Its distinct names. The first is the longest, and so the least ambiguous."""
    type: EntityType | None
    mentions: tuple[int, ...]


def find_chains(mentions: Sequence[Mention]) -> list[Chain]:
    """Group equal names, then join each short name to the nearest long one that it shortens."""
    groups: defaultdict[str, list[int]] = defaultdict(list)
    for index, mention in sorted(enumerate(mentions), key=lambda pair: pair[1].start):
        if mention.kind is Kind.NAM:
            groups[name_key(mention.text) or mention.text].append(index)
    types = {key: _majority_type(mentions, group) for key, group in groups.items()}

    # For each short form, where the names that it could stand for occur.
    long_names: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    for key, group in groups.items():
        for short, allowed in _short_forms(mentions[group[0]].text, types[key]):
            if short in groups and len(short) < len(key) and types[short] in allowed:
                long_names[short] += [(mentions[index].start, key) for index in group]

    # Long names first, so that "Obama" follows "Barack Obama" to "Barack H. Obama".
    head_of: dict[int, str] = {}
    members: defaultdict[str, list[int]] = defaultdict(list)
    for key in sorted(groups, key=len, reverse=True):
        antecedents = sorted(long_names.get(key, ()))
        for index in groups[key]:
            head_of[index] = key
            if antecedents:
                before = bisect_left(antecedents, (mentions[index].start,))
                head_of[index] = head_of[groups[antecedents[max(before - 1, 0)][1]][0]]
            members[head_of[index]].append(index)

    return [
        Chain(
            names=tuple(dict.fromkeys(mentions[index].text for index in indices)),
            type=types[key],
            mentions=tuple(indices),
        )
        for key, indices in members.items()
    ]


def _majority_type(mentions: Sequence[Mention], group: Sequence[int]) -> EntityType | None:
    votes = Counter(mentions[index].type for index in group if mentions[index].type)
    return max(votes, key=lambda type_: (votes[type_], type_ is EntityType.PER), default=None)


_ANY = frozenset({*EntityType, None})
_NO_PLACE = frozenset({EntityType.PER, EntityType.ORG, None})


def _short_forms(
    name: str, type_: EntityType | None
) -> Iterator[tuple[str, frozenset[EntityType | None]]]:
    """The keys that may stand for a name, each with the types that such a mention may have.

    Only whole words count, and a place never shortens another name: "York" is not "New York",
    and 中国 is not 中国银行.
    """
    words = name_words(name)
    if type_ is EntityType.PER:
        for size in range(1, min(len(words), 3)):
            for start in range(len(words) - size + 1):
                is_end = start + size == len(words)
                yield "".join(words[start : start + size]), _ANY if is_end else _NO_PLACE
        if len(words) > 2:
            yield words[0] + words[-1], _NO_PLACE
        return
    yield stem(words), _ANY
    if len(acronym := initials(name)) > 1:
        yield acronym, _ANY - {EntityType.PER}
    if type_ is EntityType.ORG:
        for size in range(1, min(len(words), 4)):
            yield "".join(words[:size]), frozenset({EntityType.ORG})
