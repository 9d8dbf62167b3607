"""Reading the OntoNotes and CoNLL tags of other recognisers as our mentions."""

import regex

from enlaza.document import EntityType, Mention

_TYPES = {"PERSON": EntityType.PER} | {type_.value: type_ for type_ in EntityType}
# OntoNotes counts an article and a possessive as part of a name, and TAC does not.
_NAME = regex.compile(r"(?s)(?:[Tt]he\s+)?(.+?)(?:\s?['’]s?)?")


def our_mention(text: str, start: int, end: int, tag: str) -> Mention | None:
    """None for the tags that are not ours to find: dates, works, nationalities and the like."""
    name = _NAME.fullmatch(text, start, end)
    if not name or tag not in _TYPES:
        return None
    return Mention(*name.span(1), name[1], _TYPES[tag])
