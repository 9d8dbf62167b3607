"""Finding countries, by name or by adjective, in names and in text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

import regex

from enlaza.document import Language
from enlaza.kb.entity import Entity
from enlaza.languages import written_in
from enlaza.languages.rules import Script
from enlaza.names.frequency import zipf_frequencies
from enlaza.names.keys import name_key, name_words, split_han
from enlaza.names.nationalities import Words, adjectives, plain_adjectives
from enlaza.names.variants import DIVISIONS, usual_spelling

_WORD = regex.compile(r"\p{Latin}{3,}")
_ELSEWHERE = {
    *((part, "american") for part in ("latin", "south", "north", "central", "pan")),
    *(("new", country) for country in ("jersey", "mexico", "mexican", "england", "guinea")),
    ("northern", "ireland"),
    ("inner", "mongolia"),
}
"""These have a country's name in them, and are not of that country."""
_STOP_WORD = 6.3
_COMPARED_LETTERS = 7
_DIVISION = "@division"


class Countries:
    def __init__(self, rows: Iterable[Entity]) -> None:
        """`rows` are the list's countries, the most famous first."""
        self._codes: dict[Words, str] = dict.fromkeys(_ELSEWHERE, "")
        self.english_forms: defaultdict[str, list[Words]] = defaultdict(list)
        """By code, a country's usual English name and adjective."""
        for row in rows:
            if len(row.countries) == 1:
                names = (tuple(split_han(name_words(name))) for name in row.names())
                self._add(row.countries[0], (words for words in names if len("".join(words)) > 1))
                if not self.english_forms[row.countries[0]]:
                    self.english_forms[row.countries[0]].append(tuple(name_words(row.label)))
        for code, ((*first, last), *_) in self.english_forms.items():
            self._add(code, [(*first, f"{last}s")])  # Folding drops the apostrophe of "Peru's".
        for lang in Language:
            for words, code in adjectives(lang).items():
                self._add(code, [words])
        for code, words in plain_adjectives(Language.EN):
            self.english_forms[code] += [words][: 2 - len(self.english_forms[code])]
        self._longest: dict[str, int] = {}
        for words in sorted(self._codes, key=len):
            self._longest[words[0]] = len(words)
        self.gist = lru_cache(50_000)(self._gist)

    def among(self, words: Sequence[str]) -> list[str]:
        """The codes of the countries that these folded words name, in order."""
        if self._longest.keys().isdisjoint(words):
            return []
        return [code for code, _ in self.split(words) if code]

    def split(self, words: Sequence[str]) -> Iterator[tuple[str | None, Words]]:
        """The words in order: those of a country with its code, and each other one with None."""
        at = 0
        while at < len(words):
            for size in range(self._longest.get(words[at], 0), 0, -1):
                if (part := tuple(words[at : at + size])) in self._codes:
                    break
            else:
                part = (words[at],)
            yield self._codes.get(part) or None, part
            at += len(part)

    def _gist(self, words: Words) -> frozenset[str]:
        """What two wordings of one name share: "Ministry of Defence of Peru", "Peruvian Defense
        Ministry". A country is its code, and small words are left out.
        """
        return frozenset(
            code or (_DIVISION if word in DIVISIONS else usual_spelling(word)[:_COMPARED_LETTERS])
            for code, part in self.split(words)
            for word in part
            if code or not is_stop_word(word)
        )

    def _add(self, code: str, names: Iterable[Words]) -> None:
        for words in names:
            self._codes.setdefault(words, code)


def is_stop_word(word: str) -> bool:
    return word in _stop_words()


@cache
def _stop_words() -> set[str]:
    return {
        word
        for lang in written_in(Script.ALPHABET)
        for word, zipf in zipf_frequencies(lang).items()
        if zipf > _STOP_WORD
    }


def nationalities_in(text: str, lang: Language) -> Iterator[tuple[int, str]]:
    """Where each adjective of nationality starts, and its country's code."""
    known, previous = adjectives(lang), ""
    for found in _WORD.finditer(text) if known else ():
        word = _folded(found[0])
        if (previous, word) not in _ELSEWHERE and (
            code := known.get((previous, word)) or known.get((word,))
        ):
            yield found.start(), code
        previous = word


_folded = lru_cache(50_000)(name_key)
