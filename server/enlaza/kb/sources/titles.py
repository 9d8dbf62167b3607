"""Telling a Wikipedia title from a job title, since a column called `title` may hold either."""

from collections.abc import Iterable

from enlaza.kb.entity import without_qualifier
from enlaza.names.keys import name_words
from enlaza.names.variants import bare_key, without_generic_words


def resembles(title: str, names: Iterable[str]) -> bool:
    """Whether a name has its words, or the reverse, or ends alike: Bill and William Clinton."""
    ours = without_generic_words(name_words(without_qualifier(title)))
    return bool(ours) and any(
        {*ours} <= {*theirs}
        or {*theirs} <= {*ours}
        or ours[-1] == theirs[-1]
        or bare_key(ours) == bare_key(theirs)
        for name in names
        if (theirs := without_generic_words(name_words(name)))
    )
