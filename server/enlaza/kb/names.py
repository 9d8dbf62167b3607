"""The names under which an entity can be found, and where each one comes from."""

from collections.abc import Iterator
from enum import IntFlag, auto

import regex

from enlaza.document import EntityType, Language
from enlaza.kb.entity import Entity, without_qualifier
from enlaza.text.keys import HAN, name_words


class Source(IntFlag):
    LABEL = auto()
    ALIAS = auto()
    REDIRECT = auto()
    ANCHOR = auto()
    DISAMBIGUATION = auto()
    # The rest are derived from the names above.
    STEM = auto()
    SURNAME = auto()
    ACRONYM = auto()


LANGUAGE_BITS: dict[str, int] = {lang: 1 << bit for bit, lang in enumerate(Language)}

_LEGAL_FORMS = "inc|incorporated|corp|corporation|co|company|ltd|limited|plc|llc|lp|sa|sl|ag|nv|se"
_GENERIC = regex.compile(
    rf"^(?:the|el|la|los|las) |(?: (?:and )?(?:{_LEGAL_FORMS}|spa|gmbh|group|holdings))+$"
    r"|(?<=..)(?:股份有限公司|有限责任公司|有限公司|集团公司|总公司|公司|集团"
    r"|特别行政区|特区|自治区|自治州|共和国|地区|[省市州县区郡镇府邦队])$"
)


def stem(words: list[str]) -> str:
    """The key of a name without its article, legal form or generic suffix (Inc., S.A., 市)."""
    return _GENERIC.sub("", " ".join(words)).replace(" ", "")


def initials(name: str) -> str:
    """The key of a name's acronym: the first letters of its capitalised words."""
    return "".join(
        word for part in name.split() if part[0].isupper() for word in name_words(part[0])
    )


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


def name_keys(entity: Entity) -> Iterator[tuple[str, str, Source]]:
    """Each key that finds the entity, with its language and source."""
    for name, lang, source in dict.fromkeys(listed_names(entity)):
        words = name_words(name)
        if not words:
            continue
        key = "".join(words)
        yield key, lang, source
        if source not in (Source.LABEL, Source.ALIAS):
            continue
        if entity.type == EntityType.PER:
            if len(words) > 1:
                yield words[-1], lang, Source.SURNAME
            # Spanish calls a person by the first of two surnames.
            if len(words) > 2 and lang == Language.ES:
                yield words[-2], lang, Source.SURNAME
            continue
        if (short := stem(words)) != key:
            yield short, lang, Source.STEM
        if source is Source.LABEL and not HAN.search(name) and len(acronym := initials(name)) > 1:
            yield acronym, lang, Source.ACRONYM
