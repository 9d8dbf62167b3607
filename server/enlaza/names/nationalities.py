"""Adjectives of nationality."""

from collections.abc import Iterator
from functools import cache

from enlaza.languages import RULES
from enlaza.names.keys import name_words

Words = tuple[str, ...]


@cache
def adjectives(lang: str) -> dict[Words, str]:
    """For the folded words of each adjective, in every inflection, its country's code."""
    rules = RULES[lang].nationalities
    return {
        (
            *words[:-1],
            (words[-1].removesuffix("o") if ending[:1] == "a" else words[-1]) + ending,
        ): code
        for code, words in plain_adjectives(lang)
        for ending in (rules.endings if rules else ())
    }


def plain_adjectives(lang: str) -> Iterator[tuple[str, Words]]:
    rules = RULES[lang].nationalities
    for entry in rules.adjectives.split() if rules else ():
        code, _, several = entry.partition("=")
        yield from ((code, tuple(name_words(one))) for one in several.split(","))
