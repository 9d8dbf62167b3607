"""Names such as "the Police" or "Supreme Court", which every country has a body for."""

from collections.abc import Sequence
from functools import cache

import regex

from enlaza.document import Language
from enlaza.languages import RULES
from enlaza.names.variants import without_generic_words


def count_body_words(words: Sequence[str], lang: Language) -> int:
    """How many words for a kind of body the name has, or 0 if it has any other word too."""
    particles = RULES[lang].names.particles
    own = " ".join(word for word in without_generic_words([*words]) if word not in particles)
    found = _pattern(lang).fullmatch(own)
    return len(found.captures(1)) if found else 0


@cache
def _pattern(lang: Language) -> regex.Pattern[str]:
    """In an alphabet a word ends at a space. In Chinese the next one follows at once."""
    longest_first = sorted(RULES[lang].body_words, key=len, reverse=True)
    return regex.compile(rf"(?:({'|'.join(longest_first)})(?: |$|(?=\p{{Han}})))++")
