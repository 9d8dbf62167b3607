"""Names as the translator reads and writes them."""

from enlaza.kb.entity import without_qualifier
from enlaza.names.keys import name_words
from enlaza.names.script import has_han


def plain_name(name: str) -> str:
    """The translator reads and writes folded words, since the KB is searched by folded keys."""
    return " ".join(name_words(name))


def aligned_words(name: str, english: str) -> list[tuple[str, str]]:
    """The words of a person's name in Han characters with the English ones, if they pair off."""
    if not has_han(name):
        return []
    ours, theirs = name_words(name), name_words(without_qualifier(english))
    return [*zip(ours, theirs, strict=True)] if len(ours) == len(theirs) > 1 else []
