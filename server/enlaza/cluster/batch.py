"""The documents that wait to be clustered together."""

from collections.abc import Sequence

from enlaza.cluster.items import Item
from enlaza.errors import DocumentTooLargeError, DuplicateIdError, OverloadedError

_BYTES_A_MENTION = 1_000
"""About the memory that a mention takes. Text that waits to be stored counts at this rate."""


class Batch:
    def __init__(self, limit: int) -> None:
        """`limit` counts mentions and documents together."""
        self._limit = limit
        self.documents: dict[str, Sequence[Item]] = {}
        self.mentions = self._text_bytes = 0

    @property
    def size(self) -> int:
        return self.mentions + len(self.documents) + self._text_bytes // _BYTES_A_MENTION

    def add(
        self, document_id: str, items: Sequence[Item], held_elsewhere: int = 0, text_bytes: int = 0
    ) -> None:
        """`held_elsewhere` is the size of the other batches that share the limit."""
        if document_id in self.documents:
            raise DuplicateIdError(
                f"the id {document_id!r} was already used in this call; give each document its own"
            )
        mentions = sum(len(item.members) for item in items)
        if self.size + mentions >= self._limit:
            raise DocumentTooLargeError(
                f"a Cluster call holds at most {self._limit:,} mentions and documents; "
                "send the rest in a later call, to the same collection"
            )
        if self.size + held_elsewhere + mentions >= self._limit:
            raise OverloadedError(
                "the server is overloaded with other Cluster calls; nothing was stored, so send "
                "the whole call again later"
            )
        self.documents[document_id] = items
        self.mentions += mentions
        self._text_bytes += text_bytes
