"""Results as JSON Lines."""

from typing import Any

import msgspec

from enlaza_client.values import Mention, Result


def result_line(result: Result) -> str:
    if result.error:
        fields: dict[str, Any] = {"id": result.id, "error": result.error}
    else:
        fields = {
            "id": result.id,
            "lang": result.lang,
            "mentions": [*map(_fields, result.mentions)],
        }
    return msgspec.json.encode(fields).decode() + "\n"


def _fields(mention: Mention) -> dict[str, Any]:
    fields = msgspec.structs.asdict(mention)
    if not mention.votes:
        del fields["votes"]
    return fields
