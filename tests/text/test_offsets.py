import pytest
from hypothesis import given
from hypothesis import strategies as st

from enlaza.errors import InvalidArgumentError
from enlaza.text.offsets import Offsets, Unit

ENCODINGS = {Unit.CODE_POINT: ("utf-32-le", 4), Unit.UTF16: ("utf-16-le", 2), Unit.UTF8: ("u8", 1)}


@given(st.text(), st.sampled_from(Unit))
def test_offsets_count_what_the_encoding_counts(text, unit):
    encoding, width = ENCODINGS[unit]
    offsets = Offsets(text, unit)
    for at in range(len(text) + 1):
        assert offsets.to_units(at) == len(text[:at].encode(encoding)) // width
        assert offsets.to_code_points(offsets.to_units(at)) == at


@pytest.mark.parametrize(("offset", "cause"), [(1, "inside"), (-1, "outside"), (10, "outside")])
def test_an_offset_that_is_no_boundary_is_refused(offset, cause):
    with pytest.raises(InvalidArgumentError, match=cause):
        Offsets("😀 Madrid", Unit.UTF16).to_code_points(offset)
