"""How a client corrects a collection. Each public function here is a method of both clients."""

from collections.abc import Iterable

from enlaza_client import wire
from enlaza_client.asking import Listing, Question
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.values import (
    DEFAULTS,
    Changes,
    ClusterMode,
    Corrected,
    Correction,
    Options,
    Relinked,
)

_RELINKED_AT_ONCE = 100


def link_cluster(collection: str, cluster_id: str, kb_id: str | None) -> Question[Corrected]:
    """Say which entity of the KB a cluster is. None, or "NIL", says that it is none of them."""
    link = pb.Correction.Link(kb_id="NIL" if kb_id is None else kb_id)
    return _correct(collection, pb.Correction(cluster_id=cluster_id, link=link))


def merge_clusters(collection: str, cluster_ids: Iterable[str]) -> Question[Corrected]:
    """Make these clusters one. It has the first KB id among them, or else the first id."""
    first, *others = wire.listed(cluster_ids) or [""]
    merge = pb.Correction.Merge(cluster_ids=others)
    return _correct(collection, pb.Correction(cluster_id=first, merge=merge))


def split_cluster(
    collection: str, cluster_id: str, document_ids: Iterable[str]
) -> Question[Corrected]:
    """Make a cluster's mentions in these documents a new NIL cluster."""
    split = pb.Correction.Split(document_ids=wire.listed(document_ids))
    return _correct(collection, pb.Correction(cluster_id=cluster_id, split=split))


def list_corrections(collection: str) -> Listing[Correction]:
    """The corrections in force, the oldest first."""
    request = pb.ListCorrectionsRequest(collection=collection)
    return Listing("ListCorrections", request, lambda page: map(_read, page.corrections))


def undo_correction(collection: str, correction_id: int) -> Question[Changes]:
    request = pb.UndoCorrectionRequest(collection=collection, correction_id=correction_id)
    return Question("UndoCorrection", request, lambda reply: wire.read_changes(reply.changes))


def relink(
    collection: str, options: Options = DEFAULTS, mode: ClusterMode = "inductive"
) -> Question[Relinked]:
    """Link every stored document again, with the present KB and models."""
    request = pb.RelinkRequest(
        collection=collection,
        page_size=_RELINKED_AT_ONCE,
        options=wire.options_message(options),
        mode=wire.CLUSTER_MODE.number(mode),
    )

    def read(*pages: pb.RelinkResponse) -> Relinked:
        return Relinked(
            sum(page.document_count for page in pages),
            wire.read_changes(*(page.changes for page in pages)),
            {f.document_id: wire.read_error(f.error) for page in pages for f in page.failures},
        )

    return Question("Relink", request, read)


def _correct(collection: str, correction: pb.Correction) -> Question[Corrected]:
    return Question(
        "Correct",
        pb.CorrectRequest(collection=collection, correction=correction),
        lambda reply: Corrected(
            _read(reply.correction),
            wire.read_cluster(reply.cluster),
            wire.read_changes(reply.changes),
        ),
    )


def _read(one: pb.Correction) -> Correction:
    arguments = *filter(None, [one.link.kb_id]), *one.merge.cluster_ids, *one.split.document_ids
    action = one.WhichOneof("action") or ""
    return Correction(one.id, one.time, action, one.cluster_id, arguments, one.result_id)
