import pytest

from enlaza.document import Link, Route, Vote
from enlaza.translate.vote import vote


def cast(path, answer):
    if answer is None:
        return None
    if answer == "NIL":
        return Vote(path, "name")
    kb_id, confidence, mean = answer
    return Vote(path, "name", Link(kb_id, kb_id, None, confidence, path), confidence - mean)


@pytest.mark.parametrize(
    ("native", "translated", "expected"),
    [
        ("NIL", "NIL", None),
        ("NIL", None, None),
        (("A", 0.5, 0.9), "NIL", ("A", 0.5, "native")),
        (("A", 0.5, 0.9), None, ("A", 0.5, "native")),
        ("NIL", ("B", 0.5, 0.9), ("B", 0.5, "translated")),
        (("A", 0.6, 0.5), ("A", 0.8, 0.9), ("A", 0.8, "both")),
        (("A", 0.9, 0.9), ("A", 0.7, 0.5), ("A", 0.9, "both")),
        (("A", 0.8, 0.9), ("B", 0.7, 0.6), ("B", 0.7, "translated")),
        (("A", 0.7, 0.6), ("B", 0.8, 0.9), ("A", 0.7, "native")),
        (("A", 0.5, 0.25), ("B", 0.75, 0.5), ("A", 0.5, "native")),
    ],
)
def test_the_vote_follows_its_table(native, translated, expected):
    link = vote(cast(Route.NATIVE, native), cast(Route.TRANSLATED, translated))
    assert (link and (link.kb_id, link.confidence, link.path)) == expected
