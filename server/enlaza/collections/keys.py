"""The hashes under which documents, items and clusters are found."""

import hashlib

from enlaza.cluster.items import Item
from enlaza.cluster.likeness import name_keys
from enlaza.cluster.namesakes import context_keys
from enlaza.kb.tables import key_of
from enlaza.names.keys import name_words
from enlaza.names.script import has_han


def hashed(name: str, key: object = 0) -> int:
    return key_of(f"{name}\0{key}") >> 1


def document_key(document_id: str) -> bytes:
    """An id itself may be too long for an index."""
    return hashlib.blake2b(document_id.encode(), digest_size=16).digest()


def blocking_keys_of(item: Item) -> list[int]:
    if not (item.is_evidence or (item.words and item.kb_id)):
        return []
    found = [hashed(item.key, key) for key in ([0] if item.sure_id else context_keys(item))]
    return [*dict.fromkeys([*found, *(hashed("", key) for key in sorted(name_keys(item)))])]


def search_keys(name: str) -> tuple[int, set[int]]:
    """The key of a whole name, and those of its words. In Chinese, any two characters are one."""
    words = name_words(name)
    parts = {
        word[at : at + 2] if has_han(word) else word
        for word in words
        for at in range(max(len(word) - 1, 1) if has_han(word) else 1)
    }
    return hashed("".join(words)), {hashed(part) for part in parts}
