"""Telling a line that was wrapped from one that ends, and a broken word from a double name."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from enlaza.languages import RULES, written_in
from enlaza.languages.rules import Script
from enlaza.names.frequency import RARE, zipf_frequency
from enlaza.names.keys import name_key
from enlaza.names.script import has_han
from enlaza.text.view.edits import BREAK, Edit, replacing

_LINE_END_HYPHEN = regex.compile(
    r"-(?<=(?P<head>[\p{L}\p{M}]{1,40})?-) *+\n *+(?=(?P<tail>\p{L}{1,40}))"
)
_COMMON = 4.0  # On the Zipf scale: ten times in a million words.

# A bar is never part of a name, so it ends one in a table and anywhere else.
_GAP = regex.compile(rf"[\n\t|{BREAK}][ \n\t|{BREAK}]*+")
_SPARE_SPACES = regex.compile(r"^ ++| ++$|(?<= ) ++")
_SENTENCE_END = regex.compile(r"[。！？]|[.!?][\"”’')\]]*+(?: |$)")
_ENDING = regex.compile(r"(?r)(?:[:：。！？!?]|(?<!\b\p{Lu}\p{L}{0,2})\.)[\"”’'」)\]]*$")
_ITEM = regex.compile(r"\(?\d{1,2}[.)、]\D|[（(]?[一二三四五六七八九十]++[、）)]")
_FIELD = regex.compile(r"\p{Lu}[\p{L}-]++: |\p{Han}{1,5}[：:]")
_FIRST_WORD = regex.compile(r"\p{Han}|[^\s\p{Han}]*")
_PARTICLES = frozenset(word for rules in RULES.values() for word in rules.names.particles)
# Widths in columns. A line this long is prose, whatever its words, and none is wrapped wider.
_LONG, _WIDEST = 55, 160
# From these widths on, a line of nothing but names may be part of a narrow column of prose.
_NARROWEST, _NARROWEST_CHINESE = 28, 16
# Proportional type and ragged margins leave a wrapped line this share of its neighbours' width.
_FULL = 0.8


@dataclass(frozen=True, slots=True)
class _Line:
    text: str
    """Or one cell of it."""
    start: int
    gap: str
    """What separates it from the next."""


def broken_words(text: str) -> Iterator[Edit]:
    """Join what a hyphen at a line's end divides. The hyphen stays if it belongs there."""
    if "\n" in text:
        for found in _LINE_END_HYPHEN.finditer(text):
            head, tail, start = found["head"], found["tail"], found.start()
            if head and _is_one_word(head, tail):
                yield start, found.end(), ""
            elif text[start - 1 : start].strip(" \n\t-"):
                yield start + 1, found.end(), ""


def line_breaks(text: str) -> Iterator[Edit]:
    """Join wrapped lines. Any other break becomes a line feed, or two after a paragraph."""
    lines, at = [], 0
    for gap in _GAP.finditer(text):
        own = text[at : gap.start()].rstrip(" ")
        lines.append(_Line(own, at, text[at + len(own) : gap.end()]))
        at = gap.end()
    lines.append(_Line(text[at:], at, ""))

    edits, is_wrapped = [], False
    for number in reversed(range(len(lines) - 1)):
        line, below = lines[number : number + 2]
        above = lines[number - 1] if number and lines[number - 1].gap.strip(" ") == "\n" else None
        is_wrapped = _is_wrapped(above.text if above else "", line, below, is_wrapped)
        if is_wrapped:
            new = _joint(line.text, below.text)
        elif line.text and below.text:
            new = "\n\n" if line.gap.count("\n") > 1 else "\n"
        else:
            new = ""
        if new != line.gap:
            edits.append((line.start + len(line.text), below.start, new))
    return reversed(edits)


def spaces(text: str) -> Iterator[Edit]:
    if "  " in text or text.startswith(" ") or text.endswith(" "):
        yield from replacing(_SPARE_SPACES, text, "")


def _is_one_word(head: str, tail: str) -> bool:
    if not (tail.islower() or (head + tail).isupper()):
        return False
    if _frequency(head + tail) > RARE:
        return True
    # Neither "EU-US" nor "Leeds-based" is one word.
    return tail.islower() and not (_frequency(head) > RARE and _frequency(tail) >= _COMMON)


def _frequency(word: str) -> float:
    return max(zipf_frequency(name_key(word), lang) for lang in written_in(Script.ALPHABET))


def _is_wrapped(above: str, line: _Line, below: _Line, below_is_wrapped: bool) -> bool:
    """A wrapped line is prose, has no room for the next word, and its sentence ends further on."""
    if line.gap.strip(" ") != "\n" or below.gap.strip(" ") == "\t":
        return False
    words, width = line.text.split(), _width(line.text)
    if not (words and below.text) or _ENDING.search(line.text[-12:]) or _ITEM.match(below.text):
        return False
    if _FIELD.match(below.text) and (width < _LONG or _FIELD.match(line.text)):
        return False
    if words[-1] in _PARTICLES:
        return True
    next_word = _FIRST_WORD.findall(below.text[:40])[0]
    ends_later = below_is_wrapped or bool(_SENTENCE_END.search(below.text))
    if next_word.islower():
        return ends_later or width >= _LONG
    is_full = width + 1 + _width(next_word) >= _FULL * max(_width(above), _width(below.text))
    if not is_full or width > _WIDEST:
        return False
    if width >= _LONG:
        return ends_later or words[0].islower()
    if has_han(line.text):
        return ends_later and width >= _NARROWEST_CHINESE
    around = f"{above} {below.text}".split() if width >= _NARROWEST else []
    return ends_later and (_is_prose(words) or _is_prose(around))


def _is_prose(words: list[str]) -> bool:
    return len(words) > 2 and any(word.islower() and word not in _PARTICLES for word in words)


def _joint(line: str, below: str) -> str:
    """Chinese has no space where it was wrapped, except between two words in Latin letters."""
    is_chinese = has_han(line) and has_han(below)
    return "" if is_chinese and not (_is_latin(line[-1]) and _is_latin(below[0])) else " "


def _is_latin(character: str) -> bool:
    return character.islower() or character.isupper()


def _width(text: str) -> int:
    """Close to its columns: a Han character has three bytes, and takes two."""
    return (len(text) + len(text.encode(errors="replace"))) // 2
