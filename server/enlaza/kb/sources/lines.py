"""How a reader says which line of a file is wrong."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

Place = int | tuple[str, int]
"""A line's number, or a workbook's sheet and the number of a row in it."""


def described(place: Place) -> str:
    return f"line {place}" if isinstance(place, int) else f"sheet {place[0]!r}, row {place[1]}"


class BadLineError(Exception):
    def __init__(self, place: Place, problem: object) -> None:
        super().__init__(f"{described(place)}: {problem}")


@contextmanager
def at_line(place: Place) -> Iterator[None]:
    try:
        yield
    except (ValueError, msgspec.DecodeError) as error:
        raise BadLineError(place, error) from error
