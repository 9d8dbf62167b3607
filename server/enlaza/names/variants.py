"""Other ways to write a name: shortened, with abbreviations spelt out, or with one typo."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from string import ascii_lowercase

from opencc import OpenCC

from enlaza.document import PLACES, EntityType, Language
from enlaza.languages import RULES, in_any_language, written_in
from enlaza.languages.rules import Script
from enlaza.names.abbreviations import state_abbreviated_as
from enlaza.names.frequency import zipf_frequency
from enlaza.names.keys import name_words
from enlaza.names.script import HAN_LANGUAGE, has_han


def _any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(words))})"


def _suffixes(script: Script) -> str:
    return _any_of(s for lang in written_in(script) for s in RULES[lang].names.generic_suffixes)


_TITLES = in_any_language(lambda rules: rules.names.titles)
_RANKS = in_any_language(lambda rules: rules.names.ranks)
_ABBREVIATIONS = dict(
    pair for rules in RULES.values() for pair in rules.names.abbreviations.items()
)
_GENERIC = re.compile(
    f"^{_any_of(in_any_language(lambda rules: rules.names.generic_prefixes))} "
    f"|(?: (?:and )?{_suffixes(Script.ALPHABET)})+$|(?<=..){_suffixes(Script.HAN)}$"
)
_COMMON_WORD = 4.0
_SPELLINGS = {one: other for r in RULES.values() for one, other in r.names.spellings.items()}
_OTHER_SPELLINGS = _SPELLINGS | {other: one for one, other in _SPELLINGS.items()}

DIVISIONS = in_any_language(lambda rules: rules.names.divisions)


def without_generic_words(words: list[str]) -> list[str]:
    """Drop a name's article, legal form or generic suffix (Inc., S.A., 市)."""
    return _GENERIC.sub("", " ".join(words)).split()


def bare_key(words: list[str]) -> str:
    """The key of a name without its generic words."""
    return "".join(without_generic_words(words))


def initials(name: str) -> str:
    """The key of a name's acronym: the first letters of its capitalised words."""
    return "".join(
        word for part in name.split() if part[0].isupper() for word in name_words(part[0])
    )


def without_titles(words: list[str], type_: EntityType | None) -> list[str]:
    start = 0
    while type_ is EntityType.PER and start < len(words) - 1 and words[start] in _TITLES:
        start += 1
    return words[start:]


def spelt_out(words: Iterable[str]) -> str:
    return "".join(_ABBREVIATIONS.get(word, word) for word in words)


@cache
def _given_names() -> dict[str, list[str]]:
    forms: dict[str, list[str]] = {}
    for entry in sorted(in_any_language(lambda rules: rules.names.nicknames)):
        short, _, several = entry.partition("=")
        for full in several.split(","):
            forms.setdefault(short, []).append(full)
            forms.setdefault(full, []).append(short)
    return forms


def other_forms(given_name: str) -> list[str]:
    """A given name's nicknames, or a nickname's full forms."""
    return _given_names().get(given_name, [])


def usual_spelling(word: str) -> str:
    return _SPELLINGS.get(word, word)


def other_spelling(word: str) -> str:
    return _OTHER_SPELLINGS.get(word, word)


def variant_keys(words: list[str], type_: EntityType | None) -> Iterator[str]:
    """Keys that a KB may have for a name that it does not list as written."""
    yield bare_key(words)
    if len(words) > 2 and (state := state_abbreviated_as(f"{words[-1].title()}.")):
        yield "".join([*words[:-1], *name_words(state)])
    yield spelt_out(words)
    yield spelt_out(without_generic_words(words))
    if type_ is EntityType.PER:
        words = [word for word in without_titles(words, type_) if word not in _RANKS]
        yield "".join(words)
        if len(words) > 1:
            yield from ("".join([other, *words[1:]]) for other in other_forms(words[0]))
            yield "".join([*words[1:], words[0]])  # The surname first, or no longer first.
        if len(words) > 2:
            yield words[0] + words[-1]
            yield "".join(words[:-1])
    elif type_ in PLACES and len(words) == 1 and has_han(words[0]):
        endings = RULES[HAN_LANGUAGE].names.place_endings
        yield from (bare_key(words) + ending for ending in endings)


def traditional(name: str) -> str:
    """In Traditional script a name may fold to another key: 錢鍾書 to 钱锺书, not 钱钟书."""
    return str(_to_traditional().convert(name.replace("\0", ""))) if has_han(name) else name


@cache
def _to_traditional() -> OpenCC:
    return OpenCC("s2t")


def one_edit_away(words: Sequence[str], lang: Language, right: Container[str] = ()) -> list[str]:
    """The keys at an edit distance of 1. The first two letters stay (Mendes et al. 2017, 2.3).

    A common word is no typo, so only its ending varies: "Estado Unidos". The `right` words stay.
    """
    key, keys = "".join(words), []
    for word, end in zip(words, accumulate(map(len, words)), strict=True):
        if word in right:
            continue
        start = end - (1 if zipf_frequency(word, lang) > _COMMON_WORD else len(word))
        for at in range(max(start, 2), end):
            head, tail = key[:at], key[at:]
            keys += [head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]]
            keys += [head + new + rest for rest in (tail, tail[1:]) for new in ascii_lowercase]
        keys += [key[:end] + new + key[end:] for new in ascii_lowercase if end > 1]
    return [other for other in dict.fromkeys(keys) if other != key]
