"""How common a word is in its language at large, which no KB or corpus changes."""

import math
from functools import cache

from enlaza.document import Language
from enlaza.languages import RULES
from enlaza.languages.rules import Script
from enlaza.names.keys import name_key
from enlaza.names.script import has_han

RARE = 2.5
"""The Zipf frequency given to every word that is rarer than one in a million."""


@cache
def zipf_frequencies(lang: Language) -> dict[str, float]:
    """By folded word. Where two words fold to one, the commoner counts."""
    from wordfreq import get_frequency_dict

    is_folded = RULES[lang].script is Script.HAN  # wordfreq has simplified these already.
    rarest_first = sorted(get_frequency_dict(lang, "small").items(), key=lambda pair: pair[1])
    return {
        word if is_folded else name_key(word): math.log10(frequency) + 9
        for word, frequency in rarest_first
    }


def alphabetic_language(lang: Language) -> Language:
    """The language that words in Latin script are read in, in a text of this one."""
    return Language.EN if RULES[lang].latin_is_english else lang


def zipf_frequency(word: str, lang: Language) -> float:
    """A folded word's place on the Zipf scale: 3 is once in a million words, 6 in a thousand."""
    return zipf_frequencies(lang if has_han(word) else alphabetic_language(lang)).get(word, RARE)
