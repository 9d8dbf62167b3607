"""Splitting a name into generic words, known names and what is left."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from enlaza.names.keys import split_han
from enlaza.names.script import has_han
from enlaza.translate.dictionary import Dictionary
from enlaza.translate.glossary import NOUNS, Glossary, Role

_LONGEST_PART = 10
_MOST_UNITS = 30
"""Words or characters. Anything longer is not a name."""
_LATER_FORM = 0.4
"""How likely a part's second English form is, against its first. Later ones are less so."""

# A Chinese name is split where these costs are least. A known part costs about 1.
_HEAD, _CHARACTER_OF_WORD, _SINGLE = 0.55, 0.6, 1.05
_UNKNOWN, _PHONETIC_CHARACTER, _OTHER_CHARACTER = 1.0, 0.2, 0.7
_INSIDE_TRANSLITERATION = 1.0


@dataclass(frozen=True, slots=True)
class Part:
    source: str
    role: Role
    english: dict[str, float]
    """Each form with its weight, the likeliest first. An unknown part has none as yet."""
    country: str = ""
    """The name of the country that it stands for, if any."""

    @property
    def is_sure(self) -> bool:
        """Whether it is hardly there by chance, as one character of a transliteration may be."""
        return self.role not in (Role.UNKNOWN, Role.WORD, Role.LINK) and len(self.source) > 1


class Splitter:
    def __init__(self, glossary: Glossary, dictionary: Dictionary) -> None:
        self._glossary, self._dictionary = glossary, dictionary

    def split(self, source: str) -> list[Part]:
        """The parts of a plain name, or none if it has no generic word or known name in it."""
        units = split_han(source.split())
        if len(units) > _MOST_UNITS:
            return []
        parts = self._characters(units) if has_han(source) else self._words(units)
        is_known = any(part.role not in (Role.UNKNOWN, Role.WORD, Role.LINK) for part in parts)
        return parts if is_known else []

    def _known(self, text: str) -> Part | None:
        key, country, nationalities = text.replace(" ", ""), "", self._glossary.nationalities
        if term := self._glossary.terms.get(text):
            role, english = term.role, term.english
            country = english[:2][-1] if role is Role.NATIONALITY else ""
        elif len(key) > 1 and (names := self._dictionary.names.get(key)):
            role, english = Role.NAME, (*names, *nationalities.get(names[0], ()))
            country = names[0] if names[0] in nationalities else ""
        elif words := self._dictionary.words.get(key):
            role, english = Role.WORD, tuple(words)
        else:
            return None
        forms = enumerate(dict.fromkeys(english))
        weights = {form: _LATER_FORM / at if at else 1.0 for at, form in forms}
        return Part(text, role, weights, country)

    def _words(self, words: Sequence[str]) -> list[Part]:
        """The longest known part first, from left to right."""
        parts, start = [], 0
        while start < len(words):
            ends = range(min(start + _LONGEST_PART, len(words)), start, -1)
            known = (self._known(" ".join(words[start:end])) for end in ends)
            parts.append(next(filter(None, known), Part(words[start], Role.UNKNOWN, {})))
            start += parts[-1].source.count(" ") + 1
        return [*_joined(parts)]

    def _characters(self, units: Sequence[str]) -> list[Part]:
        best: list[tuple[float, list[Part]]] = [(0, [])]
        for end in range(1, len(units) + 1):
            options = []
            for start, (so_far, before) in enumerate(best):
                text = "".join(units[start:end])
                if end - start <= _LONGEST_PART and (part := self._known(text)):
                    cost = self._cost(part, units[:start], units[end:], before)
                    options.append((so_far + cost, [*before, part]))
                if not before or before[-1].role is not Role.UNKNOWN:
                    cost = self._cost_of_unknown(units[start:end], before)
                    options.append((so_far + cost, [*before, Part(text, Role.UNKNOWN, {})]))
            best.append(min(options, key=lambda option: option[0]))
        return best[-1][1]

    def _cost(
        self, part: Part, left: Sequence[str], right: Sequence[str], before: Sequence[Part]
    ) -> float:
        after_unknown = bool(before) and before[-1].role is Role.UNKNOWN
        if part.role in NOUNS and left and not right:
            return _HEAD
        if len(part.source) > 1:
            is_cut_out = after_unknown and self._may_be_cut_out(part, left[-1])
            cost = _CHARACTER_OF_WORD * len(part.source) if part.role is Role.WORD else 1
            return cost + is_cut_out * _INSIDE_TRANSLITERATION
        # One character is a noun only after something, and an adjective only before something.
        fits = bool(left) if part.role in NOUNS else bool(right) and not after_unknown
        return _SINGLE if fits else _SINGLE + _UNKNOWN + _OTHER_CHARACTER

    def _cost_of_unknown(self, units: Sequence[str], before: Sequence[Part]) -> float:
        phonetic = self._dictionary.phonetic
        cost = sum(_PHONETIC_CHARACTER if unit in phonetic else _OTHER_CHARACTER for unit in units)
        is_cut_out = bool(before) and self._may_be_cut_out(before[-1], units[0])
        return _UNKNOWN + cost + is_cut_out * _INSIDE_TRANSLITERATION

    def _may_be_cut_out(self, part: Part, neighbour: str) -> bool:
        """马里 (Mali) is only the start of 马里奥."""
        return self._dictionary.phonetic.issuperset(part.source + neighbour)


def _joined(parts: Sequence[Part]) -> Iterator[Part]:
    for is_unknown, run in groupby(parts, lambda part: part.role is Role.UNKNOWN):
        if is_unknown:
            yield Part(" ".join(part.source for part in run), Role.UNKNOWN, {})
        else:
            yield from run
