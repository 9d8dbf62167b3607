"""The tagger's BIOES tags."""

from enlaza.document import EntityType, Kind

KINDS, TYPES = tuple(Kind), tuple(EntityType)
OUTSIDE = 0
BEGIN, INSIDE, END, SINGLE = range(4)
TAG_COUNT = 1 + 4 * len(KINDS) * len(TYPES)


def tag(kind: Kind, type_: EntityType, position: int) -> int:
    return 1 + 4 * (KINDS.index(kind) * len(TYPES) + TYPES.index(type_)) + position


def positions(length: int) -> list[int]:
    """Where each word of a mention of this length stands in it."""
    return [SINGLE] if length == 1 else [BEGIN, *[INSIDE] * (length - 2), END]


NAME_TAGS = slice(1, tag(Kind.NOM, TYPES[0], BEGIN))
NOMINAL_TAGS = slice(NAME_TAGS.stop, TAG_COUNT)
