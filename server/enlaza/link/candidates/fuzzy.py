"""The search for a name that is misspelt, or transliterated in another way."""

from enlaza.link.candidates.candidate import Fuzziness
from enlaza.link.candidates.pool import Pool
from enlaza.link.query import Name
from enlaza.names.keys import mainland, name_key, name_words
from enlaza.names.script import has_han
from enlaza.names.sounds import pinyin, sound

_LENGTHS = range(5, 40)


def by_spelling(pool: Pool, name: Name) -> None:
    key = name_key(name.text)
    if is_han := has_han(key):
        keys = [sound(key), sound(name_key(mainland(name.text)))] if len(key) > 1 else []
    else:
        words = name_words(name.text) if len(key) in _LENGTHS else []
        keys = pool.profiles.typo_keys(tuple(words), pool.query.lang)
    matches = {match.ref: match for key in keys for match in pool.lookup(key)}
    profiles = [*filter(None, map(pool.profiles.of, matches))]
    varying = [matches[one.ref] for one in profiles if not (is_han and one.is_chinese)]
    pool.add(name, Fuzziness.MISSPELT, varying)
    if len(key) > 2 and is_han:  # Homophones are one name: 钱钟书 and 钱锺书.
        same = [matches[one.ref] for one in profiles if pinyin(key) in one.readings]
        pool.add(name, Fuzziness.VARIANT, same)
