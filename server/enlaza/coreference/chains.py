"""Coreference between the names of one document (Mendes et al. 2017, section 2.3)."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from enlaza.coreference.addresses import Address, regions_of
from enlaza.coreference.nationalities import with_country
from enlaza.coreference.short_forms import short_forms
from enlaza.document import Document, EntityType, Kind, Mention, voted_type
from enlaza.languages import RULES
from enlaza.names.abbreviations import state_abbreviated_as
from enlaza.names.keys import name_words
from enlaza.names.script import HAN, has_han
from enlaza.names.variants import bare_key, without_titles

# What stands before a name up to its last long word in lower case, or after it from a comma on.
_DESCRIPTION = regex.compile(
    r"^(?:[^,(]* )?\p{Ll}{5,},? (?=\p{Lu}[\p{Latin}.&]+(?: \p{Lu}\S*)*$)"
    r"|(?<=\p{Lu}\p{L}+)(?:, \p{Ll}.*| \(\p{Lu}{2,}$)"
)
_UNLIKELY_NAME = 0.1
_GENDERS = {
    title: number
    for rules in RULES.values()
    for number, titles in enumerate(rules.names.titles_by_gender, 1)
    for title in titles
}
_BRACKET = regex.compile(r" ?[(（]")


@dataclass(frozen=True, slots=True)
class Chain:
    """The mentions of one entity in one document."""

    names: tuple[str, ...]
    """Its distinct names. The first is the longest, and so the least ambiguous."""
    type: EntityType | None
    mentions: tuple[int, ...]
    """The first is one of the longest name."""
    address: Address | None = None


def find_chains(document: Document, shortened: bool = True) -> list[Chain]:
    """Group equal names, then join each short name to the nearest long one that it shortens.

    Chains come in the order in which their longest names first occur.
    """
    mentions = document.mentions
    addresses = {
        at: Address(_name_in(mentions[town]), _name_in(mentions[region]), at == region)
        for town, region in regions_of(document).items()
        for at in (town, region)
    }
    full = {
        at: name
        for at, m in enumerate(mentions)
        if shortened and (name := with_country(document, m))
    }
    genders = {at: g for at, m in enumerate(mentions) if (g := _gender(document.text, m))}
    groups = _equal_names(mentions, {**genders, **addresses, **full})
    types = {key: _type_of(mentions, group) for key, group in groups.items()}
    long_names = _long_names(mentions, groups, types) if shortened else {}
    glosses = _glosses(document, groups) if shortened else {}

    # Long names first, so that "Obama" follows "Barack Obama" to "Barack H. Obama".
    head_of: dict[int, str] = {}
    members: defaultdict[str, list[int]] = defaultdict(list)
    for key in sorted(groups, key=lambda key: (key in glosses, -len(key))):
        antecedents = [(0, glosses[key])] if key in glosses else sorted(long_names.get(key, ()))
        antecedents = [pair for pair in antecedents if groups[pair[1]][0] in head_of]
        for index in groups[key]:
            head_of[index] = key
            if antecedents:
                before = bisect_left(antecedents, (mentions[index].start,))
                head_of[index] = head_of[groups[antecedents[max(before - 1, 0)][1]][0]]
            members[head_of[index]].append(index)

    return [
        Chain(
            names=tuple(
                dict.fromkeys(
                    [full[at] for at in groups[key] if at in full]
                    + [_name_in(mentions[at]) for at in members[key]]
                )
            ),
            type=_type_of(mentions, groups[key], members[key]),
            mentions=tuple(members[key]),
            address=next((addresses[at] for at in groups[key] if at in addresses), None),
        )
        for key in groups
        if key in members
    ]


def _equal_names(
    mentions: Sequence[Mention], stated: Mapping[int, Hashable]
) -> dict[str, list[int]]:
    """The mentions of each name, in order. A name with two stated senses is two names:

    "Portland, Maine" and "Portland, Oregon", "Gobierno francés" and "Gobierno ruso", or "Mr. Lee"
    and "Mrs. Lee".
    """
    groups: defaultdict[str, list[int]] = defaultdict(list)
    senses: defaultdict[str, dict[Hashable, str]] = defaultdict(dict)
    latest: dict[str, str] = {}
    for index, mention in sorted(enumerate(mentions), key=lambda pair: pair[1].start):
        if mention.kind is Kind.NAM:
            key = "".join(without_titles(name_words(_name_in(mention)), mention.type))
            if sense := stated.get(index):
                known = senses[key]
                latest[key] = known.setdefault(sense, f"{key},{len(known)}" if known else key)
            groups[latest.get(key, key) or mention.text].append(index)
    return groups


def _name_in(mention: Mention) -> str:
    """A state's full name, or the name in a given phrase such as "US automaker GM"."""
    state = mention.type is not EntityType.PER and state_abbreviated_as(mention.text)
    is_a_phrase = mention.reading and mention.reading.probability < _UNLIKELY_NAME
    return state or (_DESCRIPTION.sub("", mention.text) if is_a_phrase else mention.text)


def _gender(text: str, mention: Mention) -> int | None:
    """Which of the groups of titles stands before a person's name, or opens it."""
    if mention.type is not EntityType.PER:
        return None
    before = name_words(text[max(mention.start - 10, 0) : mention.start])[-1:]
    words = (*before, *name_words(mention.text)[:1])
    return next((_GENDERS[word] for word in words if word in _GENDERS), None)


def _glosses(document: Document, groups: Mapping[str, list[int]]) -> dict[str, str]:
    """For a name in Latin script that stands in brackets after a Chinese one, that one."""
    keys = sorted((document.mentions[at].start, at, key) for key in groups for at in groups[key])
    return {
        gloss: key
        for (_, left, key), (start, _, gloss) in pairwise(keys)
        if HAN.match(key) and not has_han(gloss)
        if _BRACKET.fullmatch(document.text, min(document.mentions[left].end, start), start)
    }


def _type_of(
    mentions: Sequence[Mention], voters: Sequence[int], lesser: Sequence[int] = ()
) -> EntityType | None:
    """The lesser voters are shorter names, which are typed less reliably, and only break ties."""
    votes = Counter(filter(None, (mentions[index].type for index in lesser)))
    for type_ in filter(None, (mentions[index].type for index in voters)):
        votes[type_] += len(lesser) or 1
    return voted_type(votes)


def _long_names(
    mentions: Sequence[Mention],
    groups: Mapping[str, list[int]],
    types: Mapping[str, EntityType | None],
) -> dict[str, list[tuple[int, str]]]:
    """For each short name, where the names that it could stand for occur."""
    long_names: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    for key, group in groups.items():
        first = mentions[group[0]]
        for short, allowed in short_forms(name := _name_in(first), types[key]):
            if (
                short not in groups
                or len(short) >= len(key.partition(",")[0])
                or types[short] not in allowed
            ):
                continue
            # After two of "Chrysler", "Chrysler Aspen" is something else, but not "Chrysler Corp".
            is_established = any(mentions[at].start < first.start for at in groups[short][1:2])
            is_start = (
                not has_han(key) and key.startswith(short) and short != bare_key(name_words(name))
            )
            if not (types[key] is EntityType.ORG and is_established and is_start):
                long_names[short] += [(mentions[index].start, key) for index in group]
    return long_names
