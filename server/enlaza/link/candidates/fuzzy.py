"""Searches for a name that is misspelt, or transliterated in another way."""

from rapidfuzz.fuzz import ratio

from enlaza.document import Language
from enlaza.kb.entity import without_qualifier
from enlaza.kb.index import Match
from enlaza.link.candidates.candidate import Fuzziness, type_cost
from enlaza.link.candidates.pool import Pool
from enlaza.link.query import Name, Origin
from enlaza.names.frequency import RARE, zipf_frequency
from enlaza.names.keys import mainland, name_key, name_words
from enlaza.names.script import has_han, is_all_han
from enlaza.names.similarity import Folded
from enlaza.names.sounds import pinyin, sound

_LENGTHS = range(5, 40)
_SHORTEST_SOUND = 5
_LEAST_ALIKE = 70
_BRAND_WITHIN = 6
"""Characters. A company's own name comes first, or after its city."""
_BRAND_TRUST = 0.2


def by_spelling(pool: Pool, name: Name) -> None:
    key = name_key(name.text)
    if is_han := has_han(key):
        keys = [sound(key), sound(name_key(mainland(name.text)))] if len(key) > 1 else []
    else:
        words = name_words(name.text) if len(key) in _LENGTHS else []
        keys = pool.profiles.typo_keys(tuple(words), pool.query.lang)
    matches = {match.ref: match for key in keys for match in pool.lookup(key)}
    profiles = [*filter(None, map(pool.profiles.of, matches))]
    varying = [matches[one.ref] for one in profiles if not (is_han and one.is_chinese)]
    pool.add(name, Fuzziness.MISSPELT, varying)
    if len(key) > 2 and is_han:  # Homophones are one name: 钱钟书 and 钱锺书.
        same = [matches[one.ref] for one in profiles if pinyin(key) in one.readings]
        pool.add(name, Fuzziness.VARIANT, same)


def by_sound(pool: Pool, name: Name) -> None:
    """A person's full name in another romanisation, by its consonants or by its surname's."""
    folded = Folded.of(name.text)
    keys = (sound(folded.key), sound(folded.words[-1])) if len(folded.words) > 1 else ()
    alike = [
        match
        for key in keys
        if len(key) >= _SHORTEST_SOUND
        for match in pool.lookup(key)
        if (profile := pool.profiles.of(match.ref))
        and ratio(folded.key, name_key(without_qualifier(profile.entity.label))) >= _LEAST_ALIKE
    ]
    pool.add(name, Fuzziness.MISSPELT, dict.fromkeys(alike))


def by_pinyin(pool: Pool, original: str) -> None:
    """A Chinese company or person whose English name has a part of this one in pinyin."""
    key = name_key(original)[:_BRAND_WITHIN]
    parts = {key[at : at + size] for size in (2, 3) for at in range(len(key) - size + 1)}
    for word in sorted(map(pinyin, filter(is_all_han, parts))):
        # A word that English has is a city or a coincidence.
        refs = zipf_frequency(word, Language.EN) == RARE and pool.profiles.search_words(
            frozenset([word]), 3
        )
        matches = [
            Match(profile.ref, 0, 0, 0, profile.entity.popularity)
            for profile in filter(None, map(pool.profiles.of, refs or ()))
            if type_cost(pool.query.type, profile.entity.type) < 1
        ]
        pool.add(Name(word, Origin.PINYIN, _BRAND_TRUST), Fuzziness.VARIANT, matches)
