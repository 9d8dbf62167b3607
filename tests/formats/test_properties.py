"""Whatever is saved reads back, and whatever is damaged gives documents or failures."""

import gzip
import json
from contextlib import suppress
from datetime import datetime
from functools import cache

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.files import WITH_ROWS, WRITERS, as_csv
from enlaza_client import Document
from enlaza_client.formats.files import FormatError
from enlaza_client.formats.labelled import read_labelled
from enlaza_client.formats.readers.dates import AmbiguousDateError, iso_date
from enlaza_client.formats.tac_sources import without_markup


def strung(pieces, **sizes):
    return st.lists(st.sampled_from(pieces), **sizes).map("".join)


AWKWARD = [*",;|\t\"'\\<>&{}[] \n", "id", "text", "&amp;", "]]>", "ñ", "北", "😀", "\u2028"]
TEXTS = strung(AWKWARD, max_size=12).map(lambda text: f"a{text}z")
ROWS = st.lists(TEXTS, min_size=1, max_size=4).map(
    lambda texts: [{"id": f"d{n}", "text": text, "by": text} for n, text in enumerate(texts)]
)
MARKUP = strung(
    """<a> </a> <p> </p> <rss> </rss> <channel> <item> </item> <title> <DOC> <quote> </quote> <html>
    <![CDATA[ ]]> <!-- --> <?xml?> <!DOCTYPE [ &amp; &#0; &#xD800; & < > <script>
    <pre> Lima 北""".split()
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda values: (
        st.lists(values, max_size=3)
        | st.dictionaries(
            st.sampled_from("id ID text body lang date mentions start a".split()), values
        )
    ),
    max_leaves=8,
)


@cache
def sample(suffix):
    rows = [{"id": f"d{n}", "text": "En Pekín.", "date": "2026-03-14"} for n in range(3)]
    return gzip.compress(sample(".csv"), mtime=0) if suffix == ".csv.gz" else WRITERS[suffix](rows)


@st.composite
def damaged(draw, content):
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(content)))
        skipped = draw(st.sampled_from([0, 1, 8, len(content)]))
        content = content[:at] + draw(st.binary(max_size=3)) + content[at + skipped :]
    return content


def check_each_can_be_sent_or_shown(documents):
    msgspec.json.encode(documents)  # It refuses a lone surrogate.
    for one in documents:
        assert one.id if isinstance(one, Document) else one.id.split(":")[0] in one.error.message


@pytest.mark.parametrize("suffix", WITH_ROWS)
@settings(max_examples=40)
@given(ROWS)
def test_rows_read_back(read, suffix, rows):
    documents = read(f"a{suffix}", WITH_ROWS[suffix](rows))
    assert [{"id": one.id, "text": one.text, **one.metadata} for one in documents] == rows


@given(ROWS, st.sampled_from(",;|\t"), st.sampled_from(["utf-8-sig", "utf-16", "utf-32"]))
def test_a_csv_reads_back_with_any_separator_and_any_bom(texts, rows, separator, encoding):
    content = as_csv(rows, separator).decode().encode(encoding)
    assert texts("a.csv", content) == [row["text"] for row in rows]


@pytest.mark.parametrize("suffix", [".html", ".xml", ".rss", ".docx"])
@settings(max_examples=25)
@given(ROWS)
def test_extraction_keeps_every_word(texts, suffix, rows):
    extracted = " ".join(texts(f"a{suffix}", WRITERS[suffix](rows)))
    assert "".join(extracted.split()) == "".join("".join(row["text"].split()) for row in rows)


@pytest.mark.parametrize("suffix", [*WRITERS, ".csv.gz"])
@settings(max_examples=60)
@given(st.data())
def test_a_damaged_file_never_raises(read, suffix, data):
    check_each_can_be_sent_or_shown(read(f"a{suffix}", data.draw(damaged(sample(suffix)))))


@given(MARKUP, st.sampled_from(["a.html", "a.xml", "a.sgm"]))
def test_any_markup_gives_documents_or_failures(read, markup, name):
    check_each_can_be_sent_or_shown(read(name, markup))


@given(JSON, st.sampled_from([None, 1]), st.booleans())
def test_any_json_gives_documents_or_failures(read, value, indent, given_mentions):
    content = json.dumps(value, indent=indent)
    check_each_can_be_sent_or_shown(read("a.json", content, given_mentions=given_mentions))


@given(MARKUP)
def test_blanking_tacs_markup_moves_nothing(source):
    pairs = zip(without_markup(source), source, strict=True)
    assert all(kept.isspace() or kept == original for kept, original in pairs)


@given(strung([*"0123/-.: T+年月日", "2026", "12", "31", "March", "PM", "Z"], max_size=10))
def test_a_date_is_iso_8601_or_nothing(written):
    with suppress(AmbiguousDateError):
        date = iso_date(written)
        assert date is None or datetime.fromisoformat(date).isoformat().startswith(date)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tab", b"run\tm1\tLima\td1:3-6\tQ1\tGPE\tNAM\nd1\t9\t12\tNIL1\t1.0\tPER/NOM\n"),
        ("a.tsv", b"-DOCSTART- (1)\nIn\nSan\tB\tSan Jose\tSan_Jos\\u00e9\nJose\tI\n"),
        ("a.conll", b"Ann B-PER\nLee I-PER\n\nin O\nLima S-LOC\n"),
        ("a.jsonl", b'{"id": "a", "text": "In Lima", "mentions": [{"start": 3, "end": 7}]}\n'),
    ],
)
@given(data=st.data())
def test_damaged_gold_data_is_refused_or_has_sound_spans(tmp_path_factory, name, content, data):
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(data.draw(damaged(content)))
    with suppress(FormatError):
        for document in read_labelled(path):
            for label in document.mentions:
                assert 0 <= label.start < label.end
                assert document.text is None or label.end <= len(document.text)
