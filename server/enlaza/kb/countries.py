"""Countries as ISO 3166 codes, from the ways in which people write them."""

from collections.abc import Iterator
from functools import cache

import regex
from babel import Locale

from enlaza.document import Language
from enlaza.languages import RULES
from enlaza.names.keys import name_key, name_words
from enlaza.names.nationalities import adjectives
from enlaza.names.script import has_han

_NOT_COUNTRIES = ("EU", "EZ", "QO", "UN", "XA", "XB", "ZZ")
_USUAL_NAMES = {
    "AE": "UAE|EAU|阿联酋",
    "CD": "DRC|DR Congo|Democratic Republic of the Congo|República Democrática del Congo",
    "CI": "Ivory Coast|Costa de Marfil",
    "CN": "PRC|Mainland China|中国大陆|中华人民共和国",
    "GB": "UK|Britain|Great Britain|England|Scotland|Wales|Northern Ireland"
    "|Gran Bretaña|Inglaterra|Escocia|Gales|英格兰|苏格兰",
    "KP": "DPRK|北韩",
    "KR": "Republic of Korea|南韩",
    "MM": "Myanmar|Burma|Birmania",
    "MO": "Macau",
    "NL": "Holland|The Netherlands|Holanda",
    "PS": "Palestine|Palestina|巴勒斯坦",
    "SA": "Arabia Saudita|沙特",
    "TR": "Turkey",
    "US": "USA|U.S.|EE. UU.|EUA|Estados Unidos de América",
}
"""Those that neither CLDR nor ISO lists."""
_CAPITALISED = regex.compile(r"\p{Lu}[\p{L}.]+(?: (?:(?:and|of|del?|y) )?\p{Lu}[\p{L}.]+)*")
_CONTINENT = regex.compile(r"(?:Latin|North|South|Central|Pan)[ -]American")
_LONGEST_NAME = 4


def country_code(written: str) -> str | None:
    """Read a code of two or three letters, or a name in any of our languages."""
    key = name_key(written)
    return key.upper() if key.upper() in _codes() else _by_name().get(key) or _alpha_3().get(key)


def countries_in(text: str) -> set[str]:
    """The countries that a description names, also by an adjective: "Swiss bank"."""
    found: set[str] = set()
    for phrase in _CAPITALISED.findall(_CONTINENT.sub("", text)):
        found.update(_longest_names(name_words(phrase)))
    if has_han(text):
        folded = name_key(text)
        found.update(code for key, code in _by_name().items() if has_han(key) and key in folded)
    return found


def _longest_names(words: list[str]) -> Iterator[str]:
    while words:
        for length in range(_LONGEST_NAME, 0, -1):
            key = "".join(words[:length])
            if code := _by_name().get(key):
                yield code
                break
        words = words[length:]


@cache
def _codes() -> frozenset[str]:
    codes = map(str, Locale("en").territories)
    return frozenset(c for c in codes if c.isalpha() and c not in _NOT_COUNTRIES)


@cache
def _alpha_3() -> dict[str, str]:
    import pycountry

    return {country.alpha_3.lower(): country.alpha_2 for country in pycountry.countries}


@cache
def _by_name() -> dict[str, str]:
    import pycountry

    names = [
        (getattr(country, field, ""), country.alpha_2)
        for country in pycountry.countries
        for field in ("name", "common_name", "official_name")
    ]
    for locale in (Locale.parse(code) for rules in RULES.values() for code in rules.codes.cldr):
        names += [(name, code) for code, name in locale.territories.items() if code in _codes()]
    names += [(name, code) for code, usual in _USUAL_NAMES.items() for name in usual.split("|")]
    names += [
        ("".join(words), code) for lang in Language for words, code in adjectives(lang).items()
    ]
    return {name_key(name): code for name, code in names if name}
