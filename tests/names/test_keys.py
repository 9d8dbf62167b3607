import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enlaza.names.keys import name_key, name_words, simplified


@pytest.mark.parametrize(
    "spellings",
    [
        ("Mexico", "México", "MÉXICO", unicodedata.normalize("NFD", "México")),
        ("WTO", "ＷＴＯ", "W.T.O."),
        ("İzmir", "Izmir"),
        ("Wal-Mart", "Walmart"),
        ("New York", "New\r\nYork"),
        ("臺灣", "台湾"),
        ("Łódź", "Lodz"),
    ],
)
def test_spellings_of_one_name_share_a_key(spellings):
    assert len(set(map(name_key, spellings))) == 1


def test_different_names_keep_different_keys():
    assert len(set(map(name_key, ["Iran", "Iraq", "王伟", "王军", "York", "New York"]))) == 6


@given(st.text(st.characters(codec="ascii")))
def test_ascii_is_folded_as_any_other_text(name):
    assert [*name_words(name), "e"] == name_words(f"{name} é")


@given(st.text(st.sampled_from("臺灣歐巴馬乾隆後a \x00😀𠮷\n")))
def test_simplifying_keeps_offsets(text):
    assert len(simplified(text)) == len(text)
