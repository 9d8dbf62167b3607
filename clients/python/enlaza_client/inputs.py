"""Reading what a caller passes as documents."""

import hashlib
from collections.abc import Mapping
from typing import Any

from enlaza_client.values import Document, Result, invalid

Input = Document | Result
"""A failed `Result`, such as a file reader gives for a bad line, is passed through."""
Given = Input | str


def id_of_text(text: str) -> str:
    """The id of a text that has none. Its position would not do: a collection outlives a call."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]


def several(documents: Any) -> Any:
    """One document counts as a list of one, so that a string is not read letter by letter."""
    if isinstance(documents, Mapping):
        raise TypeError("documents cannot be a mapping; pass strings, or `Document(id, text)`s")
    # A table iterates over its columns. Its class is asked, since a Series has its index as fields.
    if hasattr(type(documents), "columns") or hasattr(type(documents), "column_names"):
        raise TypeError(
            'documents cannot be a table; pass its column of texts, as in table["text"]'
        )
    return [documents] if isinstance(documents, str | bytes | Document) else documents


def checked(given: object) -> Input:
    """The document, or the failed result that says what is wrong with it."""
    if isinstance(given, str):
        return Document(id_of_text(given), given)
    if isinstance(given, Result):
        if given.error:
            return given
        return invalid(given.id, "a result is not a document; pass the document, or pair the two")
    if not isinstance(given, Document):
        return invalid("", f"a document must be a string or a Document, not {_kind(given)}")
    for name, value in (("id", given.id), ("text", given.text), ("lang", given.lang or "")):
        if not isinstance(value, str):
            id_ = "" if given.id is None else str(given.id)
            return invalid(id_, f"the document's {name} must be a string, not {_kind(value)}")
    return given


def _kind(value: object) -> str:
    return "None" if value is None else type(value).__name__
