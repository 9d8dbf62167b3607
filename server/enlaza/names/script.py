"""Which script a name is written in."""

import regex

from enlaza.document import Language
from enlaza.languages import written_in
from enlaza.languages.rules import Script

HAN = regex.compile(r"\p{Han}")
HAN_LANGUAGE = written_in(Script.HAN)[0]


def has_han(text: str) -> bool:
    return not text.isascii() and bool(HAN.search(text))  # The first test is only a fast path.


def is_all_han(text: str) -> bool:
    return len(HAN.findall(text)) == len(text)


def assumed_language(name: str) -> Language:
    """The language to file a name under when only its script is known."""
    return HAN_LANGUAGE if has_han(name) else Language.EN
