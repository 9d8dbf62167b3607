"""The names under which an entity can be found, and where each one comes from."""

from collections.abc import Iterator
from enum import IntEnum

from enlaza.document import EntityType, Language
from enlaza.kb.entity import Entity, without_qualifier
from enlaza.languages import RULES
from enlaza.names.keys import name_words, split_han
from enlaza.names.script import has_han
from enlaza.names.sounds import sound
from enlaza.names.variants import bare_key, initials


class Source(IntEnum):
    """Bits, since one key can come from several."""

    LABEL = 1
    ALIAS = 2
    REDIRECT = 4
    ANCHOR = 8
    DISAMBIGUATION = 16
    # The rest are derived from the names above.
    SHORTENED = 32
    """Without its generic words, or a person's without a middle name or second surname."""
    SURNAME = 64
    ACRONYM = 128


LISTED = Source.SHORTENED - 1
FORMAL = Source.LABEL | Source.ALIAS
LANGUAGE_BITS: dict[str, int] = {lang: 1 << bit for bit, lang in enumerate(Language)}


def id_key(entity_id: str) -> str:
    """The key under which an entity's other id finds it. No name folds to one of these."""
    return f"\0{entity_id}"


def listed_names(entity: Entity) -> Iterator[tuple[str, str, Source]]:
    """Each name that the record lists, with its language and source."""
    for single in (entity.labels, entity.titles):
        for lang, name in single.items():
            yield without_qualifier(name), lang, Source.LABEL
    for source, several in (
        (Source.ALIAS, entity.aliases),
        (Source.REDIRECT, entity.redirects),
        (Source.ANCHOR, entity.anchors),
        (Source.DISAMBIGUATION, entity.disambiguations),
    ):
        for lang, names in several.items():
            for name in names:
                yield name, lang, source


def index_entries(entity: Entity) -> tuple[list[tuple[str, str, Source]], set[str]]:
    """The keys that find an entity, each with its language and source, and its names' words."""
    keys: list[tuple[str, str, Source]] = []
    all_words: set[str] = set()
    for name, lang, source in dict.fromkeys(listed_names(entity)):
        if not (words := name_words(name)):
            continue
        forms = [("".join(words), source)]
        if source & FORMAL:
            all_words.update(split_han(words))
            forms += _derived(entity, name, words, lang, source)
            # Transliterations vary: into Chinese in texts, and into English from translators.
            if has_han(name) or (lang == Language.EN and source is Source.LABEL):
                forms += [(sound(key), how) for key, how in forms if how is not Source.ACRONYM]
        keys += [(key, lang, how) for key, how in forms]
    # "Senate (Chile)" is found by the words of "Senate of Chile".
    all_words.update(name_words(entity.titles.get(Language.EN, "")))
    keys += [(id_key(other), "", Source.REDIRECT) for other in entity.other_ids()]
    return keys, all_words


def _derived(
    entity: Entity, name: str, words: list[str], lang: str, source: Source
) -> Iterator[tuple[str, Source]]:
    if entity.type == EntityType.PER:
        if len(words) > 1:
            yield words[-1], Source.SURNAME
        if len(words) > 2:
            surnames = RULES[lang].names.surnames if lang in RULES else 1
            # Spanish calls a person by the first of two surnames, and English drops a middle name.
            yield words[0] + words[-surnames], Source.SHORTENED
            if surnames > 1:
                yield words[-surnames], Source.SURNAME
        return
    if (short := bare_key(words)) != "".join(words):
        yield short, Source.SHORTENED
    if source is Source.LABEL and not has_han(name) and len(acronym := initials(name)) > 1:
        yield acronym, Source.ACRONYM
