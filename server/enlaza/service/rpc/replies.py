"""Writing the pipeline's values, and its errors, as replies."""

from collections.abc import Iterable

from enlaza import errors
from enlaza.document import Cluster, Document, Link, Member, Mention, Vote
from enlaza.service.logs import log_fault
from enlaza.steps import Steps, chunks
from enlaza.text.offsets import Offsets
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.wire import KIND, MAX_RESPONSE_BYTES, PATH, TYPE

_MENTIONS_A_STEP = 1_000
_ENVELOPE_BYTES = 2**16

_CODES: dict[type[Exception], pb.ErrorCode.ValueType] = {
    errors.InvalidArgumentError: pb.ERROR_CODE_INVALID_ARGUMENT,
    errors.DocumentTooLargeError: pb.ERROR_CODE_TOO_LARGE,
    errors.UnsupportedLanguageError: pb.ERROR_CODE_UNSUPPORTED_LANGUAGE,
    errors.DuplicateIdError: pb.ERROR_CODE_DUPLICATE_ID,
    errors.OtherKnowledgeBaseError: pb.ERROR_CODE_KB_MISMATCH,
    errors.WorkerLostError: pb.ERROR_CODE_INTERNAL,
}


def annotation_message(
    document: Document, offsets: Offsets, kb_fingerprint: str = ""
) -> Steps[pb.Annotation]:
    annotation = pb.Annotation(language_code=document.lang, kb_fingerprint=kb_fingerprint)
    if document.untranslated:
        annotation.warnings.append(
            f"the translator failed on {document.untranslated:,} of the names, or lost them; "
            "those have only their native vote"
        )
    size = _ENVELOPE_BYTES
    for chunk in chunks(document.mentions, _MENTIONS_A_STEP):
        part = pb.Annotation(mentions=[_mention(mention, offsets) for mention in chunk])
        size += part.ByteSize()
        if size > MAX_RESPONSE_BYTES:
            raise errors.DocumentTooLargeError(
                f"the reply would take over {MAX_RESPONSE_BYTES:,} bytes; "
                "split the document, or ask for no explanations"
            )
        annotation.MergeFrom(part)
        yield
    return annotation


def error_message(error: Exception) -> pb.DocumentError:
    if code := _CODES.get(type(error)):
        return pb.DocumentError(code=code, message=str(error))
    log_fault(error)
    return pb.DocumentError(code=pb.ERROR_CODE_INTERNAL, message="the server failed; see its log")


def cluster_message(cluster: Cluster, members: Iterable[Member]) -> pb.EntityCluster:
    message = pb.EntityCluster(
        id=cluster.id,
        kb_id=cluster.kb_id,
        type=TYPE.number(cluster.type),
        label=cluster.label,
        names={str(lang): name for lang, name in cluster.names.items()},
        other_names=cluster.other_names,
        mention_count=cluster.size,
    )
    for document_id, place, packed in members:
        member = message.members.add(document_id=document_id, mention_index=place)
        member.mention.ParseFromString(packed)
    return message


def _mention(mention: Mention, offsets: Offsets) -> pb.Mention:
    return pb.Mention(
        start=offsets.to_units(mention.start),
        end=offsets.to_units(mention.end),
        text=mention.text,
        type=TYPE.number(mention.type),
        kind=KIND.number(mention.kind),
        link=_link(mention.link),
        votes=map(_vote, mention.votes),
    )


def _link(link: Link | None) -> pb.EntityLink | None:
    if link is None:
        return None
    return pb.EntityLink(
        kb_id=link.kb_id,
        label=link.label,
        url=link.url or "",
        confidence=link.confidence,
        path=PATH.number(link.path),
    )


def _vote(vote: Vote) -> pb.Vote:
    return pb.Vote(
        path=PATH.number(vote.path),
        name=vote.name,
        link=_link(vote.link),
        normalized_confidence=vote.normalized_confidence,
        candidates=[
            pb.Candidate(kb_id=c.kb_id, label=c.label, confidence=c.confidence, features=c.features)
            for c in vote.candidates
        ],
    )
