"""Making a document's names agree with each other (Mendes et al. 2017, section 2.2.4)."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import regex
from marisa_trie import Trie

from enlaza.document import EntityType, Kind, Mention, voted_type

_WORD_START = regex.compile(r"(?V1)\p{Han}|(?<![[\p{L}\p{N}\p{M}/@#_-]--\p{Han}])\p{L}")
# Not inside a word, nor before a capital, where it would be part of a longer name.
_NAME_END = regex.compile(r"(?V1)(?<=\p{Han})|(?![[\p{L}\p{N}\p{M}_]--\p{Han}]| \p{Lu})")
# 中 and 美 are countries in 中美关系, but not in 其中 and 美丽.
_SHORTEST = 2
_LONGEST = 100
_MANY = 300


def other_occurrences(text: str, mentions: Sequence[Mention], covered: bytearray) -> list[Mention]:
    """Where a found name stands outside any mention, with no type yet.

    A name that the recogniser passed over more often than it found is likelier its mistake.
    """
    names = [m for m in mentions if m.kind is Kind.NAM and len(m.text) >= _SHORTEST]
    found, firsts = Counter(m.text for m in names), {m.text: m for m in reversed(names)}
    others = list(_occurrences(text, found, covered))
    passed_over = Counter(name for _, name in others)
    return [
        replace(moved(firsts[name], start, name), type=None)
        for start, name in others
        if found[name] >= passed_over[name]
    ]


def moved(mention: Mention, start: int, text: str) -> Mention:
    """The mention as other text, or at another place. Its reading goes with it."""
    end = start + len(text)
    if (start, end) == (mention.start, mention.end):
        return mention
    reading = mention.reading and replace(mention.reading, start=start, end=end)
    return replace(mention, start=start, end=end, text=text, reading=reading)


def _occurrences(
    text: str, names: Collection[str], covered: bytearray
) -> Iterator[tuple[int, str]]:
    for start, name in _by_search(text, names) if len(names) < _MANY else _by_trie(text, names):
        if (
            not covered[start]
            and _WORD_START.match(text, start)
            and _NAME_END.match(text, start + len(name))
        ):
            yield start, name


def _by_search(text: str, names: Collection[str]) -> Iterator[tuple[int, str]]:
    for name in names:
        start = -1
        while (start := text.find(name, start + 1)) >= 0:
            yield start, name


def _by_trie(text: str, names: Collection[str]) -> Iterator[tuple[int, str]]:
    """Slower for a short text, but its time does not grow with the number of names."""
    trie = Trie(names)
    for word in _WORD_START.finditer(text):
        start = word.start()
        yield from ((start, name) for name in trie.prefixes(text[start : start + _LONGEST]))


def with_voted_types(mentions: Sequence[Mention]) -> list[Mention]:
    """Give equal names one type. A person's full name votes for its surname, and PER wins ties."""
    votes: defaultdict[str, Counter[EntityType]] = defaultdict(Counter)
    for mention in mentions:
        if mention.kind is Kind.NAM and mention.type:
            votes[mention.text][mention.type] += 1
            *given_names, surname = mention.text.replace("·", " ").split() or [""]
            if mention.type is EntityType.PER and given_names:
                votes[surname][EntityType.PER] += 1
    winners = {name: voted_type(counts) for name, counts in votes.items()}
    return [
        replace(m, type=winners.get(m.text))
        if m.kind is Kind.NAM and m.type != winners.get(m.text)
        else m
        for m in mentions
    ]
