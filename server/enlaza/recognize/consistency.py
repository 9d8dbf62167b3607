"""Making a document's names agree with each other (Mendes et al. 2017, section 2.2.4)."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex
from marisa_trie import Trie

from enlaza.document import EntityType, Kind, Mention

_WORD_START = regex.compile(r"(?V1)\p{Han}|(?<![[\p{L}\p{N}\p{M}/@#_-]--\p{Han}])\p{Lu}")
_WORD_END = regex.compile(r"(?V1)(?<=\p{Han})|(?![[\p{L}\p{N}\p{M}_]--\p{Han}])")
# 中 and 美 are countries in 中美关系, but not in 其中 and 美丽.
_SHORTEST = 2
_LONGEST = 100


def other_occurrences(text: str, mentions: Sequence[Mention]) -> Iterator[Mention]:
    """Wherever a found name stands as whole words, with no type yet. They may overlap anything."""
    names = Trie(m.text for m in mentions if m.kind is Kind.NAM and len(m.text) >= _SHORTEST)
    for word in _WORD_START.finditer(text) if names else ():
        start = word.start()
        for name in names.prefixes(text[start : start + _LONGEST]):
            if _WORD_END.match(text, start + len(name)):
                yield Mention(start, start + len(name), name, None)


def with_voted_types(mentions: Sequence[Mention]) -> list[Mention]:
    """Give equal names one type. A person's full name votes for its surname, and PER wins ties."""
    votes: defaultdict[str, Counter[EntityType]] = defaultdict(Counter)
    for mention in mentions:
        if mention.kind is Kind.NAM and mention.type:
            votes[mention.text][mention.type] += 1
            *given_names, surname = mention.text.replace("·", " ").split() or [""]
            if mention.type is EntityType.PER and given_names:
                votes[surname][EntityType.PER] += 1
    winners = {
        name: max(counts, key=lambda type_: (counts[type_], type_ is EntityType.PER))
        for name, counts in votes.items()
    }
    return [replace(m, type=winners.get(m.text)) if m.kind is Kind.NAM else m for m in mentions]
