"""How well an English name accounts for a name's parts, and the KB's names that do."""

from collections.abc import Iterable, Iterator, Sequence, Set

from enlaza.link.profiles import Profiles
from enlaza.names.sounds import likeness
from enlaza.translate.composition import choices
from enlaza.translate.english import by_sound, english_names, has_name
from enlaza.translate.glossary import PROPER, Role
from enlaza.translate.parts import Part

_SMALL_WORDS = frozenset("of the and for in on at to de del la al el".split())
_PER_SEARCH = 5
_MOST = 3
_LEAST_ALIKE = 0.72

# What each difference between the parts and a name leaves of the name's fit.
_OTHER_FORM, _LEFT_OUT = 0.85, 0.6
_NO_GENERIC_PART, _NO_PROPER_PART = 0.1, 0.005
_MORE_GENERIC_WORDS, _MORE_WORDS = 0.3, 0.04
_ONLY_A_PIECE = 0.3
_LEAST_FIT = 0.025


def content_words(text: str) -> list[str]:
    return [word for word in text.split() if word not in _SMALL_WORDS]


def _stems(text: str) -> list[str]:
    return [word.removesuffix("s") for word in content_words(text)]


def _aligned(parts: Iterable[Part], name: str) -> tuple[list[tuple[Part, float]], list[str]]:
    """How well the name has each part, which is 0 if it lacks it, and the name's other words."""
    left, found = _stems(name), []
    for part in sorted(parts, key=lambda part: part.role is Role.UNKNOWN):
        if part.role is Role.LINK:
            continue
        forms = [_stems(form) for form in (*part.english, part.source)]
        words = max((form for form in forms if {*form} <= {*left}), key=len, default=[])
        score = 1.0 if words == forms[0] else _OTHER_FORM if words else 0
        if not words and part.role in (Role.NAME, Role.UNKNOWN):
            score, words = _most_alike(part, left)
        for word in {*words}:
            left.remove(word)
        found.append((part, score or _LEFT_OUT * ("" in part.english)))
    return found, left


def _most_alike(part: Part, words: Sequence[str]) -> tuple[float, list[str]]:
    runs = [[*words[at : at + size]] for size in (1, 2, 3) for at in range(len(words) - size + 1)]
    forms = [" ".join(_stems(form)) for form in part.english]
    scored = ((likeness(form, " ".join(run)), run) for run in runs for form in forms)
    alike, run = max(scored, default=(0, []))
    return (_OTHER_FORM * alike**4, run) if alike >= _LEAST_ALIKE else (0, [])


def dropped(parts: Sequence[Part], name: str) -> int:
    """How many of the sure parts the name lacks."""
    return sum(part.is_sure and not score for part, score in _aligned(parts, name)[0])


def fit(parts: Sequence[Part], name: str, generic_words: Set[str]) -> float:
    """1 if the name has every part and nothing else, in any order."""
    scores, others = _aligned(parts, name)
    # With no other word, what it lacks has been dropped, and not put in words that we do not know.
    value = 1.0 if others or all(score for _, score in scores) else _ONLY_A_PIECE
    for part, score in scores:
        value *= score or (_NO_PROPER_PART if part.role in PROPER else _NO_GENERIC_PART)
    for word in others:
        is_generic = word in generic_words or f"{word}s" in generic_words
        value *= _MORE_GENERIC_WORDS if is_generic else _MORE_WORDS
    return value


def fitting_names(
    profiles: Profiles, parts: Sequence[Part], composed: Sequence[str], generic_words: Set[str]
) -> dict[str, float]:
    """The KB's English names that fit best, each with its fit."""

    def fits(names: Iterable[str]) -> dict[str, float]:
        return {name: fit(parts, name, generic_words) for name in names}

    found = fits(name for name in composed if has_name(profiles, name))
    # Both searches are lazy, and run only while no name fits well.
    for search in (_with_words(profiles, composed), _with_most_parts(profiles, parts, composed)):
        if max(found.values(), default=0) < _OTHER_FORM**2:
            found |= fits({*search} - {*found})
    best = sorted(found, key=lambda name: (-found[name], name not in composed, name))[:_MOST]
    return {name: found[name] for name in best if found[name] >= _LEAST_FIT}


def _with_most_parts(
    profiles: Profiles, parts: Sequence[Part], names: Sequence[str]
) -> Iterator[str]:
    """One part may have an English form that we lack, or another spelling."""
    if any(part.role is Role.UNKNOWN for part in parts):
        yield from by_sound(profiles, names[:3])
    for at, part in enumerate(parts):
        others = [*parts[:at], *parts[at + 1 :]]
        is_telling = len(others) > 1 or any(other.role is Role.UNKNOWN for other in others)
        if is_telling and part.role not in (Role.LINK, Role.NAME, Role.NATIONALITY):
            yield from _with_words(profiles, [" ".join(forms) for forms, _ in choices(others)[:3]])


def _with_words(profiles: Profiles, names: Iterable[str]) -> Iterator[str]:
    for words in filter(None, dict.fromkeys(frozenset(content_words(name)) for name in names)):
        for profile in filter(None, map(profiles.of, profiles.kb.search_words(words, _PER_SEARCH))):
            yield from (name for name in english_names(profile) if words.issubset(name.split()))
