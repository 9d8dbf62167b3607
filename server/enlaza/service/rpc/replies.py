"""Writing the pipeline's values, and its errors, as replies."""

from collections.abc import Iterable

from enlaza import errors
from enlaza.document import Cluster, Document, Link, Member, Mention, Vote
from enlaza.service.logs import log_fault
from enlaza.steps import Steps, chunks
from enlaza.text.offsets import Offsets
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.wire import CODE, KIND, MAX_RESPONSE_BYTES, PATH, TYPE

_MENTIONS_A_STEP = 1_000
_ENVELOPE_BYTES = 2**16


def annotation_message(
    document: Document, offsets: Offsets, kb_fingerprint: str = ""
) -> Steps[pb.Annotation]:
    annotation = pb.Annotation(language_code=document.lang, kb_fingerprint=kb_fingerprint)
    if document.untranslated:
        annotation.warnings.append(
            f"the translator failed on {document.untranslated:,} of the names, or lost them; "
            "those have only their native vote"
        )
    annotation.warnings.extend(document.warnings)
    size = _ENVELOPE_BYTES
    for chunk in chunks(document.mentions, _MENTIONS_A_STEP):
        mentions = [
            _mention(m, offsets.to_units(m.start), offsets.to_units(m.end), m.votes) for m in chunk
        ]
        part = pb.Annotation(mentions=mentions)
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
    if isinstance(error, errors.DocumentError):
        return pb.DocumentError(code=CODE.number(error.code), message=str(error))
    if isinstance(error, errors.WorkerLostError):
        return pb.DocumentError(code=pb.ERROR_CODE_INTERNAL, message=str(error))
    log_fault(error)
    return pb.DocumentError(code=pb.ERROR_CODE_INTERNAL, message="the server failed; see its log")


def cluster_message(cluster: Cluster, members: Iterable[Member] | None = None) -> pb.EntityCluster:
    message = pb.EntityCluster(
        id=cluster.id,
        kb_id=cluster.kb_id,
        type=TYPE.number(cluster.type),
        label=cluster.label,
        names={str(lang): name for lang, name in cluster.names.items()},
        other_names=cluster.other_names,
        mention_count=cluster.size,
        document_count=cluster.documents,
        first_date=cluster.first_date,
        last_date=cluster.last_date,
    )
    for member in cluster.members if members is None else members:
        around = member.sentence
        message.members.add(
            document_id=member.document_id,
            mention_index=member.place,
            mention=_mention(member, member.start, member.end),
            sentence=pb.Sentence(before=around[0], after=around[1]) if around else None,
            corrected=member.is_corrected,
        )
    return message


def _mention(
    mention: Mention | Member, start: int, end: int, votes: Iterable[Vote] = ()
) -> pb.Mention:
    return pb.Mention(
        start=start,
        end=end,
        text=mention.text,
        type=TYPE.number(mention.type),
        kind=KIND.number(mention.kind),
        link=_link(mention.link),
        votes=map(_vote, votes),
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
        attributes=link.attributes,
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
