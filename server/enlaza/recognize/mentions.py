"""From what a recogniser finds in each window to the mentions of a document."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace

import regex

from enlaza.document import Document, Mention, Span
from enlaza.recognize.tagger import Tagger
from enlaza.steps import Steps
from enlaza.text.sentences import split_windows

# From the first letter to the last, with what may close a name: "U.S.", "Inc.", "(UK)", "Canal+".
_CORE = regex.compile(
    r"(?s)[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?"
    r"(?:(?<=\b(?:\p{Lu}{1,2}|\p{Lu}\p{Ll}|Inc|Ltd|Corp|Bros))\.)?[)）+]?"
)
_BRACKETS = ("()", "（）")


def find_mentions(
    recognizer: Tagger, document: Document, given: Sequence[Span] = ()
) -> Steps[Document]:
    """Return the given spans as mentions, in their order, then the others in the text's order."""
    by_start = sorted(set(given), key=lambda span: span.start)
    starts = [span.start for span in by_start]
    found: list[Mention] = []
    for window in split_windows(document.text, document.lang):
        yield
        first, stop = (bisect_left(starts, at) for at in (window[0].owns[0], window[-1].owns.stop))
        found += recognizer.recognize(window, by_start[first:stop])

    types = {(mention.start, mention.end): mention.type for mention in found}
    adopted = [
        Mention(s.start, s.end, document.text[s.start : s.end], type_, s.kind)
        for s in given
        for type_ in [s.type or types.get((s.start, s.end))]
    ]
    others = _apart(filter(None, map(_trimmed, found)), adopted, len(document.text))
    return replace(document, mentions=(*adopted, *others))


def _trimmed(mention: Mention) -> Mention | None:
    """Drop stray punctuation, keeping balanced brackets and the full stop of an abbreviation."""
    text = mention.text
    for opening, closing in _BRACKETS:
        if text.count(opening) > text.count(closing):
            text = text[: text.rindex(opening)]
        elif text.count(opening) < text.count(closing):
            text = text[: text.rindex(closing)]
    core = _CORE.search(text)
    if not core:
        return None
    start = mention.start + core.start()
    return replace(mention, start=start, end=start + len(core[0]), text=core[0])


def _apart(mentions: Iterable[Mention], taken: Iterable[Mention], length: int) -> list[Mention]:
    """Keep, in the text's order, the mentions that overlap no taken or earlier one."""
    covered = bytearray(length)
    for mention in taken:
        covered[mention.start : mention.end] = b"\1" * len(mention.text)
    kept = []
    for mention in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
        if not any(covered[mention.start : mention.end]):
            covered[mention.start : mention.end] = b"\1" * len(mention.text)
            kept.append(mention)
    return kept
