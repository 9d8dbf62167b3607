"""Linking a batch of documents and clustering the results."""

import logging
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from enlaza_client.client import StubClient
from enlaza_client.inputs import Input
from enlaza_client.values import ClusterMode, Document, Result

log = logging.getLogger(__name__)


def with_clusters(
    client: StubClient,
    documents: Sequence[Input],
    linked: Sequence[Result],
    collection: str | None = None,
    mode: ClusterMode = "inductive",
) -> list[Result]:
    """Cluster `link`'s results, and return them with each mention's `cluster_id`."""
    pairs = (
        (document if isinstance(document, Document) else Document(document.id, ""), result)
        for document, result in zip(documents, linked, strict=True)
    )
    clustering = client.cluster(pairs, collection=collection, mode=mode)
    accepted = [
        Result(result.id, error=error) if error else result
        for result, error in zip(linked, clustering.errors, strict=True)
    ]
    ids = {(m.document_id, m.index): one.id for one in clustering.clusters for m in one.members}
    return with_cluster_ids(accepted, ids, clustering.id_changes)


def with_cluster_ids(
    linked: Sequence[Result],
    cluster_ids: Mapping[tuple[str, int], str],
    id_changes: Mapping[str, str] | None = None,
) -> list[Result]:
    """`cluster_ids` are by a document's id and the mention's place in it."""
    for old, new in (id_changes or {}).items():
        log.warning("The cluster %s is now %s. The old id still resolves.", old, new)

    def clustered(result: Result) -> Result:
        mentions = tuple(
            replace(mention, cluster_id=cluster_ids[result.id, index])
            for index, mention in enumerate(result.mentions)
        )
        return replace(result, mentions=mentions)

    return [*map(clustered, linked)]
