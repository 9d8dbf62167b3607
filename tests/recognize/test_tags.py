import numpy as np

from enlaza.document import EntityType, Kind
from enlaza.recognize.tags import BEGIN, END, INSIDE, OUTSIDE, TAG_COUNT, decode, tag


def test_decoding_repairs_a_sequence_that_no_spans_could_give():
    scores = np.zeros((4, TAG_COUNT), dtype=np.float32)
    scores[0, OUTSIDE] = 5
    scores[1, tag(Kind.NAM, EntityType.ORG, BEGIN)] = 5
    scores[2, tag(Kind.NAM, EntityType.PER, INSIDE)] = 3
    scores[3, tag(Kind.NAM, EntityType.ORG, END)] = 5
    assert list(decode(scores)) == [(1, 3, Kind.NAM, EntityType.ORG)]
