"""A town and its state, as American news writes them: "Tulsa, Okla.". They are two places."""

from collections.abc import Iterator

import regex

from enlaza.categories import Category
from enlaza.document import PLACES, Kind, Mention, certain_name
from enlaza.names.abbreviations import state_abbreviated_as
from enlaza.recognize.consistency import moved

_TOWN_AND_STATE = regex.compile(r"(?:(?P<town>[^,]+), ?)?(?P<state>[^,]+?\.?)")
_AFTER_A_TOWN = regex.compile(r"(?<=\b\p{Lu}\p{L}+, ?)")
_LONGEST_TOWN = 3
"""In words. More make it a body's name, as in "Acme Tools Inc of Tulsa, Okla."."""


def with_states(mention: Mention, text: str) -> Iterator[Mention]:
    """The mention, or its town and its state. The tagger may have left out the last full stop."""
    end = mention.end + text.startswith(".", mention.end)
    found = mention.kind is Kind.NAM and _TOWN_AND_STATE.fullmatch(text, mention.start, end)
    if not found or not state_abbreviated_as(found["state"]):
        yield mention
    elif mention.type in PLACES or _AFTER_A_TOWN.match(text, found.start("state")):
        if (town := found["town"]) and len(town.split()) > _LONGEST_TOWN:
            yield moved(mention, mention.start, town)
        elif town:
            yield certain_name(mention.start, town, Category.CITY)
        yield certain_name(found.start("state"), found["state"], Category.PROVINCE)
    else:
        yield mention
