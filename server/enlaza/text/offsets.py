"""Offsets in the units that other languages count strings in."""

from enum import Enum

import numpy as np

from enlaza.errors import InvalidArgumentError


class Unit(Enum):
    """Each value lists the code points from which a character takes one unit more."""

    CODE_POINT = ()
    UTF16 = (0x10000,)
    UTF8 = (0x80, 0x800, 0x10000)


class Offsets:
    """Converts between one text's code points and a unit."""

    def __init__(self, text: str, unit: Unit) -> None:
        code_points = np.frombuffer(text.encode("utf-32-le"), dtype="<u4")
        widths = 1 + np.searchsorted(unit.value, code_points, side="right")
        self._starts = np.concatenate(([0], widths.cumsum()))

    def to_units(self, code_point: int) -> int:
        return int(self._starts[code_point])

    def to_code_points(self, offset: int) -> int:
        if not 0 <= offset <= self._starts[-1]:
            raise InvalidArgumentError(
                f"offset {offset} is outside the text, which ends at {self._starts[-1]}"
            )
        found = int(np.searchsorted(self._starts, offset))
        if self._starts[found] != offset:
            raise InvalidArgumentError(
                f"offset {offset} is inside a character; check the request's offset unit"
            )
        return found
