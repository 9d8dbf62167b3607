"""All that can be done with collections. Each method takes its own lock and transaction."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from enlaza.cluster.clusterer import Mode
from enlaza.cluster.items import Item
from enlaza.cluster.naming import members_of, named_cluster
from enlaza.cluster.pairs import PairClassifier
from enlaza.collections.adding import add_documents
from enlaza.collections.storage import Storage, stored_names
from enlaza.collections.tables import Row, Tables
from enlaza.document import Cluster, Clustering, Member
from enlaza.errors import NotFoundError
from enlaza.kb.index import KnowledgeBase
from enlaza.names.keys import name_key
from enlaza.steps import Steps, chunks, map_in_steps

T = TypeVar("T")

_A_STEP = 50
_NAMING_ITEMS = 30


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    content: T
    next_after: int | None
    """What to pass as `after` for the next page. None on the last one."""


class Collection:
    """One collection. It comes into being when documents are first added."""

    def __init__(self, folder: Path, name: str) -> None:
        self._name, self._storage = name, Storage(folder, name)

    def add(
        self,
        documents: Mapping[str, Sequence[Item]],
        classifier: PairClassifier,
        mode: Mode,
        kb: KnowledgeBase,
    ) -> Steps[Clustering]:
        """The commit is in the last step, so a cancel before then leaves nothing behind."""
        with (yield from self._storage.writing(create=True)) as tables:
            added = yield from add_documents(tables, self._name, documents, classifier, mode)
            clusters = yield from map_in_steps(
                lambda pair: _named(tables, pair[0], members_of(pair[1]), kb),
                added.clusters,
                _A_STEP,
            )
        return Clustering(clusters, added.successors)

    def delete_documents(self, document_ids: Iterable[str]) -> Steps[None]:
        """Delete all of them or, if one is not there, none."""
        with (yield from self._storage.writing()) as tables:
            for chunk in chunks([*dict.fromkeys(document_ids)], _A_STEP):
                for document_id in chunk:
                    if not tables.delete_document(document_id):
                        raise NotFoundError(
                            f"{self._name!r} has no document {document_id[:200]!r}, "
                            "so nothing was deleted"
                        )
                yield

    def delete(self) -> Steps[None]:
        return self._storage.delete()

    def document_count(self) -> Steps[int]:
        with (yield from self._storage.reading()) as tables:
            return tables.document_count

    def clusters(
        self, kb: KnowledgeBase, after: int, limit: int, nil_only: bool = False, name: str = ""
    ) -> Steps[Page[list[Cluster]]]:
        """A page of clusters, the oldest first, without their members."""
        with (yield from self._storage.reading()) as tables:
            rows = tables.rows(after, limit + 1, nil_only, name_key(name) if name else None)
            clusters = yield from map_in_steps(
                lambda row: _named(tables, row, (), kb), rows[:limit], _A_STEP
            )
        return Page(clusters, rows[limit - 1].number if len(rows) > limit else None)

    def cluster(
        self, kb: KnowledgeBase, cluster_id: str, after: int, limit: int
    ) -> Steps[Page[Cluster]]:
        """A cluster, with the members of a page of its items."""
        with (yield from self._storage.reading()) as tables:
            if not (row := tables.find(cluster_id)) or not row.size:
                raise NotFoundError(
                    f"{self._name!r} has no cluster {cluster_id[:200]!r}"
                    + ", since its documents were deleted or replaced" * bool(row)
                )
            numbers = [*tables.items(row.number, after, limit + 1)]
            found = _named(tables, row, tables.members(numbers[:limit]), kb)
        return Page(found, numbers[limit - 1] if len(numbers) > limit else None)


class Collections:
    """The collections in one folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __getitem__(self, name: str) -> Collection:
        return Collection(self._folder, name)

    def document_counts(self) -> Steps[dict[str, int]]:
        counts = {}
        for name in stored_names(self._folder):
            with suppress(NotFoundError):  # It was deleted meanwhile, or never finished.
                counts[name] = yield from self[name].document_count()
        return counts


def _named(tables: Tables, row: Row, members: Sequence[Member], kb: KnowledgeBase) -> Cluster:
    """Its oldest items name it, so that a large one costs no more and its names settle."""
    items = [*tables.items(row.number, 0, _NAMING_ITEMS).values()]
    return named_cluster(row.id, items, members, row.size, kb)
