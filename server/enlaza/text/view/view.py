"""Making the view in passes, and keeping track of where each character came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from enlaza.text.view import characters, chinese, html, lines, markdown, tables
from enlaza.text.view.edits import Edit

# Each pass reads what the ones before it have left.
_PASSES = (
    characters.line_ends,
    html.tags,
    html.references,
    html.references,  # Feeds often escape twice.
    characters.plain_forms,
    markdown.quotation_marks,
    markdown.line_marks,
    markdown.links,
    markdown.emphasis,
    markdown.emphasis,  # For one that holds another.
    tables.separated_values,
    tables.aligned_columns,
    characters.addresses,
    lines.broken_words,
    lines.line_breaks,
    lines.spaces,
    chinese.spaces,
    chinese.dots,
)


@dataclass(frozen=True, slots=True)
class View:
    text: str
    sources: NDArray[np.int32] | None = field(default=None, compare=False)
    """Two rows: where each character starts and ends in the text as sent. None if none moved."""

    def to_sent(self, start: int, end: int) -> tuple[int, int]:
        """The span of the text as sent that gave these characters, of which there must be one."""
        if self.sources is None:
            return start, end
        return int(self.sources[0, start]), int(self.sources[1, end - 1])

    def from_sent(self, start: int, end: int) -> tuple[int, int]:
        """What is left of a span, without white space around it. That may be nothing."""
        if self.sources is not None:
            # Searching for a Python integer would convert the whole array first.
            start = int(self.sources[1].searchsorted(np.int32(start), "right"))
            end = int(self.sources[0].searchsorted(np.int32(end)))
        left = self.text[start:end]
        start += len(left) - len(left.lstrip())
        return start, start + len(left.strip())


@lru_cache(maxsize=1)  # Language identification and the pipeline ask one after the other.
def view_of(text: str) -> View:
    view = View(text)
    for find_edits in _PASSES:
        if edits := [*find_edits(view.text)]:
            view = _edited(view, edits)
    return view


def _edited(view: View, edits: Sequence[Edit]) -> View:
    pieces: list[str] = []
    at = 0
    for start, end, new in edits:
        pieces += view.text[at:start], new
        at = end
    text = "".join([*pieces, view.text[at:]])
    # A replacement of the same length stands character for character.
    moving = [(start, end, len(new)) for start, end, new in edits if len(new) != end - start]
    if not moving:
        return View(text, view.sources)

    sources = view.sources
    if sources is None:
        sources = np.arange(len(view.text), dtype=np.int32) + np.array([[0], [1]], dtype=np.int32)
    starts, ends, lengths = np.array(moving).T
    # Each character of any other replacement stands for the whole range: its first character is
    # widened to that range and repeated, and the others are dropped.
    widened = sources.copy()
    widened[1, starts] = sources[1, ends - 1]
    steps = np.zeros(len(view.text) + 1, dtype=np.intp)
    steps[starts] -= 1
    steps[ends] += 1
    copies = 1 + steps[:-1].cumsum()
    copies[starts] = lengths
    return View(text, widened.repeat(copies, axis=1))
