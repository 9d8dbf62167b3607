"""Searches for names that hold a name's words, in any order."""

import re
from collections.abc import Iterator, Sequence

from enlaza.categories import Category
from enlaza.document import EntityType, Language
from enlaza.kb.index import Match
from enlaza.link.background.countries import Countries, is_stop_word
from enlaza.link.candidates.candidate import Fuzziness
from enlaza.link.candidates.pool import Pool
from enlaza.link.query import Name
from enlaza.names.frequency import zipf_frequency
from enlaza.names.keys import name_words, split_han
from enlaza.names.script import has_han
from enlaza.names.similarity import Folded
from enlaza.names.variants import DIVISIONS, other_spelling, without_generic_words
from enlaza.text.terms import Terms, truncated

_PER_SEARCH = 8
_TEAMS_READ = 40
_MOST_WORDS = 8
_ORDINARY_WORD = 3.5
_LIKELY_A_TEAM = 0.2


def by_words(pool: Pool, name: Name, hints: Sequence[str]) -> None:
    """`hints` are the document's names that may complete this one."""
    words = _telling_words(name)
    pool.add(name, Fuzziness.ALL_WORDS, _matches(pool, words))
    if words and pool.query.type is not EntityType.PER:
        for hint in hints:
            pool.add(name, Fuzziness.COMPLETED, _matches(pool, words, Folded.of(hint).words))


def by_country(pool: Pool, name: Name, countries: Countries) -> None:
    """An English name together with its own country or the story's, as a noun or an adjective.

    "Peruvian Defense Ministry" so finds "Ministry of Defence (Peru)".
    """
    query, parts = pool.query, [*countries.split(_telling_words(name))]
    own = [code for code, _ in parts if code]
    rest = [w for code, part in parts for w in part if not code and w not in DIVISIONS]
    is_generic = query.type is EntityType.ORG and all(
        zipf_frequency(word, Language.EN) > _ORDINARY_WORD for word in rest
    )
    story = sorted(
        {*query.countries, *query.near_countries}, key=lambda c: (-query.country_weight(c), c)
    )
    for words in dict.fromkeys([tuple(rest), tuple(map(other_spelling, rest))]) if rest else ():
        for code in own[:1] or story[: 2 * is_generic]:
            for form in countries.english_forms.get(code, ()):
                pool.add(name, Fuzziness.COMPLETED, _matches(pool, words, form))
        if len(words) < sum(len(part) for _, part in parts):
            pool.add(name, Fuzziness.ALL_WORDS, _in_countries(pool, _matches(pool, words), own))


def by_team(pool: Pool, name: Name, countries: Countries, terms: Terms) -> None:
    """A country's national teams, those of the document's sport first."""
    codes = countries.among(words := Folded.of(name.text).words)
    if len(codes) != 1 or pool.query.category_probability(Category.TEAM) < _LIKELY_A_TEAM:
        return
    country = countries.english_forms[codes[0]][0]
    teams = _matches(pool, ("national", "team"), country, _TEAMS_READ)

    def fit(match: Match) -> float:
        profile = pool.profiles.of(match.ref)
        label = Folded.of(profile.entity.label if profile else "").words
        extra = {*label} - {*country, "national", "team"}
        return sum(1 if w in words or truncated(w) in terms else -0.1 for w in extra)

    pool.add(name, Fuzziness.COMPLETED, sorted(teams, key=fit, reverse=True)[:2])


def by_most_words(pool: Pool, name: Name) -> None:
    words = _telling_words(name)
    if not has_han(name.text) or len(words) == len(name_words(name.text)):
        parts = [words[:at] + words[at + 1 :] for at in range(len(words))]
    else:
        parts = [words[:-2], words[2:], words[:-1], words[1:]] if len(words) > 3 else []
    for part in parts if 1 < len(words) <= _MOST_WORDS else ():
        if len(part) > 1 or zipf_frequency(part[0], pool.query.lang) < _ORDINARY_WORD:
            pool.add(name, Fuzziness.MOST_WORDS, _matches(pool, part, limit=3))


def _telling_words(name: Name) -> list[str]:
    return split_han(w for w in without_generic_words(name_words(name.text)) if not is_stop_word(w))


def _in_countries(pool: Pool, matches: list[Match], codes: list[str]) -> Iterator[Match]:
    for match in matches:
        profile = pool.profiles.of(match.ref)
        if profile and not (codes and profile.countries and {*codes}.isdisjoint(profile.countries)):
            yield match


def _matches(
    pool: Pool, words: Sequence[str], more: Sequence[str] = (), limit: int = _PER_SEARCH
) -> list[Match]:
    """The entities with a name that has all the words. Han characters keep their order."""
    wanted, is_han = frozenset({*words, *more}), has_han("".join(words))
    refs = pool.profiles.search_words(wanted, limit * (1 + is_han)) if wanted else ()
    gap = "" if pool.query.type is EntityType.PER else ".*"
    in_order = re.compile(gap.join(words) if is_han and refs else "")
    return [
        Match(profile.ref, 0, 0, 0, profile.entity.popularity)
        for profile in filter(None, map(pool.profiles.of, refs))
        for unqualified in [wanted.difference(Folded.of(profile.qualifier).words)]
        if any(
            unqualified.issubset(one.words) and in_order.search(one.key)
            for one in profile.names(is_han)
        )
    ][:limit]
