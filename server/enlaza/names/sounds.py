"""Keys under which two transliterations of one name meet."""

import unicodedata
from functools import cache

import regex

from enlaza.names.script import HAN

# A foreign name has many transliterations, whose syllables are only alike: 基普林 and 吉卜林.
_SYLLABLE = regex.compile(r"^([^aeiou]*)(.*?)(n?)g?$")
_INITIALS = str.maketrans("bdgjqzcxrwy", "ptkkkssslf_")
_VOWELS = {"i": "i", "ei": "i", "ie": "i", "ui": "i", "u": "u", "ou": "u", "iu": "u"}
_DIGRAPHS = {"ph": "f", "ce": "se", "ci": "si", "cy": "si", "ch": "s", "th": "s", "x": "ks"}
_DIGRAPH = regex.compile("|".join(_DIGRAPHS))
_CONSONANTS = str.maketrans("cqzjvwr", "kksgffl", "aeiouyh")
_DOUBLED = regex.compile(r"(.)\1+")


@cache
def _syllables() -> dict[int, str]:
    """Each character's usual reading, without its tone."""
    from pypinyin.pinyin_dict import pinyin_dict

    return {
        code: unicodedata.normalize("NFD", readings.partition(",")[0])
        .encode("ascii", "ignore")
        .decode()
        for code, readings in pinyin_dict.items()
    }


@cache
def _near_syllables() -> dict[int, str]:
    near = {}
    for syllable in {*_syllables().values()}:
        initial, vowel, nasal = _SYLLABLE.findall(syllable)[0] if syllable else ("", "", "")
        near[syllable] = (initial[:1].translate(_INITIALS) or "_") + _VOWELS.get(vowel, "a") + nasal
    return {code: near[syllable] for code, syllable in _syllables().items()}


def pinyin(key: str) -> str:
    return key.translate(_syllables())


def sound(key: str) -> str:
    """A name key's rough pinyin or else its consonants, where Primakov is Primakoff."""
    if HAN.search(key):
        return "=" + key.translate(_near_syllables())
    consonants = _DIGRAPH.sub(lambda found: _DIGRAPHS[found[0]], key).translate(_CONSONANTS)
    return "~" + _DOUBLED.sub(r"\1", consonants)
