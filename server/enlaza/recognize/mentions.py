"""From what a recogniser finds in each window to the mentions of a document."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace

import regex

from enlaza.document import Document, EntityType, Kind, Mention, Reading, Span
from enlaza.languages import RULES
from enlaza.names.abbreviations import state_abbreviated_as
from enlaza.recognize.consistency import moved, other_occurrences, with_voted_types
from enlaza.recognize.recognizer import Recognizer
from enlaza.recognize.states import with_states
from enlaza.steps import Steps
from enlaza.text.sentences import split_windows

# From the first letter to the last, with what may close a name: "U.S.", "Inc.", "(UK)", "Canal+".
_CORE = regex.compile(
    r"(?s)[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?"
    r"(?:(?<=\b(?:\p{Lu}{1,2}|\p{Lu}\p{Ll}|\p{L}\.\p{L}|(?i:inc|ltd|corp|bros)))\.)?[)）+]?"
)
_TICKER = regex.compile(
    r"(?<=\p{Ll}.* (?:Inc|Corp|Co|Ltd|Plc|AG|NV|Company)\.?) [A-Z]{1,5}(?:\.[A-Z]+)?$"
)
# Its capital is the name's only in the middle of a sentence. This is matched backwards.
_CAPITAL_ARTICLE = regex.compile(r"(?r)(?<=[\p{Ll}\d,] )The ")
_INSIDE_A_SENTENCE = regex.compile(r"(?<=[\p{L},] )")
_BRACKETS = (("(", ")"), ("（", "）"))


def find_mentions(
    recognizer: Recognizer, document: Document, given: Sequence[Span] = ()
) -> Steps[Document]:
    """Return the given spans as mentions, in their order, then the others in the text's order."""
    by_start = sorted(set(given), key=lambda span: span.start)
    starts = [span.start for span in by_start]
    found: list[Mention] = []
    alternatives: list[Reading] = []
    for window in split_windows(document.text, document.lang):
        first, stop = (bisect_left(starts, at) for at in (window[0].owns[0], window[-1].owns.stop))
        in_window = yield from recognizer.recognize(window, document.lang, by_start[first:stop])
        found += in_window.mentions
        alternatives += in_window.alternatives

    guesses = {(mention.start, mention.end): mention for mention in reversed(found)}
    text = document.text
    adopted = [_adopted(span, text, guesses.get((span.start, span.end))) for span in given]
    covered = bytearray(len(text))
    for mention in adopted:
        _cover(covered, mention)
    found = [mention for mention in found if not _is_an_adverb(mention, document)]
    mended = (one for mention in found for one in with_states(_mended(mention, text), text))
    others = _apart(filter(None, map(_trimmed, mended)), covered)
    yield
    typed = [mention for mention in (*adopted, *others) if mention.type]
    others += _apart(other_occurrences(text, typed, covered), covered)
    yield
    voted = with_voted_types([*adopted, *sorted(others, key=lambda mention: mention.start)])
    # A caller's type is not put to the vote.
    for at, span in enumerate(given):
        voted[at] = adopted[at] if span.type else voted[at]
    names = {(mention.start, mention.end) for mention in voted if mention.kind is Kind.NAM}
    apart = (reading for reading in alternatives if (reading.start, reading.end) not in names)
    return replace(document, mentions=tuple(voted), alternatives=tuple(apart))


def _adopted(span: Span, text: str, guess: Mention | None) -> Mention:
    type_, reading = (guess.type, guess.reading) if guess else (None, None)
    name = text[span.start : span.end]
    return Mention(span.start, span.end, name, span.type or type_, span.kind, reading=reading)


def _is_an_adverb(mention: Mention, document: Document) -> bool:
    """The tagger can take the "Anoche" of "Anoche llegó" for the one who arrived."""
    return (
        mention.type is EntityType.PER
        and mention.text in RULES[document.lang].sentence_openers
        and not _INSIDE_A_SENTENCE.match(document.text, mention.start)
    )


def _mended(mention: Mention, text: str) -> Mention:
    """Leave out a ticker, and take in the article of "The Hague"."""
    name = _TICKER.sub("", mention.text)
    start, end = mention.start, mention.start + len(name)
    if mention.kind is Kind.NAM and (article := _CAPITAL_ARTICLE.match(text, 0, start)):
        start = article.start()
    return moved(mention, start, text[start:end])


def _trimmed(mention: Mention) -> Mention | None:
    """Drop stray punctuation, keeping balanced brackets and the full stop of an abbreviation."""
    if state_abbreviated_as(mention.text):
        return mention
    core = _CORE.search(mention.text)
    if not core:
        return None
    text = core[0]
    for opening, closing in _BRACKETS:
        if surplus := text.count(opening) - text.count(closing):
            text = text[: text.rindex(opening if surplus > 0 else closing)].rstrip()
    return moved(mention, mention.start + core.start(), text)


def _apart(mentions: Iterable[Mention], covered: bytearray) -> list[Mention]:
    """Keep the mentions that overlap nothing covered: the earliest first, then the longest."""
    kept = []
    for mention in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
        if not any(covered[mention.start : mention.end]):
            _cover(covered, mention)
            kept.append(mention)
    return kept


def _cover(covered: bytearray, mention: Mention) -> None:
    covered[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
