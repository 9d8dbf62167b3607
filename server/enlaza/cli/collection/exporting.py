"""`enlaza collection export`: new entities for the KB, or gold data for the linker."""

import logging
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from enlaza.cli.collection.shared import Name, client_of, with_a_client
from enlaza.errors import CollectionError
from enlaza.settings import Settings
from enlaza_client import Cluster, StoredDocument
from enlaza_client.client import StubClient
from enlaza_client.commands import Remote
from enlaza_client.formats.files import extension
from enlaza_client.formats.results import replacing
from enlaza_client.labels import Label, Labelled

log = logging.getLogger(__name__)


@with_a_client
def export(
    collection: Name,
    remote: Remote,
    settings: Settings,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, show_default="standard output")
    ] = None,
    min_mentions: Annotated[int, typer.Option(min=1, help="Leave out smaller clusters.")] = 1,
    gold: Annotated[
        bool,
        typer.Option("--gold", help="Write the corrected documents, for `enlaza train linker`."),
    ] = False,
) -> None:
    """Write the NIL clusters as KB records, for `enlaza kb add`."""
    if out and extension(out) in (".csv", ".tsv", ".xlsx"):
        raise typer.BadParameter("export writes JSON Lines, not a table; end --out in .jsonl")
    with client_of(remote, settings) as client:
        records = [*(_gold(client, collection) if gold else _new(client, collection, min_mentions))]
    with replacing(out) if out else nullcontext(sys.stdout.buffer) as target:
        target.write(msgspec.json.Encoder().encode_lines(records))
    log.info("Exported %s %s.", f"{len(records):,}", "documents" if gold else "entities")


def _new(client: StubClient, collection: str, min_mentions: int) -> Iterator[object]:
    """A name such as "the Police" is left out, as its record would catch every such body."""
    from enlaza.cluster.generic import count_body_words
    from enlaza.document import Language
    from enlaza.names.keys import name_words

    for cluster in client.list_clusters(collection, nil_only=True):
        is_generic = cluster.type != "PER" and all(
            count_body_words(name_words(name), Language(lang))
            for lang, name in cluster.names.items()
        )
        if cluster.mention_count >= min_mentions and not is_generic:
            yield _record(collection, cluster)


def _record(collection: str, cluster: Cluster) -> object:
    from enlaza.collections.adding import exported_id
    from enlaza.kb.entity import Entity
    from enlaza.names.script import HAN_LANGUAGE, has_han

    latin = next((lang for lang in cluster.names if lang != HAN_LANGUAGE), "en")
    aliases: dict[str, list[str]] = {}
    for name in cluster.other_names:
        aliases.setdefault(str(HAN_LANGUAGE) if has_han(name) else latin, []).append(name)
    return Entity(exported_id(collection, cluster.id), cluster.type, cluster.names, aliases)


def _gold(client: StubClient, collection: str) -> Iterator[Labelled]:
    for listed in client.list_documents(collection, corrected_only=True):
        stored = client.get_document(collection, listed.id)
        if not stored.document.text:
            raise CollectionError(
                f"gold data needs the documents' text, and {collection!r} was made without "
                "--keep-text"
            )
        yield _labelled(stored)


def _labelled(stored: StoredDocument) -> Labelled:
    """The labels that no correction has decided are only the models', so they are optional."""
    from enlaza.text.offsets import Offsets, Unit

    document = stored.document
    offsets = Offsets(document.text, Unit[stored.offset_unit])
    labels = (
        Label(
            offsets.to_code_points(member.mention.start),
            offsets.to_code_points(member.mention.end),
            member.mention.type,
            member.mention.kind,
            cluster.id,
            optional=not member.corrected,
        )
        for cluster in stored.clusters
        for member in cluster.members
    )
    ordered = tuple(sorted(labels, key=lambda label: label.span))
    return Labelled(document.id, document.text, document.lang, ordered)
