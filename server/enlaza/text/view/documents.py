"""Taking a document and its spans into the view, and its mentions back out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from enlaza.document import Document, Mention, Span
from enlaza.text.view.view import view_of


class ViewedDocument:
    """A document and its given spans, as the stages read them.

    A given span of which the view keeps nothing, such as a name in a URL, is still to be linked.
    Its text is therefore added at the end, on a line of its own.
    """

    def __init__(self, sent: Document, given: Sequence[Span] = ()) -> None:
        self._sent, self._given, self._view = sent, given, view_of(sent.text)
        places = {(s.start, s.end): self._view.from_sent(s.start, s.end) for s in given}
        hidden = [span for span, (start, end) in places.items() if start == end]
        added, added_places = _on_own_lines(sent.text, hidden, len(self._view.text))
        places |= added_places
        self.document = Document(sent.id, self._view.text + added, sent.lang)
        self.given = [Span(*places[s.start, s.end], s.type, s.kind) for s in given]

    def as_sent(self, found: Document) -> Document:
        """Map back a stage's result, whose first mentions are the given ones."""
        text, count = self._sent.text, len(self._given)
        others = [m for m in found.mentions[count:] if m.end <= len(self._view.text)]
        spans = [(span.start, span.end) for span in self._given]
        spans += [self._view.to_sent(m.start, m.end) for m in others]
        mentions = _moved([*found.mentions[:count], *others], spans, text)
        return replace(found, text=text, mentions=mentions)


def in_view(document: Document) -> Document:
    """A document that has its mentions already, with the text and the names of its view."""
    viewed = ViewedDocument(document, [Span(m.start, m.end) for m in document.mentions])
    text, spans = viewed.document.text, [(span.start, span.end) for span in viewed.given]
    return replace(document, text=text, mentions=_moved(document.mentions, spans, text))


def _moved(
    mentions: Iterable[Mention], spans: Iterable[tuple[int, int]], text: str
) -> tuple[Mention, ...]:
    return tuple(
        mention
        if (mention.start, mention.end, mention.text) == (start, end, text[start:end])
        else replace(mention, start=start, end=end, text=text[start:end])
        for mention, (start, end) in zip(mentions, spans, strict=True)
    )


def _on_own_lines(
    text: str, spans: Iterable[tuple[int, int]], offset: int
) -> tuple[str, dict[tuple[int, int], tuple[int, int]]]:
    """Lines to add at an offset, and each span's place there. Spans that overlap share a line."""
    pieces, places, copied = [], {}, 0
    for start, end in sorted(spans):
        if start >= copied:
            pieces.append("\n\n")
            offset, copied = offset + 2, start
        if end > copied:
            pieces.append(text[copied:end])
            offset, copied = offset + end - copied, end
        places[start, end] = offset - (copied - start), offset - (copied - end)
    return "".join(pieces), places
