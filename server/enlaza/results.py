"""From a client's results back to the pipeline's documents."""

from enlaza.document import Document, EntityType, Kind, Language, Link, Mention, Route
from enlaza_client import values


def linked_document(text: str, result: values.Result) -> Document:
    """The document with this text, and with the mentions of a result that has no error."""
    mentions = tuple(
        Mention(m.start, m.end, m.text, EntityType(m.type) if m.type else None, Kind(m.kind), link)
        for m in result.mentions
        for link in [_link(m)]
    )
    return Document(result.id, text, Language(result.lang or ""), mentions)


def _link(m: values.Mention) -> Link | None:
    if not m.kb_id:
        return None
    path = Route(m.path or Route.NATIVE)
    return Link(m.kb_id, m.label or "", m.url, m.confidence or 0, path, m.attributes)
