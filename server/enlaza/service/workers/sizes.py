"""How much work a request is, which decides how many are read ahead and run together."""

from enlaza.settings import Limits

_OVERHEAD = 100
"""What a document costs however short it is, as bytes of text."""
SHORT = 2_500
"""A longer document fills the models' batches by itself."""
GROUP = 2 * SHORT
"""Short documents run together up to this size. Larger groups are no faster."""


def size_of(request_bytes: int) -> int:
    return request_bytes + _OVERHEAD


def room_taken(request_bytes: int) -> int:
    """All long documents take the same room, and several short ones fit into that."""
    return min(size_of(request_bytes), SHORT)


def room_for(workers: int, limits: Limits) -> int:
    """How far to read ahead, so that no worker waits."""
    return workers * limits.documents_in_flight * SHORT
