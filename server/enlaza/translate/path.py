"""The translated path: translate a document's names, then link them in English."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum

from enlaza.document import Document, Language, Link, Route, Vote
from enlaza.languages import RULES
from enlaza.link.linker import Linker
from enlaza.link.profiles import Profiles
from enlaza.link.query import Name, Origin, Query
from enlaza.names.keys import name_key, name_words
from enlaza.steps import Steps, chunks
from enlaza.text.terms import Terms, terms
from enlaza.translate.translator import English, Translator

log = logging.getLogger(__name__)

_NO_NAME = (Name("", Origin.MODEL),)


class Translation(StrEnum):
    OFF = "off"
    FALLBACK = "fallback"
    ALWAYS = "always"


def is_sure(native: Vote, bound: float) -> bool:
    """Whether the `fallback` mode leaves a name untranslated."""
    return bool(native.link and native.link.confidence >= bound)


def translated_votes(
    translator: Translator,
    linker: Linker,
    document: Document,
    queries: Sequence[Query],
    native: Sequence[Vote],
    mode: Translation,
) -> Steps[dict[int, Vote | None]]:
    """A vote for each query that was to be translated, or None where the translation failed."""
    if mode is Translation.OFF or document.lang is Language.EN:
        return {}
    sure = {
        at: vote.link
        for at, vote in enumerate(native)
        if vote.link and mode is Translation.FALLBACK and is_sure(vote, linker.model.fallback_below)
    }
    if len(sure) == len(queries):
        return {}
    english, its_terms = yield from in_english(translator, linker.profiles, document, queries, sure)
    asked = []
    for at, (query, link) in enumerate(zip(queries, (v.link for v in native), strict=True)):
        if mode is Translation.FALLBACK and _is_unchanged(query, english[at], linker):
            english[at] = replace(english[at], names=_NO_NAME, settled=link.kb_id if link else None)
        elif at not in sure:
            asked.append(at)
    if not asked:
        return {}
    votes = yield from linker.link(english, its_terms, document.lang, Route.TRANSLATED)
    return {at: None if english[at].names == _NO_NAME else votes[at] for at in asked}


def _is_unchanged(query: Query, english: Query, linker: Linker) -> bool:
    """Whether the translated path would only repeat the native one's search."""
    same_name = name_key(english.names[0].text) == name_key(query.names[0].text)
    same_script = RULES[query.lang].script is RULES[english.lang].script
    if not (same_script and same_name) or linker.known.bearers(query.names[0].text):
        return False
    return english.context == query.context and not english.settled


def in_english(
    translator: Translator,
    profiles: Profiles,
    document: Document,
    queries: Sequence[Query],
    sure: Mapping[int, Link],
) -> Steps[tuple[list[Query], Terms]]:
    """The queries and the document's terms. A sure link stands in for its name's translation.

    A query that could not be translated has an empty name, which finds nothing.
    """
    english = {at: English((Name(link.label, Origin.ATTESTED),)) for at, link in sure.items()}
    for chunk in chunks(
        [at for at in range(len(queries)) if at not in sure], translator.names_a_step
    ):
        asked = [queries[at] for at in chunk]
        answers = yield from _translated(translator, asked, document.text, profiles)
        english |= zip(chunk, answers, strict=True)
        yield
    translated = [
        replace(
            query,
            names=tuple(n for n in english[at].names if n.text.strip()) or _NO_NAME,
            lang=Language.EN,
            context=english[at].sentence or query.context,
            original=query,
            settled=sure[at].kb_id if at in sure else None,
        )
        for at, query in enumerate(queries)
    ]
    parts = [
        e.sentence or q.names[0].text
        for q, (_, e) in zip(translated, sorted(english.items()), strict=True)
    ]
    folded = " ".join(name_words(document.text))
    parts += [sport for word, sport in RULES[document.lang].sports.items() if word in folded]
    return translated, terms("\n".join(dict.fromkeys(parts)), Language.EN)


def _translated(
    translator: Translator, queries: Sequence[Query], text: str, profiles: Profiles
) -> Steps[list[English]]:
    """A translator that fails costs only its votes."""
    try:
        answers = yield from translator.translate(queries, text, profiles)
    except Exception as error:
        log.warning("The translator failed with %s.", type(error).__name__)
        answers = []
    return answers if len(answers) == len(queries) else [English(())] * len(queries)
