"""Candidates that share a person's name and nothing else.

Gold data has too few such cases to learn from, so these are rules.
"""

from enlaza.document import PLACES, EntityType
from enlaza.link.occupations import contradicts
from enlaza.link.profiles import Profile
from enlaza.link.query import Name, Origin, Query
from enlaza.names.keys import name_key
from enlaza.names.script import is_all_han
from enlaza.names.sounds import pinyin

# Ranks by popularity. A KB without popularity has none, and its owner has chosen every entity.
_WELL_KNOWN_PLACE = 3_000
_KNOWN_PERSON = 50_000


def is_mere_namesake(query: Query, name: Name, profile: Profile) -> bool:
    if query.type is not EntityType.PER:
        return False
    # Nearly every surname is also some town.
    if profile.entity.type in PLACES and (profile.rank or 0) > _WELL_KNOWN_PLACE:
        return True
    if query.original and name.origin is not Origin.ATTESTED:
        key = name_key(query.original.names[0].text)
        syllables = len(key) if is_all_han(key) else 0
        # Thousands of people share any two syllables of pinyin.
        if syllables == 2 and (profile.rank or 0) > _KNOWN_PERSON:
            return True
        # 李强 is not 李克强, however near their English names are.
        if syllables in (2, 3) and profile.is_chinese and pinyin(key) not in profile.readings:
            return True
    # "Chemist Michael Jordan" is not the athlete.
    return bool(
        query.field
        and contradicts(query.field, " ".join([profile.qualifier, *profile.texts.values()]))
    )
