"""Some languages leave a body's country outside its name: "el Gobierno francés"."""

from functools import cache

import regex
from babel import Locale

from enlaza.document import Document, EntityType, Language, Mention
from enlaza.languages import RULES
from enlaza.names.frequency import zipf_frequency
from enlaza.names.keys import name_key, name_words

_NEXT_WORD = regex.compile(r" (\p{Ll}{4,20})\b")
_SHORTEST_STEM = 4
_ORDINARY_WORD = 4.0


def with_country(document: Document, mention: Mention) -> str | None:
    """The full name, if ordinary words stand before a nationality: "Gobierno de Francia"."""
    lang, rules = document.lang, RULES[document.lang].nationalities
    if not rules or mention.type is not EntityType.ORG:
        return None
    following = _NEXT_WORD.match(document.text, mention.end)
    country = following and _countries(lang).get(name_key(following[1]))
    if country and all(
        zipf_frequency(word, lang) > _ORDINARY_WORD for word in name_words(mention.text)
    ):
        return rules.full_name.format(body=mention.text, country=country)
    return None


@cache
def _countries(lang: Language) -> dict[str, str]:
    """By folded adjective."""
    rules = RULES[lang].nationalities
    assert rules
    found: dict[str, str] = {}
    for code, name in Locale(lang).territories.items():
        key = name_key(name)
        stems = [stem for stem in (key, key.rstrip("aeiou")) if len(stem) >= _SHORTEST_STEM]
        stems += rules.irregular_stems.get(code, "").split()
        found |= {
            stem + ending: name for stem in stems for ending in rules.endings if code.isalpha()
        }
    return found
