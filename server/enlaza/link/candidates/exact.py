"""Searches for a whole name."""

from collections.abc import Sequence
from functools import lru_cache

from enlaza.categories import Category
from enlaza.document import PLACES, EntityType, Language
from enlaza.kb.names import LISTED, Source
from enlaza.languages import RULES
from enlaza.link.background.countries import is_stop_word
from enlaza.link.candidates.candidate import Fuzziness
from enlaza.link.candidates.pool import Pool
from enlaza.link.query import Name, Origin
from enlaza.names.keys import mainland, name_key, name_words
from enlaza.names.script import HAN_LANGUAGE, has_han
from enlaza.names.similarity import Folded
from enlaza.names.variants import DIVISIONS, bare_key, spelt_out, traditional, variant_keys

_PLACES_READ = 60
_MAY_BE_A_PROVINCE = 0.1
_ENGLISH_DIVISIONS = RULES[Language.EN].names.divisions


def by_keys(pool: Pool, name: Name, beside: Sequence[str]) -> int:
    """Return how many entities list the name as it is written."""
    keys, listed = dict(_keys(name.text, pool.query.type)), 0
    for other in beside:
        keys.setdefault(Folded.of(name.text).key + Folded.of(other).key, Fuzziness.VARIANT)
    may_be_an_acronym = name.origin is not Origin.TEXT or sum(map(str.isupper, name.text)) > 1
    for key, fuzziness in keys.items():
        matches = [m for m in pool.lookup(key) if may_be_an_acronym or m.sources != Source.ACRONYM]
        if fuzziness is Fuzziness.EXACT:
            listed += sum(bool(match.sources & LISTED) for match in matches)
        pool.add(name, fuzziness, matches)
    return listed


def by_division(pool: Pool, name: Name) -> None:
    """A province under another word for one, or without any: "Sumy region" is "Sumy Oblast"."""
    words = Folded.of(name.text).words
    own = "".join(word for word in words if word not in DIVISIONS and not is_stop_word(word))
    if own and pool.query.category_probability(Category.PROVINCE) > _MAY_BE_A_PROVINCE:
        for key in pool.profiles.kb.known([own, *(own + word for word in _ENGLISH_DIVISIONS)]):
            pool.add(name, Fuzziness.VARIANT, pool.lookup(key))


def by_initial(pool: Pool, name: Name) -> None:
    """One character stands for the best-known place that it can shorten: 美, 华, 港."""
    key, options = name_key(name.text), []
    listed = {match.ref for match in pool.lookup(key) if match.sources & LISTED}
    for ref in {*listed, *pool.profiles.search_words(frozenset([key]), _PLACES_READ)}:
        profile = pool.profiles.of(ref)
        label = profile and profile.label(HAN_LANGUAGE)
        if profile and label and profile.entity.type in PLACES:
            fit = 4 if ref in listed else {0: 2, 1: 1}.get(label.key.find(key), 0)
            options += [(fit * profile.entity.popularity, label.key)] if fit else []
    for _, full in sorted(options)[-1:]:
        pool.add(Name(full, Origin.SPELT_OUT), Fuzziness.EXACT, pool.lookup(full)[:1])


@lru_cache(20_000)
def _keys(name: str, type_: EntityType | None) -> tuple[tuple[str, Fuzziness], ...]:
    words = name_words(name)
    if has_han(name):
        same = ["".join(words), name_key(mainland(name)), name_key(traditional(name))]
    else:  # With or without a legal form or an article, it is one name.
        same = ["".join(words), bare_key(words), spelt_out(words)]
    keys = dict.fromkeys(same, Fuzziness.EXACT)
    for key in variant_keys(words, type_):
        keys.setdefault(key, Fuzziness.VARIANT)
    return tuple(keys.items())
