"""The KB's English names that sound like a transliteration, and how likely each is meant."""

import math
from collections.abc import Iterator, Mapping, Sequence

from enlaza.document import Language
from enlaza.kb.names import Source
from enlaza.link.profiles import Profiles
from enlaza.names.sounds import likeness
from enlaza.names.variants import one_edit_away
from enlaza.translate.english import by_sound, labels, matches

_SEARCHED = 4
_PER_SEARCH = 5
_MOST = 3
_LEAST_ALIKE = 0.7
_OUTSIDE_THE_BEAM = 1e-3

_WEIGHTS = {
    "constant": -16.3,
    "log_probability": 0.29,
    "log_best_probability": -0.13,
    "like_any": 5.3,
    "like_the_best": 3.4,
    "least_alike_word": 2.35,
    "log_length": 2.5,
    "is_one_word": 0.52,
}
"""A conditional logit. models/translator/README.md says what it was fitted on."""


def near_names(
    profiles: Profiles, hypotheses: Sequence[str], beam: Mapping[str, float], is_person: bool
) -> dict[str, float]:
    """The names most like the hypotheses, which are plain and come best first.

    Each has its probability. What is left of 1 is that of a name which the KB lacks.
    """
    if not (hypotheses := hypotheses[:_SEARCHED]):
        return {}
    alike = {
        name: max(likeness(name, one) for one in hypotheses)
        for name in dict.fromkeys(_found(profiles, hypotheses, is_person))
    }
    best = sorted(alike, key=lambda name: -alike[name])[:_MOST]
    odds = {
        name: math.exp(sum(_WEIGHTS[f] * v for f, v in _features(name, hypotheses, beam).items()))
        for name in best
        if alike[name] >= _LEAST_ALIKE
    }
    return {name: value / (1 + sum(odds.values())) for name, value in odds.items()}


def _features(name: str, hypotheses: Sequence[str], beam: Mapping[str, float]) -> dict[str, float]:
    return {
        "constant": 1,
        "log_probability": math.log(beam.get(name, 0) + _OUTSIDE_THE_BEAM),
        "log_best_probability": math.log(max(beam.values(), default=1) + 1e-12),
        "like_any": max(likeness(name, one) for one in hypotheses),
        "like_the_best": likeness(name, hypotheses[0]),
        "least_alike_word": max(_least_alike_word(name, one) for one in hypotheses),
        "log_length": math.log(len(name)),
        "is_one_word": " " not in name,
    }


def _least_alike_word(name: str, hypothesis: str) -> float:
    """Low for a relative, who has the surname and another given name."""
    ours, theirs = name.split(), hypothesis.split()
    if len(ours) != len(theirs):  # Such as "abdul aziz" and "abdulaziz".
        return likeness(name, hypothesis) ** 2
    return min(map(likeness, ours, theirs))


def _found(profiles: Profiles, hypotheses: Sequence[str], is_person: bool) -> Iterator[str]:
    words = hypotheses[0].split()
    sources = ~Source.ACRONYM if is_person else ~(Source.ACRONYM | Source.SURNAME)
    yield from by_sound(profiles, hypotheses, sources)
    if len(words) == 1:  # So many short names have the same consonants that the search misses some.
        keys = [one for one in hypotheses if " " not in one] + one_edit_away(words, Language.EN)
        yield from (key for key in profiles.kb.known(keys) if matches(profiles, key, 1, sources))
        return
    searches = [hypothesis.split() for hypothesis in hypotheses]
    searches += [words[-1:] for words in searches[:2] if is_person]
    for search in dict.fromkeys(map(frozenset, searches)):
        yield from labels(profiles, profiles.kb.search_words(search, _PER_SEARCH))
