"""Translating whole sentences, and finding their mentions in them (Monahan et al. 2011, 5.1)."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Protocol

from enlaza.document import Language
from enlaza.inference.memo import Memo
from enlaza.inference.shipped import ModelInfo
from enlaza.link.profiles import Profiles
from enlaza.link.query import Name, Origin, Query
from enlaza.steps import Steps
from enlaza.text.sentences import MAX_SENTENCE, split_sentences
from enlaza.translate.names import NameTranslator
from enlaza.translate.plain import plain_name
from enlaza.translate.projection import projected
from enlaza.translate.translator import English

_PROJECTED = 0.6
"""The least trust in a name that a translated sentence has."""
_REMEMBERED = 5_000
_MOST_GROWTH = 12
"""Characters out for each one in. More means that the translator has looped."""


class Engine(Protocol):
    info: ModelInfo

    def translate(self, texts: Sequence[str]) -> list[str]:
        """Each text in English, or empty if that failed."""


class SentenceTranslator:
    """A language with no engine has its names translated."""

    names_a_step = 4

    def __init__(self, engines: Mapping[Language, Engine], names: NameTranslator) -> None:
        self.info = names.info
        self._names = names
        self._engines = {
            lang: Memo(partial(_checked, engine), _REMEMBERED) for lang, engine in engines.items()
        }

    def translate(
        self, queries: Sequence[Query], text: str, profiles: Profiles
    ) -> Steps[list[English]]:
        if not (engine := self._engines.get(queries[0].lang)):
            return (yield from self._names.translate(queries, text, profiles))
        names = [query.names[0].text for query in queries]
        translated = engine([*(_sentence_of(query, text) for query in queries), *names])
        guesses = yield from self._names.hypotheses([(q.names[0].text, q.type) for q in queries])
        english = []
        for name, sentence, alone, others in zip(
            names, translated, translated[len(names) :], guesses, strict=False
        ):
            found = projected(sentence, [name, alone, *(other.text for other in others)])
            trust = self._names.trust(plain_name(name), [plain_name(found)] if found else [])
            english.append(
                English(
                    tuple(
                        Name(found or "", Origin.ATTESTED, max(t, _PROJECTED))
                        for t in trust.values()
                    ),
                    sentence,
                )
            )
        return english


def _checked(engine: Engine, texts: Sequence[str]) -> list[str]:
    pairs = zip(texts, engine.translate(texts), strict=True)
    return [english if len(english) <= _MOST_GROWTH * len(text) else "" for text, english in pairs]


def _sentence_of(query: Query, text: str) -> str:
    """The sentence in which the query's longest name first stands, on one line."""
    left = max(query.start - MAX_SENTENCE, 0)
    for sentence in split_sentences(text[left : query.start + MAX_SENTENCE], query.lang):
        if query.start - left in sentence.owns:
            return " ".join(sentence.text.split())
    return ""
