"""What each pass over a text returns."""

from collections.abc import Callable, Iterator

import regex

Edit = tuple[int, int, str]
"""A range that is not empty, and what takes its place. A pass gives them in order, and apart."""

BREAK = "\u2028"
"""Unicode's line separator. Between passes it marks a break that is known not to be a wrap."""
PARAGRAPH = f"\n{BREAK}\n"


def replacing(
    pattern: regex.Pattern[str], text: str, new: str | Callable[[str], str]
) -> Iterator[Edit]:
    for match in pattern.finditer(text):
        replacement = new if isinstance(new, str) else new(match[0])
        if replacement != match[0]:
            yield match.start(), match.end(), replacement
