"""All that is known about one candidate, from which the features are read."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

import regex

from enlaza.document import EntityType
from enlaza.link.background.countries import Countries
from enlaza.link.candidates.candidate import Candidate
from enlaza.link.features.graph import GraphFeatures
from enlaza.link.features.overlap import Overlap, overlap
from enlaza.link.profiles import Profile
from enlaza.link.query import Origin, Query
from enlaza.names.frequency import zipf_frequency
from enlaza.names.similarity import Folded, bigrams, dice
from enlaza.names.variants import spelt_out
from enlaza.text.terms import Terms

_ORDINARY_WORD = regex.compile(r"\b\p{Ll}{2,}|\p{Han}{1,2}")


@dataclass(frozen=True, slots=True)
class Passage:
    """What surrounds a query."""

    terms: Terms
    """The document's, and the English names of its likely entities."""
    name_keys: Set[str]
    beside: Sequence[Folded]
    """The names that form a larger span with the query's, and their likely English labels."""


@dataclass(slots=True)
class Evidence:
    query: Query
    passage: Passage
    rivals: Sequence[Candidate]
    """All the query's candidates, this one among them."""
    candidate: Candidate
    profile: Profile
    graph: GraphFeatures
    name: Folded
    """The query's longest name, or the translation that found this candidate."""
    closest: Folded
    """The candidate's name that is most like it."""
    dice: float
    zipf: Sequence[float]
    """How common each of the name's words is."""
    overlap: Overlap
    name_countries: Set[str]
    """The countries that the name as it is written has in it."""
    category_certainty: float
    words_around: int


def gather(
    query: Query,
    passage: Passage,
    candidates: Sequence[Candidate],
    graph: Sequence[GraphFeatures],
    countries: Countries,
) -> list[Evidence]:
    folded: dict[str, tuple[Folded, Set[str], list[float]]] = {}
    evidence, best, written = [], query.best_names(), query.original or query
    is_person, words = query.type is EntityType.PER, Folded.of(written.names[0].text).words
    name_countries = set() if is_person else {*countries.among(words)}
    certainty = 0 if query.categories is None else float(query.categories.max())
    words_around = max(len(_ORDINARY_WORD.findall(written.context)) - len(words), 0)
    for candidate, its_graph in zip(candidates, graph, strict=True):
        is_own = candidate.name.origin is not Origin.TEXT or candidate.name in best
        text = (candidate.name if is_own else best[0]).text
        if text not in folded:
            name = Folded.of(text)
            folded[text] = (
                name,
                bigrams(name.key),
                [zipf_frequency(w, query.lang) for w in name.words],
            )
        name, ours, zipf = folded[text]
        closest, similarity = _closest(name, ours, candidate.profile)
        evidence.append(
            Evidence(
                query,
                passage,
                candidates,
                candidate,
                candidate.profile,
                its_graph,
                name,
                closest,
                similarity,
                zipf,
                Overlap()
                if similarity == 1
                else overlap(name, query, candidate.profile, countries),
                name_countries,
                certainty,
                words_around,
            )
        )
    return evidence


def _closest(name: Folded, ours: Set[str], profile: Profile) -> tuple[Folded, float]:
    same_script = profile.names_like(name)
    short = name.key if name.is_han else name.bare_key
    keys = name.key, short, spelt_out(name.words)
    if equal := [other for other in same_script if other.key in keys]:
        return max(equal, key=lambda other: len(other.key)), 1.0
    if not name.is_han and any(o.bare_key == short for o in same_script if short in o.key):
        return name, 1.0
    scored = ((other, dice(ours, bigrams(other.key))) for other in same_script)
    return max(scored, key=lambda pair: pair[1], default=(Folded("", ()), 0.0))
