"""All that differs between languages. Each has a module, named by its code, with its `RULES`."""

from collections.abc import Callable, Iterable
from importlib import import_module

from enlaza.document import Language
from enlaza.languages.rules import Patterns, Rules, Script

RULES: dict[str, Rules] = {lang: import_module(f"{__name__}.{lang}").RULES for lang in Language}
TRANSLATED: tuple[Language, ...] = tuple(lang for lang in Language if lang is not Language.EN)
"""The languages that are also linked through English."""


def written_in(script: Script) -> list[Language]:
    return [lang for lang in Language if RULES[lang].script is script]


def in_any_language(words: Callable[[Rules], Iterable[str]]) -> frozenset[str]:
    """Every language's words of one kind, since a name keeps its own in a foreign text."""
    return frozenset(word for rules in RULES.values() for word in words(rules))


def any_pattern(pattern: Callable[[Patterns], str]) -> str:
    """A group that matches any language's pattern of one kind."""
    return f"(?:{'|'.join(filter(None, (pattern(rules.patterns) for rules in RULES.values())))})"
