"""Linking a batch of documents and clustering the results."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, overload

from msgspec.structs import astuple, replace

from enlaza_client.client import StubClient
from enlaza_client.inputs import Input
from enlaza_client.values import ClusterMode, Document, Result

log = logging.getLogger(__name__)

_NAMED = 10


class Storing(NamedTuple):
    """The arguments of `Client.cluster` that concern a collection."""

    collection: str | None = None
    keep_text: bool = False
    protect_other_sources: bool = False


NOWHERE = Storing()


@overload
def with_source(document: Document, file: Path) -> Document: ...
@overload
def with_source(document: Input, file: Path) -> Input: ...
def with_source(document: Input, file: Path) -> Input:
    """Note the file that it was read from, so that another file's cannot replace it unnoticed."""
    if not isinstance(document, Document) or document.source:
        return document
    source = "standard input" if str(file) == "-" else str(file.resolve())
    return replace(document, source=source.encode(errors="replace").decode())


def with_clusters(
    client: StubClient,
    documents: Sequence[Input],
    linked: Sequence[Result],
    storing: Storing = NOWHERE,
    mode: ClusterMode = "inductive",
) -> list[Result]:
    """Cluster `link`'s results, and return them with each mention's `cluster_id`."""
    pairs = (
        (document if isinstance(document, Document) else Document(document.id, ""), result)
        for document, result in zip(documents, linked, strict=True)
    )
    clustering = client.cluster(pairs, mode=mode, **storing._asdict())
    accepted = [
        Result(result.id, error=error) if error else result
        for result, error in zip(linked, clustering.errors, strict=True)
    ]
    ids = {(m.document_id, m.index): one.id for one in clustering.clusters for m in one.members}
    log_changes(clustering.id_changes, map(astuple, clustering.moves), clustering.replaced)
    return with_cluster_ids(accepted, ids)


def log_changes(
    id_changes: Mapping[str, str], moves: Iterable[Sequence[object]], replaced: Sequence[str] = ()
) -> None:
    """Say what a call has done to what a collection had."""
    if replaced:
        named = ", ".join(map(repr, replaced[:_NAMED])) + ", …" * (len(replaced) > _NAMED)
        log.warning("Replaced %s of the collection's documents: %s", f"{len(replaced):,}", named)
    for old, new in id_changes.items():
        log.warning("The cluster %s is now %s.", old, new)
    for source, target, count in moves:
        log.warning("%s of the mentions of %s are now in %s.", count, source, target)


def with_cluster_ids(
    linked: Sequence[Result],
    cluster_ids: Mapping[tuple[str, int], str],
) -> list[Result]:
    """`cluster_ids` are by a document's id and the mention's place in it."""

    def clustered(result: Result) -> Result:
        mentions = tuple(
            replace(mention, cluster_id=cluster_ids[result.id, index])
            for index, mention in enumerate(result.mentions)
        )
        return replace(result, mentions=mentions)

    return [*map(clustered, linked)]
