"""Finding the cluster that an argument means, so that a name can stand for a long id."""

from enlaza.cli.collection.shared import suppress_not_found
from enlaza.errors import InvalidArgumentError
from enlaza_client import Cluster
from enlaza_client.client import StubClient

_SUGGESTIONS = 10
"""Few enough to read in an error."""


def id_of(client: StubClient, collection: str, given: str) -> str:
    """An id comes first. A name must be whole and only one cluster's, since a correction may
    follow."""
    with suppress_not_found():
        client.get_cluster(collection, given, limit=1)
        return given
    from enlaza.names.keys import name_key

    key = name_key(given)
    found = [*client.list_clusters(collection, name=given, sort="mentions")] if key else []
    named = [
        one
        for one in found
        if key in map(name_key, (one.label, *one.names.values(), *one.other_names))
    ]
    if len(named) == 1:
        return named[0].id
    if not found:
        return given  # The call that follows says why there is no such cluster.
    problem = f"{len(named):,} clusters are" if named else "no cluster is"
    raise InvalidArgumentError(
        f"{problem} named {given[:200]!r}; give one of these ids:\n{_listed(named or found)}"
    )


def _listed(clusters: list[Cluster]) -> str:
    lines = [
        f"  {one.id}  {one.label!r} ({one.type}, mentions: {one.mention_count:,})"
        for one in clusters[:_SUGGESTIONS]
    ]
    if len(clusters) > _SUGGESTIONS:
        lines.append("  and more, which `enlaza collection clusters --name` lists")
    return "\n".join(lines)
