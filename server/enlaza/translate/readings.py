"""Spellings that follow by rule: Korean and Japanese names, and Spanish transcriptions."""

from collections import defaultdict
from itertools import product
from pathlib import Path

import regex

from enlaza.names.keys import name_key
from enlaza.translate.tables import read_table

# Spanish writes a name from another script by its own sounds: Zajárova, Yabalia, Serguéi.
_TRANSCRIBED = {"j": "kh", "gu": "g", "y": "j", "i": "y"}
_TRANSCRIPTIONS = [
    regex.compile(p) for p in (r"j", r"gu(?=[ei])", r"y(?=[aeiou])", r"(?<=sk|e)i\b")
]
_FOREIGN = regex.compile(r"sh|(?:[oe]va?|ich)\b")  # Spanish has no "sh", and no such endings.
_MOST_RESPELLINGS = 7


class Readings:
    def __init__(self, korean: Path, japanese: Path) -> None:
        self._korean: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for characters, spellings, role in read_table(korean):
            for character in name_key(characters):
                self._korean[role, character] += spellings.split("|")
        self._japanese = {
            (role.removeprefix("japanese-"), name_key(name)): name_key(english)
            for name, english, role in read_table(japanese)
        }

    def korean(self, key: str) -> list[str]:
        """The spellings of a surname and a given name of two syllables, the commonest first."""
        if len(key) != 3:
            return []
        syllables = zip(("surname", "given", "given"), key, strict=True)
        return [*map(" ".join, product(*(self._korean.get(one, []) for one in syllables)))]

    def japanese(self, key: str) -> str | None:
        """A known surname alone, or after a known given name, as English orders them."""
        for size in (3, 2):
            surname = self._japanese.get(("surname", key[:size]))
            given = self._japanese.get(("given-name", key[size:]))
            if surname and (given or len(key) <= size):
                return f"{given} {surname}" if given else surname
        return None


def is_transcribed(source: str) -> bool:
    """Whether a plain Spanish name may have come from another script."""
    return any(pattern.search(source) for pattern in (*_TRANSCRIPTIONS, _FOREIGN))


def respellings(source: str) -> list[str]:
    """A plain Spanish name with its transcribed sounds in English letters, most changes first."""
    found = [source]
    # The y is rewritten after the j, and before any y is written.
    for pattern in _TRANSCRIPTIONS:
        found = [pattern.sub(lambda old: _TRANSCRIBED[old[0]], one) for one in found] + found
    return [one for one in dict.fromkeys(found) if one != source][:_MOST_RESPELLINGS]
