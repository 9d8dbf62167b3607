"""Finding a KB's English names, by their keys and by their sound."""

from collections.abc import Iterable, Iterator, Sequence

from enlaza.document import EntityType, Language
from enlaza.kb.entity import without_qualifier
from enlaza.kb.index import Match
from enlaza.kb.names import FORMAL, LANGUAGE_BITS
from enlaza.link.profiles import Profile, Profiles
from enlaza.names.sounds import near_sounds, sound
from enlaza.names.variants import without_generic_words
from enlaza.translate.plain import plain_name

_ENGLISH = LANGUAGE_BITS[Language.EN]
_MOST_ALIASES = 8
_READ = 60
_PER_SOUND, _PER_NEAR_SOUND = 6, 2
_MOST_NEAR_SOUNDS = 10


def matches(profiles: Profiles, key: str, limit: int, sources: int) -> list[Match]:
    """The most popular entities that have this key for an English name."""
    found = profiles.kb.lookup(key, _READ)
    ours = [match for match in found if match.languages & _ENGLISH and match.sources & sources]
    return sorted(ours, key=lambda match: -match.popularity)[:limit]


def has_name(profiles: Profiles, name: str) -> bool:
    """Whether it is some entity's English label or alias."""
    found = profiles.kb.lookup(name.replace(" ", ""), _PER_SOUND)
    return any(match.languages & _ENGLISH and match.sources & FORMAL for match in found)


def english_names(profile: Profile) -> list[str]:
    entity = profile.entity
    formal = [by[Language.EN] for by in (entity.titles, entity.labels) if Language.EN in by]
    aliases = entity.aliases.get(Language.EN, [])[:_MOST_ALIASES]
    return [plain_name(without_qualifier(name)) for name in dict.fromkeys(formal + aliases)]


def labels(profiles: Profiles, refs: Iterable[int]) -> Iterator[str]:
    """Each entity's label, and the short forms of it that a search may have met."""
    for profile in filter(None, map(profiles.of, dict.fromkeys(refs))):
        if (label := profile.label(Language.EN)) and (words := [*label.words]):
            is_person = profile.entity.type == EntityType.PER
            short = [words[-1:], [words[0], words[-1]]] if is_person else []
            forms = [words, *(short[: len(words) - 1] or [without_generic_words(words)])]
            yield from filter(None, map(" ".join, forms))


def by_sound(profiles: Profiles, names: Sequence[str], sources: int = -1) -> Iterator[str]:
    """The labels that have one of these names' consonants, or nearly the first one's."""
    sounds = dict.fromkeys((sound(name.replace(" ", "")) for name in names), _PER_SOUND)
    near = profiles.kb.known([key for one in [*sounds][:2] for key in near_sounds(one)])
    limits = dict.fromkeys(near[:_MOST_NEAR_SOUNDS], _PER_NEAR_SOUND) | sounds
    found = (matches(profiles, key, limit, sources) for key, limit in limits.items())
    return labels(profiles, (match.ref for some in found for match in some))
