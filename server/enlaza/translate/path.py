"""The translated path: translate a document's names, then link them in English."""

import logging
from collections.abc import Sequence
from enum import StrEnum

from enlaza.document import Language, Route, Vote
from enlaza.link.linker import Linker
from enlaza.link.query import Query
from enlaza.steps import Steps, chunks
from enlaza.translate.names import NameTranslator

log = logging.getLogger(__name__)

_NAMES_A_STEP = 16


class Translation(StrEnum):
    OFF = "off"
    FALLBACK = "fallback"
    ALWAYS = "always"


def translated_votes(
    translator: NameTranslator,
    linker: Linker,
    queries: Sequence[Query],
    native: Sequence[Vote],
    mode: Translation,
) -> Steps[list[Vote | None]]:
    """A vote for each query, or None where none was asked for or the translation failed."""
    if mode is Translation.OFF or not queries or queries[0].lang is Language.EN:
        return [None] * len(queries)
    sure = {
        at: vote.link.kb_id
        for at, vote in enumerate(native)
        if mode is Translation.FALLBACK
        and vote.link
        and vote.link.confidence >= linker.model.fallback_below
    }
    unsure = [at for at in range(len(queries)) if at not in sure]
    translations = yield from in_english(translator, [queries[at] for at in unsure])
    english = {at: query for at, query in zip(unsure, translations, strict=True) if query}
    votes = yield from linker.link(
        list(english.values()), queries[0].lang, Route.TRANSLATED, known=sure.values()
    )
    by_query = dict(zip(english, votes, strict=True))
    return [by_query.get(at) for at in range(len(queries))]


def in_english(translator: NameTranslator, queries: Sequence[Query]) -> Steps[list[Query | None]]:
    """Translate each query's best name. A translator that fails costs only its votes."""
    english: list[Query | None] = []
    for chunk in chunks(queries, _NAMES_A_STEP):
        try:
            translations = translator.translate([next(iter(query.names)) for query in chunk])
        except Exception as error:
            log.warning("The translator failed with %s.", type(error).__name__)
            translations = [{} for _ in chunk]
        for query, hypotheses in zip(chunk, translations, strict=True):
            best_first = sorted(hypotheses.items(), key=lambda pair: -pair[1])
            names = {name: probability for name, probability in best_first if name.strip()}
            english.append(Query(names, query.type, Language.EN) if names else None)
        yield
    return english
