"""The shorter names by which a document may refer back to a longer one."""

from collections.abc import Iterator
from itertools import combinations

import regex

from enlaza.document import EntityType, Language
from enlaza.names.frequency import zipf_frequency
from enlaza.names.keys import name_words
from enlaza.names.script import HAN
from enlaza.names.variants import bare_key, initials, without_titles

Types = frozenset[EntityType | None]

_ANY: Types = frozenset({*EntityType, None})
_PERSON: Types = frozenset({EntityType.PER, None})
_BODY: Types = frozenset({EntityType.ORG})
_NO_PLACE = _PERSON | _BODY
_LONGEST_ABBREVIATED = 12
_CHINESE_KIND = regex.compile(r"(?<=..)(?:大学|学院|航空|银行|汽车|电视台)$")
_ORDINARY_WORD = 5.0


def short_forms(name: str, type_: EntityType | None) -> Iterator[tuple[str, Types]]:
    """The keys that may stand for a name, each with the types that such a mention may have.

    Only whole words count, and a place never shortens another name: "York" is not "New York",
    and 中国 is not 中国银行.
    """
    words = without_titles(name_words(name), type_)
    if len(words) == 1 and HAN.match(words[0]):
        yield from _han_short_forms(words[0], type_)
    if type_ is EntityType.PER and "of" in words:  # "Prime Minister of Singapore"
        words = words[: words.index("of") + 1]
    if type_ is EntityType.PER:
        for size in range(1, min(len(words), 4)):
            for start in range(len(words) - size + 1):
                is_end = start + size == len(words)
                yield "".join(words[start : start + size]), _ANY if is_end else _NO_PLACE
        if len(words) > 2:
            yield words[0] + words[-1], _NO_PLACE
        return
    yield bare_key(words), _ANY
    acronym = initials(name)
    # The legal form may be left out of an acronym, and the small words may be in it.
    for letters in (acronym, acronym[:-1], "".join(word[0] for word in words)):
        if len(letters) > 1 + (letters != acronym):
            yield letters, _ANY if len(letters) > 2 else _ANY - {EntityType.PER}
    if type_ is EntityType.ORG:
        # "CNN" is more than "CNN Films", "Boeing" is no "Boeing 787", and "Bank" could be any.
        is_ordinary = any(
            zipf_frequency(word, lang) > _ORDINARY_WORD for word in words[:1] for lang in Language
        )
        first = 2 if is_ordinary or (name[:3].isupper() and not name.isupper()) else 1
        for size in range(first, 0 if name[-1].isdigit() else min(len(words), 4)):
            yield "".join(words[:size]), _NO_PLACE
        if len(words) > 1 and words[-1].endswith("s"):  # "Chicago Bears"
            yield words[-1], _BODY


def _han_short_forms(name: str, type_: EntityType | None) -> Iterator[tuple[str, Types]]:
    if type_ is EntityType.PER and len(name) <= 3:
        yield name[0], _PERSON
        yield name[-2:], _PERSON
    elif type_ is EntityType.ORG and len(name) <= _LONGEST_ABBREVIATED:
        # Some of its characters, in order: 北大 for 北京大学, 政协 for 中国人民政治协商会议.
        # Its start alone is another body, as 联合国 is not 联合国环境规划署.
        picks = ("".join(picked) for size in (2, 3) for picked in combinations(name, size))
        yield from ((picked, _BODY) for picked in picks if not name.startswith(picked))
        yield _CHINESE_KIND.sub("", name), _NO_PLACE
