"""The tagger's BIOES tags, and decoding their scores into spans."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from enlaza.document import EntityType, Kind

Scores = NDArray[np.float32]

CLASSES = [(kind, type_) for kind in Kind for type_ in EntityType]
OUTSIDE = 0
BEGIN, INSIDE, END, SINGLE = range(4)
TAG_COUNT = 1 + 4 * len(CLASSES)


def tag(kind: Kind, type_: EntityType, position: int) -> int:
    return 1 + 4 * CLASSES.index((kind, type_)) + position


def positions(length: int) -> list[int]:
    """Where each word of a mention of this length stands in it."""
    return [SINGLE] if length == 1 else [BEGIN, *[INSIDE] * (length - 2), END]


def _transitions() -> Scores:
    """0 where the column's tag may follow the row's, and minus infinity elsewhere."""
    closed = [OUTSIDE, *(tag(*class_, at) for class_ in CLASSES for at in (END, SINGLE))]
    opening = [OUTSIDE, *(tag(*class_, at) for class_ in CLASSES for at in (BEGIN, SINGLE))]
    allowed = np.full((TAG_COUNT, TAG_COUNT), -np.inf, dtype=np.float32)
    allowed[np.ix_(closed, opening)] = 0
    for class_ in CLASSES:
        begin, inside, end = (tag(*class_, at) for at in (BEGIN, INSIDE, END))
        allowed[np.ix_([begin, inside], [inside, end])] = 0
    return allowed


_TRANSITIONS = _transitions()


def decode(scores: Scores) -> Iterator[tuple[int, int, Kind, EntityType]]:
    """Yield the first word, last word, kind and type of each span in the best valid tagging."""
    first = 0
    for index, best in enumerate(_viterbi(scores)):
        if best == OUTSIDE:
            continue
        class_, position = divmod(best - 1, 4)
        if position in (BEGIN, SINGLE):
            first = index
        if position in (END, SINGLE):
            yield first, index, *CLASSES[class_]


def _viterbi(scores: Scores) -> list[int]:
    greedy: list[int] = scores.argmax(axis=1).tolist()
    if not _TRANSITIONS[[OUTSIDE, *greedy], [*greedy, OUTSIDE]].any():
        return greedy  # Most sentences need no search.
    best = _TRANSITIONS[OUTSIDE] + scores[0]
    pointers = []
    for row in scores[1:]:
        extended = best[:, None] + _TRANSITIONS
        pointers.append(extended.argmax(axis=0))
        best = extended.max(axis=0) + row
    path = [int((best + _TRANSITIONS[:, OUTSIDE]).argmax())]
    for pointer in reversed(pointers):
        path.append(int(pointer[path[-1]]))
    return path[::-1]


def likeliest_type(scores: Scores, kind: Kind) -> EntityType:
    """The type that best fits words that are known to be one mention."""
    words = np.arange(len(scores))
    places = np.array(positions(len(scores)))
    return max(EntityType, key=lambda type_: scores[words, tag(kind, type_, 0) + places].sum())
