"""Words that no table knows: which of them need the model, and their English forms."""

from collections.abc import Mapping

import regex

from enlaza.document import Language
from enlaza.names.frequency import RARE, zipf_frequency
from enlaza.names.script import has_han
from enlaza.names.sounds import pinyin
from enlaza.translate.glossary import Glossary, Role
from enlaza.translate.readings import respellings

_ORDINARY_WORD = 3.0
_UNCHANGED, _RESPELT, _ROMANISED = 0.3, 0.05, 0.02
_LONGEST_ROMANISED = 4
_NUMERAL = regex.compile(r"[ivx]+")


def is_for_the_model(text: str) -> bool:
    """A Spanish word that is rare, or as common in English, is a name and stays as it is."""
    return has_han(text) or any(
        zipf_frequency(word, Language.ES) > max(_ORDINARY_WORD, zipf_frequency(word, Language.EN))
        for word in text.split()
    )


def has_a_title(name: str, glossary: Glossary) -> bool:
    """Whether it is a monarch's or a saint's. Spanish translates those, and no other person's."""
    words = name.split()
    title = glossary.terms.get(words[0])
    return bool(title and title.role is Role.FIRST) or any(map(_NUMERAL.fullmatch, words))


def is_written_in_english(name: str, glossary: Glossary) -> bool:
    """Whether English has every word of a person's name."""
    known = all(zipf_frequency(word, Language.EN) > RARE for word in name.split())
    return known and not has_a_title(name, glossary)


def forms_of(source: str, beam: Mapping[str, float]) -> dict[str, float]:
    """An unknown part's English forms, with weights against the likeliest, which comes first."""
    forms = {name: probability for name, probability in beam.items() if name}
    if not has_han(source):
        unchanged = {source: max(forms.get(source, 0), _UNCHANGED)}
        forms = dict.fromkeys(respellings(source)[:2], _RESPELT) | forms | unchanged
    elif len(source) <= _LONGEST_ROMANISED or not forms:
        forms.setdefault(pinyin(source), _ROMANISED)
    best = max(forms.values()) or 1
    return {name: forms[name] / best for name in sorted(forms, key=lambda name: -forms[name])}
