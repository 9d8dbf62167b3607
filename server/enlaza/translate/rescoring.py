"""The KB's English names that a translator may have just missed."""

from collections.abc import Iterator, Sequence

from enlaza.document import Language
from enlaza.kb.names import LANGUAGE_BITS, Source
from enlaza.link.profiles import Profiles
from enlaza.names.frequency import zipf_frequency
from enlaza.names.similarity import bigrams, dice
from enlaza.names.sounds import sound

_PER_SEARCH = 12
_MOST = 4
_LEAST_ALIKE = 0.6
_ENGLISH = LANGUAGE_BITS[Language.EN]


def near_names(profiles: Profiles, hypotheses: Sequence[str]) -> list[str]:
    """Those most like one of the hypotheses, which are folded and come best first.

    Nothing was missed if the KB has the best one.
    """
    keys = [hypothesis.replace(" ", "") for hypothesis in hypotheses]
    if not keys or profiles.kb.lookup(keys[0], 1):
        return []
    ours = [*map(bigrams, keys)]
    names = {*_by_sound(profiles, keys), *_by_words(profiles, hypotheses[:2])}
    alike = {
        name: max(dice(one, bigrams(name.replace(" ", ""))) for one in ours)
        for name in names.difference(hypotheses)
    }
    best = sorted(alike, key=lambda name: (-alike[name], name))[:_MOST]
    return [name for name in best if alike[name] >= _LEAST_ALIKE]


def _by_sound(profiles: Profiles, keys: Sequence[str]) -> Iterator[str]:
    for key in dict.fromkeys(map(sound, keys)):
        for match in profiles.kb.lookup(key, _PER_SEARCH):
            profile = profiles.of(match.ref) if match.languages & _ENGLISH else None
            if label := profile and profile.label(Language.EN):
                yield " ".join(label.words[-1 if match.sources == Source.SURNAME else 0 :])


def _by_words(profiles: Profiles, hypotheses: Sequence[str]) -> Iterator[str]:
    """Names with a hypothesis's words in another order, or with all but one of them."""
    searches: dict[frozenset[str], None] = {}
    for hypothesis in hypotheses:
        words = frozenset(w for w in hypothesis.split() if zipf_frequency(w, Language.EN) < 6.5)
        if 1 < len(words) <= 6:
            searches |= dict.fromkeys([words, *(words - {word} for word in sorted(words))])
    for words in searches:
        for profile in filter(
            None, map(profiles.of, profiles.kb.search_words(words, _PER_SEARCH // 3))
        ):
            if label := profile.label(Language.EN):
                yield " ".join(label.words)
