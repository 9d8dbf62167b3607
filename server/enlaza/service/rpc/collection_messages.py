"""Between the messages of the collection RPCs and the collections' own values."""

from typing import Any

from enlaza.collections.records import Period, Record
from enlaza.collections.values import Action, Correction, Page
from enlaza.document import Changes, EntityType
from enlaza.errors import InvalidArgumentError
from enlaza.service.rpc.requests import read_enum
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.wire import TYPE, UNIT

_PAGE, _LARGEST_PAGE = 100, 1_000


def read_size(size: int, usual: int = _PAGE) -> int:
    if size < 0:
        raise InvalidArgumentError(f"a page size or a limit is {size}, but cannot be negative")
    return min(size or usual, _LARGEST_PAGE)


def read_page(request: Any) -> tuple[int, int]:
    """Where the page starts, and its size."""
    after = request.page_token or "0"
    if not (after.isdecimal() and len(after) < 18):
        raise InvalidArgumentError("page_token must be a reply's next_page_token")
    return int(after), read_size(request.page_size)


def token(page: Page[Any]) -> str:
    return str(page.next_after or "")


def read_period(request: Any) -> Period:
    return Period.between(request.since.strip(), request.until.strip())


def read_type(number: int) -> EntityType | None:
    name = read_enum(TYPE, number)
    return EntityType(name) if name else None


def read_correction(message: pb.Correction) -> Correction:
    arguments = {
        "link": [message.link.kb_id.strip()],
        "merge": [*message.merge.cluster_ids],
        "split": [*message.split.document_ids],
    }
    if not (action := message.WhichOneof("action")):
        raise InvalidArgumentError("a correction needs one of `link`, `merge` and `split`")
    return Correction(Action(action), message.cluster_id, arguments[action])


def correction_message(one: Correction) -> pb.Correction:
    message = pb.Correction(
        id=one.id, time=one.time, cluster_id=one.cluster_id, result_id=one.result_id
    )
    if one.action is Action.LINK:
        message.link.kb_id = one.arguments[0]
    elif one.action is Action.MERGE:
        message.merge.cluster_ids.extend(one.arguments)
    else:
        message.split.document_ids.extend(one.arguments)
    return message


def changes_message(changes: Changes) -> pb.Changes:
    return pb.Changes(
        id_changes=[
            pb.IdChange(old_id=old, new_id=new) for old, new in sorted(changes.id_changes.items())
        ],
        moves=[pb.Move(from_id=old, to_id=new, mention_count=n) for old, new, n in changes.moves],
    )


def document_message(record: Record, text: str = "") -> pb.Document:
    return pb.Document(
        id=record.id,
        text=text,
        language_code=record.lang or "",
        offset_unit=UNIT.number(record.unit),
        date=record.date,
        metadata=record.metadata,
        source=record.source,
    )
