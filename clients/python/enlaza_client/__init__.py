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
    Cluster,
    Clustering,
    Document,
    Error,
    Member,
    Mention,
    Options,
    Result,
    Span,
    Vote,
)

__all__ = [
    "AsyncClient",
    "Candidate",
    "Client",
    "Cluster",
    "Clustering",
    "Document",
    "Error",
    "Member",
    "Mention",
    "Options",
    "Result",
    "Span",
    "Tls",
    "Vote",
    "highlighted",
    "to_records",
]
