"""Keys under which two transliterations of one name meet."""

import re
import unicodedata
from functools import cache, lru_cache

from rapidfuzz.distance.Indel import normalized_similarity

from enlaza.names.script import has_han

# A foreign name has many transliterations, whose syllables are only alike: 基普林 and 吉卜林.
_SYLLABLE = re.compile(r"^([^aeiou]*)(.*?)(n?)g?$")
_INITIALS = str.maketrans("bdgjqzcxrwy", "ptkkkssslf_")
_VOWELS = {"i": "i", "ei": "i", "ie": "i", "ui": "i", "u": "u", "ou": "u", "iu": "u"}
_DIGRAPHS = {"ph": "f", "ce": "se", "ci": "si", "cy": "si", "ch": "s", "th": "s", "x": "ks"}
_DIGRAPH = re.compile("|".join(_DIGRAPHS))
_CONSONANTS = str.maketrans("cqzjvwr", "kksgffl", "aeiouyh")
_REPEATED = re.compile(r"(.)(?=\1)")
# The consonants of `sound` that transliterations take for one another. A "j" is a "g" there, and
# may stand for a "y", which is dropped.
_CONFUSED = {"g": "ks", "k": "gs", "s": "ktg", "t": "ds", "d": "t", "b": "pf", "p": "b", "f": "b"}
_CONFUSED |= {"m": "n", "n": "m"}
_OFTEN_SILENT = "fglstnkd"
_SAME_SOUND = {"kh": "h", "gh": "g", "ph": "f", "th": "t", "ou": "u", "oo": "u", "ee": "i"}
_SAME_SOUND |= {
    "ck": "k",
    "dj": "j",
    "sch": "sh",
    "x": "ks",
    "q": "k",
    "y": "i",
    "w": "v",
    "z": "s",
}
_VOICELESS = str.maketrans("gdb", "ktp")
_SPELLING = re.compile("|".join(_SAME_SOUND))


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


@lru_cache(20_000)
def sound(key: str) -> str:
    """A name key's rough pinyin or else its consonants, where Primakov is Primakoff."""
    if has_han(key):
        return "=" + key.translate(_near_syllables())
    consonants = _DIGRAPH.sub(lambda found: _DIGRAPHS[found[0]], key).translate(_CONSONANTS)
    return "~" + _REPEATED.sub("", consonants)


def near_sounds(key: str) -> list[str]:
    """The keys that differ from a Latin name's `sound` by one consonant: Qaddafi, Gaddafi."""
    cuts = [(key[:at], key[at:]) for at in range(1, len(key) + 1)]
    near = [left + new + right[1:] for left, right in cuts for new in _CONFUSED.get(right[:1], "")]
    if len(key) > 4:  # A shorter one would meet too many others.
        near += [left + right[1:] for left, right in cuts if right and right[0] in _OFTEN_SILENT]
        near += [left + new + right for left, right in cuts for new in _OFTEN_SILENT]
    return [*dict.fromkeys(near)]


def likeness(one: str, other: str) -> float:
    """From 0 to 1, how alike two folded names in Latin letters are in spelling and consonants."""
    (spelling, consonants), (its_spelling, its_consonants) = _heard(one), _heard(other)
    alike = 2 * normalized_similarity(spelling, its_spelling)
    return (alike + normalized_similarity(consonants, its_consonants)) / 3


@lru_cache(20_000)
def _heard(name: str) -> tuple[str, str]:
    key = name.replace(" ", "")
    spelling = _REPEATED.sub("", _SPELLING.sub(lambda found: _SAME_SOUND[found[0]], key))
    return spelling, sound(spelling)[1:].translate(_VOICELESS)
