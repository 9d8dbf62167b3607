"""Mending a NIL that misspells a name of the document's entities (Mendes et al. 2017, 2.3).

Edit distance alone would join Iran to Iraq, Mario to Maria and 王伟 to 王军, hence the guards.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from enlaza.document import Language
from enlaza.kb.tables import KEY, among
from enlaza.link.candidates.candidate import type_cost
from enlaza.link.profiles import Profile, Profiles
from enlaza.link.query import Name, Query
from enlaza.names.frequency import RARE, zipf_frequency
from enlaza.names.keys import name_key
from enlaza.names.similarity import Folded
from enlaza.steps import Steps, map_in_steps

_LENGTHS = range(6, 40)
_PER_KEY = 5
_QUERIES_A_STEP = 100


def respellings(
    profiles: Profiles, queries: Sequence[Query], ids: Mapping[int, str]
) -> Steps[dict[int, tuple[Query, str]]]:
    """Each NIL query that can be mended, as it should be spelt, with the id that it then means.

    `ids` has the other queries' links. Their names count, and those of their entities' neighbours.
    """
    linked = {at: profile for at, kb_id in ids.items() if (profile := profiles.by_id(kb_id))}
    doubtful = [at for at, q in enumerate(queries) if at not in ids and _may_be_a_typo(q, profiles)]
    if not linked or not doubtful:
        return {}
    in_text = {
        name_key(name.text): (name.text, profile)
        for at, profile in linked.items()
        for name in queries[at].names
    }
    keys = [*in_text]
    own = np.array([profile.ref for profile in linked.values()], KEY)
    near = np.unique(np.concatenate([own, *(p.neighbours[0] for p in linked.values())]))

    def options(name: Folded, lang: Language) -> Iterator[tuple[str, Profile]]:
        close = process.extract(name.key, keys, scorer=OSA.distance, score_cutoff=1)
        yield from (in_text[key] for key, distance, _ in close if distance)
        for key in profiles.typo_keys(name.words, lang):
            refs = np.array([match.ref for match in profiles.kb.lookup(key, _PER_KEY)], KEY)
            for profile in filter(None, map(profiles.of, refs[among(refs, near)].tolist())):
                yield from (
                    (" ".join(n.words), profile) for n in profile.names(han=False) if n.key == key
                )

    def mend(at: int) -> tuple[Query, str] | None:
        query = queries[at]
        name = Folded.of(query.names[0].text)
        for text, profile in options(name, query.lang):
            fits = type_cost(query.type, profile.entity.type) < 1
            if fits and _is_typo_of(name, Folded.of(text), query):
                return replace(query, names=(Name(text),)), profile.entity.id
        return None

    mended = yield from map_in_steps(mend, doubtful, _QUERIES_A_STEP)
    return {at: answer for at, answer in zip(doubtful, mended, strict=True) if answer}


def _may_be_a_typo(query: Query, profiles: Profiles) -> bool:
    name = Folded.of(query.names[0].text)
    rare = any(zipf_frequency(word, query.lang) == RARE for word in name.words)
    return rare and not name.is_han and len(name.key) in _LENGTHS and not profiles.lookup(name.key)


def _is_typo_of(name: Folded, other: Folded, query: Query) -> bool:
    """One word differs. It is no known word, it is not short, and it keeps both of its ends."""
    if len(name.words) != len(other.words):
        return False
    return all(
        zipf_frequency(ours, query.lang) == RARE
        and ours.isalpha()
        and min(len(ours), len(theirs)) > 4
        and (ours[0], ours[-1]) == (theirs[0], theirs[-1])
        for ours, theirs in zip(name.words, other.words, strict=True)
        if ours != theirs
    )
