"""Telling which of our languages a text is in, or which other language."""

from functools import cache, lru_cache

import lingua
import regex
from babel import Locale
from babel.core import get_global
from babel.lists import format_list

from enlaza.document import Language
from enlaza.errors import UnsupportedLanguageError
from enlaza.languages import RULES, written_in
from enlaza.languages.rules import Script
from enlaza.names.script import HAN, HAN_LANGUAGE
from enlaza.text.view import view_of

_SAMPLE = 1_000
_HANDLE_OR_HASHTAG = regex.compile(r"[@#][!-~]+")
_LATIN_WORD = regex.compile(r"\p{Latin}[\p{Latin}\p{M}]*")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_OTHER_SCRIPT_WORD = regex.compile(r"(?V1)\p{Hangul}|[\p{L}--[\p{Latin}\p{Han}\p{Common}]]+")


def _in_lingua(code: str) -> lingua.Language:
    return lingua.Language.from_iso_code_639_1(lingua.IsoCode639_1.from_str(code))


_ALPHABETIC = {_in_lingua(lang): lang for lang in written_in(Script.ALPHABET)}
_OURS = tuple(_ALPHABETIC)
# Offered only our languages, a detector calls French Spanish.
_DECOYS = tuple(
    _in_lingua(code)
    for code in "ca cs da de eu fi fr hr hu id it nl pl pt ro sv sw tl tr vi".split()
    if code not in RULES
)
_OTHER_SCRIPTS = tuple(lingua.Language.all() - lingua.Language.all_with_latin_script())
# Refusing a document costs more than reading a few foreign words as English or Spanish.
_WORDS_TO_REFUSE = 5
_SURE_TO_REFUSE = 0.75
_PLENTY = 20


@lru_cache(1_000)
def primary_language(code: str) -> str:
    """Shorten a BCP 47 tag or an ISO 639 code, such as zh-TW, es_MX, EN, spa or cmn."""
    primary = code.strip().lower().replace("_", "-").partition("-")[0]
    return str(get_global("language_aliases").get(primary, primary))


def parse_language(code: str) -> Language:
    known = primary_language(code)
    if known in tuple(Language):
        return Language(known)
    if name := Locale("en").languages.get(known):
        raise _unsupported(name)
    codes = format_list(
        [f"{lang} for {rules.name}" for lang, rules in RULES.items()], "or", "en_GB"
    )
    raise UnsupportedLanguageError(f"{code[:20]!r} is not a language code; give {codes}")


def identify_language(text: str) -> Language:
    """Judge by the start, middle and end of its plain view. With no letters, it is English."""
    sample = _HANDLE_OR_HASHTAG.sub(" ", _sample(view_of(text).text))
    han, kana = len(HAN.findall(sample)), len(_KANA.findall(sample))
    latin, other = _LATIN_WORD.findall(sample), _OTHER_SCRIPT_WORD.findall(sample)
    # Names say little about the language around them, and Chinese borrows Latin ones freely.
    ordinary = [word for word in latin if word.islower()]
    if kana > max(han / 3, len(ordinary), 1):
        raise _unsupported("Japanese")
    if len(other) > han + len(latin):
        found = _detector(_OTHER_SCRIPTS, quick=True).detect_language_of(" ".join(other))
        raise _unsupported(found.name.title() if found else "an unknown language")
    if han > len(latin) or (han * 8 > len(latin) and not ordinary):
        return HAN_LANGUAGE
    everything = _distinct(latin)
    telling = everything if "".join(latin).isupper() else _distinct(ordinary)
    if len(telling) >= _WORDS_TO_REFUSE and (foreign := _foreign_language(telling, everything)):
        raise _unsupported(foreign.name.title())
    words = telling if len(telling) >= _WORDS_TO_REFUSE else everything
    found = _detector(_OURS, quick=len(words) >= _PLENTY).detect_language_of(" ".join(words))
    return _ALPHABETIC[found] if found else Language.EN


def _distinct(words: list[str]) -> list[str]:
    return list(dict.fromkeys(word.lower() for word in words))


def _sample(text: str) -> str:
    if len(text) <= 3 * _SAMPLE:
        return text
    middle = (len(text) - _SAMPLE) // 2
    return " ".join((text[:_SAMPLE], text[middle : middle + _SAMPLE], text[-_SAMPLE:]))


def _foreign_language(telling: list[str], everything: list[str]) -> lingua.Language | None:
    """A quick look names a suspect. Only then are its large models loaded, to make sure."""
    suspect = _detector(_OURS + _DECOYS, quick=True).detect_language_of(" ".join(telling))
    if suspect is None or suspect in _OURS:
        return None
    careful = _detector((*_OURS, suspect))
    sureness = [
        careful.compute_language_confidence(" ".join(w), suspect) for w in (telling, everything)
    ]
    return suspect if min(sureness) > _SURE_TO_REFUSE else None


def _unsupported(name: str) -> UnsupportedLanguageError:
    names = format_list([rules.name for rules in RULES.values()], locale="en_GB")
    return UnsupportedLanguageError(
        f"the document seems to be in {name}, and only {names} are supported; "
        f"if it is in one of those, give its language as {format_list([*RULES], 'or', 'en_GB')}"
    )


@cache
def _detector(
    languages: tuple[lingua.Language, ...], quick: bool = False
) -> lingua.LanguageDetector:
    builder = lingua.LanguageDetectorBuilder.from_languages(*languages)
    return (builder.with_low_accuracy_mode() if quick else builder).build()
