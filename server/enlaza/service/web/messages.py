"""Between HTTP bodies and messages, in protobuf's own JSON mapping."""

import json
import textwrap
from collections.abc import Iterable

import msgspec
from google.protobuf import json_format
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from enlaza.errors import InvalidArgumentError
from enlaza_client.v1 import entity_service_pb2 as pb

_LONGEST_CAUSE = 500


def read_requests(method: MethodDescriptor, body: bytes) -> tuple[list[Message], bool]:
    """The call's requests, and whether its replies go in an array. An empty body is `{}`."""
    try:
        value = json.loads(body or b"{}")
    except (ValueError, RecursionError) as error:
        raise InvalidArgumentError(f"the body is not JSON in UTF-8: {error}") from None
    is_array = isinstance(value, list) and method.client_streaming
    if is_array:
        requests = [_request(method, one, f"item {at}") for at, one in enumerate(value, 1)]
    else:
        requests = [_request(method, value, "the body")]
    if method.name == "Cluster":  # A body that parses is whole, which is all that `finish` says.
        return [*requests, pb.ClusterRequest(finish=pb.ClusterRequest.Finish())], True
    return requests, is_array


def write_replies(replies: Iterable[Message], as_array: bool) -> bytes:
    """Zeros and empty lists are written too, so that a mention at the text's start has a start."""
    joined = b",\n".join(
        msgspec.json.encode(
            json_format.MessageToDict(reply, always_print_fields_with_no_presence=True)
        )
        for reply in replies
    )
    return b"[%b]\n" % joined if as_array else joined + b"\n"


def _request(method: MethodDescriptor, value: object, where: str) -> Message:
    wanted = f"{where} must be a {method.input_type.name} as a JSON object"
    if not isinstance(value, dict):
        raise InvalidArgumentError(wanted)
    try:
        return json_format.ParseDict(value, GetMessageClass(method.input_type)())
    except json_format.ParseError as error:
        cause = textwrap.shorten(str(error)[: 2 * _LONGEST_CAUSE], _LONGEST_CAUSE)
        raise InvalidArgumentError(f"{wanted}. {cause}") from None
