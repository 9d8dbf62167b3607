"""The ids that files have in a collection, so that another path to a file does not add it twice."""

from collections import defaultdict
from functools import cached_property
from pathlib import PurePath

from msgspec.structs import replace

from enlaza.cli.collection.shared import client_of, suppress_not_found
from enlaza.settings import Settings
from enlaza_client import Document
from enlaza_client.commands import Remote


class StoredFiles:
    """The collection is read once, and only if some document's id is a path."""

    def __init__(self, collection: str, remote: Remote, settings: Settings) -> None:
        self._collection, self._remote, self._settings = collection, remote, settings

    def identified(self, document: Document) -> Document:
        """A whole file's document, under the path by which the file was stored before."""
        paths = self._paths.get(_file_of(document))
        return replace(document, id=paths[0]) if paths and document.id not in paths else document

    @cached_property
    def _paths(self) -> dict[tuple[str | None, str], list[str]]:
        paths = defaultdict(list)
        # The collection is not there yet if this run makes it.
        with client_of(self._remote, self._settings) as client, suppress_not_found():
            for stored in client.list_documents(self._collection):
                paths[_file_of(stored)].append(stored.id)
        return paths


def _file_of(document: Document) -> tuple[str | None, str]:
    """The name tells a file from a link to it, and from a row that was read from it."""
    return document.source, PurePath(document.id).name
