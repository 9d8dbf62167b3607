"""One `Relink` call. It reads a page of documents, and the caller has them linked."""

from collections.abc import Sequence

from enlaza.collections.relinking import Names, Relinked, read_names
from enlaza.service.rpc.cluster_call import Shared
from enlaza.service.rpc.collection_messages import changes_message, read_page, token
from enlaza.service.rpc.requests import read_cluster_mode, read_link, read_options
from enlaza.steps import Steps
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.wire import TYPE, UNIT


class RelinkCall:
    def __init__(self, shared: Shared, request: pb.RelinkRequest) -> None:
        read_options(request.options)  # A bad option fails the call, and not each document.
        self._shared, self._request = shared, request
        self._collection = shared.collections[request.collection]
        self._mode = read_cluster_mode(request.mode)

    def requests(self) -> Steps[list[pb.LinkRequest]]:
        self._page = yield from self._collection.ask(read_names, *read_page(self._request))
        return [_link_request(names, self._request.options) for names in self._page.content]

    def finish(self, replies: Sequence[pb.LinkResponse]) -> Steps[pb.RelinkResponse]:
        """`replies` answer the requests, in order."""
        answers, failures = [], []
        for names, reply in zip(self._page.content, replies, strict=True):
            if reply.HasField("error"):
                failures.append(pb.DocumentStatus(document_id=names.record.id, error=reply.error))
            else:
                mentions = reply.annotation.mentions
                links = [read_link(m.link) if m.link.kb_id else None for m in mentions]
                answers.append(Relinked(names, links, reply.annotation.kb_fingerprint))
        changes = yield from self._collection.relink(answers, self._shared.classifier, self._mode)
        return pb.RelinkResponse(
            document_count=len(answers),
            changes=changes_message(changes),
            next_page_token=token(self._page),
            failures=failures,
        )


def _link_request(names: Names, options: pb.LinkOptions) -> pb.LinkRequest:
    """Where the text was not kept, the document's names stand in for it, one to a line."""
    record = names.record
    text, unit = record.text, record.unit
    spans = [pb.Span(start=m.start, end=m.end, type=TYPE.number(m.type)) for m in names.members]
    if not text:
        text, unit, start = "\n".join(m.text for m in names.members), "CODE_POINT", 0
        for span, member in zip(spans, names.members, strict=True):
            span.start, span.end = start, start + len(member.text)
            start = span.end + 1
    document = pb.Document(
        id=record.id, text=text, language_code=record.lang or "", offset_unit=UNIT.number(unit)
    )
    given = pb.GivenMentions(spans=spans)
    return pb.LinkRequest(document=document, options=options, given_mentions=given)
