"""Some languages leave a body's country outside its name: "el Gobierno francés"."""

import regex
from babel import Locale

from enlaza.document import Document, EntityType, Mention
from enlaza.languages import RULES
from enlaza.names.frequency import zipf_frequency
from enlaza.names.keys import name_key, name_words
from enlaza.names.nationalities import adjectives

_NEXT_WORD = regex.compile(r" (\p{Ll}{4,20})\b")
_ORDINARY_WORD = 4.0


def with_country(document: Document, mention: Mention) -> str | None:
    """The full name, if ordinary words stand before a nationality: "Gobierno de Francia"."""
    lang, rules = document.lang, RULES[document.lang].nationalities
    if not rules or not rules.full_name or mention.type is not EntityType.ORG:
        return None
    following = _NEXT_WORD.match(document.text, mention.end)
    code = following and adjectives(lang).get((name_key(following[1]),))
    if code and all(zipf_frequency(w, lang) > _ORDINARY_WORD for w in name_words(mention.text)):
        return rules.full_name.format(body=mention.text, country=Locale(lang).territories[code])
    return None
