"""The stages and features that can be switched off."""

from collections.abc import Collection

from enlaza.errors import ModelError
from enlaza.link.features.definitions import CONTRADICTIONS, FEATURES

STAGES = (
    "coreference",
    "well_known",
    "other_indexes",
    "word_search",
    "fuzzy_search",
    "namesake_guards",
    "nil_repair",
    "proposals",
    "nominals",
)
SWITCHES = (*STAGES, *(feature.__name__ for feature in FEATURES))


def checked_switches(names: Collection[str]) -> frozenset[str]:
    if unknown := sorted({*names} - {*SWITCHES}):
        raise ModelError(
            f"the linker has no stage or feature {unknown[0]!r}; it has {', '.join(SWITCHES)}"
        )
    return frozenset([*names, *CONTRADICTIONS * ("namesake_guards" in names)])
