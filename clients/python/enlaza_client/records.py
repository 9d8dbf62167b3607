"""Results as flat records, for a DataFrame or a spreadsheet."""

import logging
from collections.abc import Iterable
from typing import Any

from msgspec.structs import asdict

from enlaza_client.values import Clustering, Mention, Result

log = logging.getLogger(__name__)


def to_records(results: Iterable[Result] | Result | Clustering) -> list[dict[str, Any]]:
    """A record for each mention: `pandas.DataFrame(to_records(client.link(texts)))`.

    A document that failed has none, and is logged as a warning.
    """
    if isinstance(results, Clustering):
        for error in filter(None, results.errors):
            log.warning("A document failed, so it has no records: %s", error.message)
        return [
            {"document_id": member.document_id, **_flat(member.mention)}
            for cluster in results.clusters
            for member in cluster.members
        ]
    records: list[dict[str, Any]] = []
    for result in [results] if isinstance(results, Result) else results:
        if result.error:
            log.warning("%r failed, so it has no records: %s", result.id, result.error.message)
        of_document = {"document_id": result.id, "lang": result.lang}
        records += (of_document | _flat(mention) for mention in result.mentions)
    return records


def _flat(mention: Mention) -> dict[str, Any]:
    fields = asdict(mention)
    del fields["votes"], fields["attributes"]
    return fields | {f"attributes.{name}": value for name, value in mention.attributes.items()}
