"""Between the client's values and protobuf messages."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.values import (
    Candidate,
    Changes,
    Cluster,
    Document,
    Error,
    Member,
    Mention,
    Move,
    Options,
    Result,
    Sentence,
    Span,
    Vote,
)

MAX_RESPONSE_BYTES = 128 * 2**20
MAX_REQUEST_BYTES = MAX_RESPONSE_BYTES + 8 * 2**20
"""`Cluster` takes a document's text together with the largest reply of `Link`."""
PAGE_SIZE = 500


class WireEnum:
    """A protobuf enum by its short names: ENTITY_TYPE_PER is "PER", and unspecified is None."""

    def __init__(self, enum: Any) -> None:
        prefix = enum.Name(0).removesuffix("UNSPECIFIED")
        self._title = prefix.replace("_", " ").strip().lower()
        self._names = {n: name.removeprefix(prefix) for name, n in enum.items() if n}
        self._numbers = {name: number for number, name in self._names.items()}

    def number(self, name: str | None) -> Any:
        if name and name.upper() not in self._numbers:
            raise ValueError(f"the {self._title} {name!r} is not one of {', '.join(self._numbers)}")
        return self._numbers[name.upper()] if name else 0

    def name(self, number: int) -> str | None:
        if number and number not in self._names:
            raise ValueError(f"{number} is not a known {self._title}")
        return self._names.get(number)


TYPE, KIND, PATH = WireEnum(pb.EntityType), WireEnum(pb.MentionKind), WireEnum(pb.LinkPath)
CLUSTER_MODE, ORDER = WireEnum(pb.ClusterMode), WireEnum(pb.ClusterOrder)
MODE, UNIT, CODE = WireEnum(pb.TranslationMode), WireEnum(pb.OffsetUnit), WireEnum(pb.ErrorCode)


def recognize_request(document: Document) -> pb.RecognizeRequest:
    return pb.RecognizeRequest(document=_document(document))


def link_request(options: Options, document: Document) -> pb.LinkRequest:
    request = pb.LinkRequest(document=_document(document), options=options_message(options))
    if document.mentions is not None:
        request.given_mentions.SetInParent()
        for span in document.mentions:
            if not all(hasattr(span, field) for field in Span.__struct_fields__):
                raise TypeError(f"a mention must be a Span(start, end), not {type(span).__name__}")
            request.given_mentions.spans.add(
                start=span.start,
                end=span.end,
                type=TYPE.number(span.type),
                kind=KIND.number(span.kind),
            )
    return request


def cluster_request(
    options: Options, document: Document, linked: Result | None
) -> pb.ClusterRequest:
    if linked is None and document.mentions is not None:
        raise ValueError("to cluster given mentions, link them first and pass the result as well")
    if linked is None:
        item = pb.ClusterInput(document=_document(document), options=options_message(options))
    else:
        annotation = pb.Annotation(
            language_code=linked.lang or "",
            mentions=map(_mention_message, linked.mentions),
            kb_fingerprint=linked.kb_fingerprint,
        )
        item = pb.ClusterInput(document=_document(document), linked=annotation)
    return pb.ClusterRequest(input=item)


def cluster_start(
    collection: str | None, mode: str, keep_text: bool, protect_other_sources: bool
) -> pb.ClusterRequest.Start:
    if collection == "":
        raise ValueError("a collection's name cannot be empty")
    return pb.ClusterRequest.Start(
        collection=collection or "",
        mode=CLUSTER_MODE.number(mode),
        keep_text=keep_text,
        protect_other_sources=protect_other_sources,
    )


def listed(ids: Iterable[str]) -> list[str]:
    """One id counts as a list of one, so that it is not read letter by letter."""
    return [ids] if isinstance(ids, str) else [*ids]


def _document(document: Document) -> pb.Document:
    metadata = document.metadata or {}
    if not all(isinstance(part, str) for pair in metadata.items() for part in pair):
        raise ValueError("the keys and values of a document's metadata must be strings")
    return pb.Document(
        id=document.id,
        text=document.text,
        language_code=document.lang or "",
        date=str(document.date or ""),
        metadata=metadata,
        source=document.source or "",
    )


def check_options(options: object) -> None:
    if not isinstance(options, Options):
        raise TypeError(
            f"options must be such as Options(min_confidence=0.7), not {type(options).__name__}; "
            "several documents go in one list"
        )


