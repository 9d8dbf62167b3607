"""Which countries a document is about, as seen from each of its names."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from enlaza.coreference.chains import Chain
from enlaza.document import Document, EntityType
from enlaza.link.background.countries import nationalities_in
from enlaza.link.background.well_known import WellKnown
from enlaza.link.query import Query, native_queries
from enlaza.names.similarity import Folded

_KEPT = 8
_NEAREST = 3
_HALF_AT = 25
"""The distance in letters at which a country counts half as near."""


def queries_of(document: Document, chains: Sequence[Chain], known: WellKnown) -> list[Query]:
    return _with_countries(native_queries(document, chains), document, known)


def _with_countries(queries: Sequence[Query], document: Document, known: WellKnown) -> list[Query]:
    """Adjectives count, and names that mean one well-known entity. A name is no sign for itself."""
    signs = [(at, at, code) for at, code in nationalities_in(document.text, document.lang)]
    own: list[str | None] = []
    for query in queries:
        name = query.names[0].text
        inside = (
            [] if query.type is EntityType.PER else known.countries.among(Folded.of(name).words)
        )
        own.append(code := known.country_of(name) or next(iter(inside), None))
        if code:
            signs.append((query.start, query.start + len(name), code))
    signs.sort()
    counts = Counter(code for _, _, code in signs)
    usual = counts.most_common(_KEPT)

    def placed(query: Query, own_code: str | None) -> Query:
        others = {code: count - (code == own_code) for code, count in usual}
        most = max(others.values(), default=0)
        story = {code: count / most for code, count in others.items() if count}
        return replace(query, countries=story, near_countries=_near(query, signs))

    return [*map(placed, queries, own)]


def _near(query: Query, signs: Sequence[tuple[int, int, str]]) -> dict[str, float]:
    name = Folded.of(query.names[0].text)
    start, end = query.start, query.start + len(query.names[0].text)
    at, near = bisect_left(signs, (start,)), dict[str, float]()
    for first, last, code in signs[max(at - _NEAREST, 0) : at + _NEAREST + 1]:
        if not start <= first < end:
            distance = max(start - last, first - end) * (3 if name.is_han else 1)
            near[code] = max(near.get(code, 0), _HALF_AT / (_HALF_AT + max(distance, 0)))
    return near
