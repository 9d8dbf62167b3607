import pytest

from benchmarks.files import WITH_ROWS
from enlaza_client.formats.readers.dates import iso_date


@pytest.mark.parametrize(
    "written",
    [
        *"2026-03-14 2026/3/14 20260314 46095 14.03.2026 3/14/26 14-Mar-2026 2026年3月14日".split(),
        "14 de marzo de 2026",
        "Saturday, March 14th, 2026",
        "2026-03-14 00:00:00",
    ],
)
def test_a_day_is_read_however_it_is_spelled(written):
    assert iso_date(written) == "2026-03-14"


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Sat, 14 Mar 2026 23:30:00 -0500", "2026-03-14T23:30:00-05:00"),
        ("Sat Mar 14 23:30:00 +0000 2026", "2026-03-14T23:30:00+00:00"),
        ("3/14/2026 9:05 PM", "2026-03-14T21:05:00"),
        ("1773531000000", "2026-03-14T23:30:00+00:00"),
    ],
)
def test_a_time_keeps_its_zone(written, expected):
    assert iso_date(written) == expected


@pytest.mark.parametrize("written", ["2026", "March 2026", "2 days ago", "31/02/2026", "17"])
def test_no_day_is_made_up(written):
    assert iso_date(written) is None


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".json"])
@pytest.mark.parametrize(
    ("others", "date"),
    [
        (["25/11/2026"], "2026-02-01"),
        (["11/25/2026"], "2026-01-02"),
        (["25/1/26", "1/25/26"], None),
    ],
)
def test_a_files_other_dates_tell_its_order(read, suffix, others, date):
    rows = [{"text": "a", "date": written} for written in ("01/02/2026", *others)]
    assert read(f"a{suffix}", WITH_ROWS[suffix](rows))[0].date == date


def test_an_ambiguous_date_is_never_guessed(read, refusal, caplog):
    file = "a.csv", "text,date\na,01/02/2026"
    assert "--date-order" in refusal(*file, needs_dates=True)
    dates = [read(*file, date_order=order)[0].date for order in ("dmy", "mdy")]
    assert dates == ["2026-02-01", "2026-01-02"]
    (document,) = read(*file)
    assert (document.date, document.metadata) == (None, {"date": "01/02/2026"})
    assert "line 2: the date '01/02/2026'" in caplog.text