def options_message(options: Options) -> pb.LinkOptions:
    check_options(options)
    return pb.LinkOptions(
        translation=MODE.number(options.translation),
        min_confidence=options.min_confidence,
        explain=options.explain,
        names_only=options.names_only,
    )


def _mention_message(mention: Mention) -> pb.Mention:
    link = pb.EntityLink(
        kb_id=mention.kb_id or "",
        label=mention.label or "",
        url=mention.url or "",
        confidence=mention.confidence or 0,
        path=PATH.number(mention.path),
        attributes=mention.attributes,
    )
    return pb.Mention(
        start=mention.start,
        end=mention.end,
        text=mention.text,
        type=TYPE.number(mention.type),
        kind=KIND.number(mention.kind),
        link=link if mention.kb_id else None,
    )


def read_result(response: pb.RecognizeResponse | pb.LinkResponse) -> Result:
    if response.HasField("error"):
        return Result(response.document_id, error=read_error(response.error))
    annotation = response.annotation
    return Result(
        id=response.document_id,
        lang=annotation.language_code,
        mentions=tuple(map(read_mention, annotation.mentions)),
        kb_fingerprint=annotation.kb_fingerprint,
        warnings=tuple(annotation.warnings),
    )


def read_error(error: pb.DocumentError) -> Error:
    return Error(CODE.name(error.code) or "UNSPECIFIED", error.message)


def read_document(message: pb.Document) -> Document:
    return Document(
        message.id,
        message.text,
        message.language_code or None,
        date=message.date or None,
        metadata=dict(sorted(message.metadata.items())) or None,
        source=message.source or None,
    )


def read_changes(*parts: pb.Changes | pb.ClusterChunk) -> Changes:
    """The parts are in order, and a later one may retire an id that an earlier one gave."""
    ids: dict[str, str] = {}
    moves: Counter[tuple[str, str]] = Counter()
    for part in parts:
        later = {change.old_id: change.new_id for change in part.id_changes}
        ids = {old: later.get(new, new) for old, new in ids.items()} | later
        for move in part.moves:
            moves[move.from_id, move.to_id] += move.mention_count
    return Changes(
        {old: new for old, new in ids.items() if old != new},
        tuple(Move(old, new, count) for (old, new), count in moves.items() if ids.get(old) != new),
    )


def read_cluster(*parts: pb.EntityCluster, documents: Iterable[pb.Document] = ()) -> Cluster:
    last, by_id = parts[-1], {one.id: read_document(one) for one in documents}
    members = [
        _member(member, last.id, by_id.get(member.document_id))
        for part in parts
        for member in part.members
    ]
    return Cluster(
        id=last.id,
        kb_id=last.kb_id or None,
        type=TYPE.name(last.type),
        label=last.label,
        members=members,
        names=dict(sorted(last.names.items())),
        other_names=tuple(last.other_names),
        mention_count=last.mention_count,
        document_count=last.document_count,
        first_date=last.first_date or None,
        last_date=last.last_date or None,
    )


def _member(member: pb.Member, cluster_id: str, document: Document | None) -> Member:
    around = member.sentence
    return Member(
        member.document_id,
        member.mention_index,
        read_mention(member.mention, cluster_id),
        document.date if document else None,
        document.metadata if document else None,
        Sentence(around.before, around.after) if member.HasField("sentence") else None,
        member.corrected,
    )


def read_mention(mention: pb.Mention, cluster_id: str | None = None) -> Mention:
    link = mention.link
    return Mention(
        start=mention.start,
        end=mention.end,
        text=mention.text,
        type=TYPE.name(mention.type),
        kind=KIND.name(mention.kind) or "NAM",
        kb_id=link.kb_id or None,
        label=link.label or None,
        url=link.url or None,
        confidence=link.confidence if link.kb_id else None,
        path=_path(link.path) or None,
        cluster_id=cluster_id,
        votes=tuple(map(_vote, mention.votes)),
        attributes=dict(sorted(link.attributes.items())),
    )


def _vote(vote: pb.Vote) -> Vote:
    return Vote(
        path=_path(vote.path),
        name=vote.name,
        kb_id=vote.link.kb_id or None,
        confidence=vote.link.confidence if vote.link.kb_id else None,
        normalized_confidence=vote.normalized_confidence if vote.link.kb_id else None,
        candidates=tuple(
            Candidate(c.kb_id, c.label, c.confidence, dict(sorted(c.features.items())))
            for c in vote.candidates
        ),
    )


def _path(number: int) -> str:
    return (PATH.name(number) or "").lower()
