"""Linking a batch of documents and clustering the results."""

from collections.abc import Sequence

from msgspec.structs import replace

from enlaza_client.calls import Input
from enlaza_client.client import StubClient
from enlaza_client.values import Document, Result


def with_clusters(
    client: StubClient, documents: Sequence[Input], linked: Sequence[Result]
) -> list[Result]:
    """Cluster `link`'s results, and return them with each mention's `cluster_id`."""
    clustering = client.cluster(
        (document if isinstance(document, Document) else Document(document.id, ""), result)
        for document, result in zip(documents, linked, strict=True)
    )
    cluster_ids = {
        (member.document_id, member.index): cluster.id
        for cluster in clustering.clusters
        for member in cluster.members
    }

    def clustered(result: Result) -> Result:
        mentions = tuple(
            replace(mention, cluster_id=cluster_ids[result.id, index])
            for index, mention in enumerate(result.mentions)
        )
        return replace(result, mentions=mentions)

    return [
        Result(result.id, error=error) if error else clustered(result)
        for result, error in zip(linked, clustering.errors, strict=True)
    ]
