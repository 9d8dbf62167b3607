"""The KB's say in where names are: it can add one, or move a boundary.

The tagger gives the spans that it finds plausible. A classifier scores those that the KB or the
list of well-known entities has as names, together with the tagger's own choices.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from enlaza.document import Document, EntityType, Kind, Language, Mention, Reading
from enlaza.inference.numeric import Array, Logistic
from enlaza.kb.names import FORMAL, LISTED, Source
from enlaza.link.profiles import Profiles
from enlaza.names.frequency import RARE, zipf_frequency
from enlaza.names.similarity import Folded

PROPOSAL_FEATURES = [
    "tagger_odds",
    "tagger_choice",
    "in_kb",
    "formal",
    "same_spelling",
    "concept",
    "type_fit",
    "well_known",
    "fame",
    "ordinary_word",
    "ordinary_but_famous",
    "lower_case",
    "length",
    "listed_length",
]
_NAMES = LISTED | Source.SHORTENED
_TYPES = tuple(EntityType)
_LIKELY = 0.5
_FAMOUS = 4
"""A famous name is a frequent word because it is famous."""


def with_proposals(document: Document, profiles: Profiles, classifier: Logistic) -> Document:
    """A proposal replaces the mentions that it overlaps if it is likelier than each of them."""
    mentions = sorted(document.mentions, key=lambda mention: mention.start)
    proposed = [*proposals(document, profiles)]
    if not proposed:
        return document

    def scores(spans: Sequence[Mention]) -> list[float]:
        rows = proposal_rows(spans, document, profiles)
        values: list[float] = classifier.probabilities(rows, PROPOSAL_FEATURES).tolist()
        return values

    accepted: set[Mention] = set()
    for score, new in sorted(zip(scores(proposed), proposed, strict=True), key=lambda p: -p[0]):
        first = bisect_left(mentions, new.start + 1, key=lambda mention: mention.end)
        stop = bisect_left(mentions, new.end, key=lambda mention: mention.start)
        old = mentions[first:stop]
        rivals = scores([m for m in old if m.kind is Kind.NAM and m.reading])
        if score > max(rivals or [_LIKELY]) and accepted.isdisjoint(old):
            mentions[first:stop] = [new]
            accepted.add(new)
    return replace(document, mentions=tuple(mentions))


def proposals(document: Document, profiles: Profiles) -> Iterator[Mention]:
    found = {
        (mention.start, mention.end) for mention in document.mentions if mention.kind is Kind.NAM
    }
    for reading in document.alternatives:
        text = document.text[reading.start : reading.end]
        is_trimmed = text[0].isalnum() and (text[-1].isalnum() or text[-1] in ".+)）")
        if (reading.start, reading.end) not in found and is_trimmed and _is_listed(text, profiles):
            type_ = _TYPES[int(np.argmax(reading.types))]
            yield Mention(reading.start, reading.end, text, type_, reading=reading)


def proposal_rows(spans: Sequence[Mention], document: Document, profiles: Profiles) -> Array:
    chosen = {id(mention) for mention in document.mentions} if spans else set()
    rows = [
        _row(span.text, span.reading, id(span) in chosen, document.lang, profiles)
        for span in spans
        if span.reading
    ]
    return np.reshape(np.array(rows, np.float64), (len(rows), len(PROPOSAL_FEATURES)))


def _is_listed(name: str, profiles: Profiles) -> bool:
    if any(match.sources & _NAMES for match in profiles.lookup(Folded.of(name).key)):
        return True
    return bool(profiles.known and any(fit > 0.2 for _, fit in profiles.known.bearers(name)))


def _row(
    text: str, reading: Reading, is_chosen: bool, lang: Language, profiles: Profiles
) -> list[float]:
    name = Folded.of(text)
    match = next((m for m in profiles.lookup(name.key) if m.sources & _NAMES), None)
    profile = profiles.of(match.ref) if match else None
    bearers = profiles.known.bearers(text) if profiles.known else ()
    row, fit = max(bearers, key=lambda one: one.fit * one.row.popularity, default=(None, 0))
    type_ = row.type if row else profile and profile.entity.type
    words = [name.key] if name.is_han else name.words
    zipf = zipf_frequency(words[0], lang) if len(words) == 1 else RARE
    length = math.log1p(len(name.words) / (2 if name.is_han else 1))
    return [
        math.log((reading.probability + 1e-3) / (1 - reading.probability + 1e-3)),
        is_chosen,
        bool(match),
        bool(match and match.sources & (FORMAL | Source.SHORTENED)),
        bool(profile and any(one.startswith(text) for one in profile.spellings)),
        float(profile.categories[-1]) if profile and not row else 0,
        reading.types[_TYPES.index(type_)] if type_ in _TYPES else 0,
        fit,
        fit * row.popularity / 5 if row else 0,
        zipf - RARE,
        (zipf - RARE) * (bool(row and row.popularity >= _FAMOUS) and fit > 0.5),
        text.islower(),
        length,
        length * bool(match or fit > 0.5),
    ]
