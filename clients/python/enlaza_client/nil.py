"""Telling a NIL cluster's id from a KB's. The server uses this rule too."""

import re

_NIL = re.compile(r"NIL(?![A-Z])")


def is_nil_id(id_: str) -> bool:
    """NIL, NIL0042 and NIL:mayor are. NILE-2, where the letters start a word, is a KB's id."""
    return bool(_NIL.match(id_))
