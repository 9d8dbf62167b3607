"""The city that opens an agency's story, as in "LIMA (AP) - ", which the tagger often misreads."""

from collections.abc import Iterator
from dataclasses import replace

import regex

from enlaza.categories import Category
from enlaza.document import Document, Mention, certain_name
from enlaza.link.background.well_known import WellKnown

_DATELINE = regex.compile(
    r"(?m)^(?P<city>\p{Lu}{2,}(?:(?:\.? |-)\p{Lu}{2,}){0,2})"
    r"(?:, [^\n:–—-]{2,40}?)?(?: \(\p{L}+\))?(?: |\.)?(?:--?|[–—]) ?"
    # A sentence follows, where a fixture would have the other team.
    r"(?=(?:[^\n]{0,60}? \p{Ll}+\b){3})"
    r"|(?<=[社网網])(?P<city>\p{Han}{2,5}?)(?:\d+月\d+日)?[电電](?!\p{Han})"
)
_LEAST_FIT = 0.8


def with_datelines(document: Document, known: WellKnown) -> Document:
    if not (cities := [*_cities(document.text, known)]):
        return document
    taken = {at for city in cities for at in range(city.start, city.end)}
    others = (m for m in document.mentions if taken.isdisjoint(range(m.start, m.end)))
    return replace(document, mentions=tuple(sorted([*others, *cities], key=lambda m: m.start)))


def _cities(text: str, known: WellKnown) -> Iterator[Mention]:
    """Only a well-known city counts, since "UPDATE - " and "OPINION - " look the same."""
    for found in _DATELINE.finditer(text):
        bearers = known.bearers(found["city"])
        if any(row.category == Category.CITY and fit >= _LEAST_FIT for row, fit in bearers):
            yield certain_name(found.start("city"), found["city"], Category.CITY)
