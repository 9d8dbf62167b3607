"""The Python client of Enlaza.

with Client("localhost:50051") as client:
    for result in client.link(["Angela Merkel visitó Pekín."]):
        print([(mention.text, mention.kb_id) for mention in result.mentions])
"""

from enlaza_client.async_client import AsyncClient
from enlaza_client.channels import Tls
from enlaza_client.client import Client
from enlaza_client.notebook import highlighted
from enlaza_client.records import to_records
from enlaza_client.values import (
    Candidate,
    Changes,
    Cluster,
    Clustering,
    CollectionInfo,
    Corrected,
    Correction,
    Day,
    Document,
    Error,
    Member,
    Mention,
    Move,
    Options,
    Related,
    Relinked,
    Result,
    Sentence,
    Span,
    StoredDocument,
    Vote,
)

__all__ = [
    "AsyncClient",
    "Candidate",
    "Changes",
    "Client",
    "Cluster",
    "Clustering",
    "CollectionInfo",
    "Corrected",
    "Correction",
    "Day",
    "Document",
    "Error",
    "Member",
    "Mention",
    "Move",
    "Options",
    "Related",
    "Relinked",
    "Result",
    "Sentence",
    "Span",
    "StoredDocument",
    "Tls",
    "Vote",
    "highlighted",
    "to_records",
]
