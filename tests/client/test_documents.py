import gzip

import pytest

from enlaza_client import Document, Span
from enlaza_client.formats.documents import read_documents

LINE = '{"id": "1", "text": "Pekín\u2028x", "mentions": [{"start": 0, "end": 5, "type": "GPE"}]}\n'


def read(tmp_path, name, content, given=False):
    (tmp_path / name).write_bytes(content)
    return list(read_documents(tmp_path / name, given))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", LINE.encode()),
        ("a.JSONL.gz", gzip.compress(LINE.encode())),
        ("a.ndjson", f"\ufeff{LINE}\n \n".replace("\n", "\r\n").encode()),
        ("a.jsonl", LINE.replace('"id": "1"', '"ID": 1').replace("GPE", "gpe").encode()),
    ],
    ids=["plain", "gzip", "windows", "loose"],
)
def test_json_lines_read_the_same_however_they_were_saved(tmp_path, name, content):
    expected = Document("1", "Pekín\u2028x", None, [Span(0, 5, "GPE")])
    assert read(tmp_path, name, content, given=True) == [expected]


def test_mentions_count_only_when_asked_for(tmp_path):
    content = b'{"id": "1", "text": "a", "mentions": 5}'
    assert read(tmp_path, "a.jsonl", content) == [Document("1", "a")]


@pytest.mark.parametrize(
    "bad",
    [
        b"{oops",
        b'{"id": "2"}',
        b"[]",
        rb'{"id": "2", "text": "\ud800"}',
        b'{"id":"2","text":"\xe9"}',
    ],
)
def test_a_bad_line_is_named_and_the_rest_go_on(tmp_path, bad):
    first, failed, last = read(tmp_path, "a.jsonl", LINE.encode() + bad + b"\n" + LINE.encode())
    assert first == last
    assert "a.jsonl, line 2" in failed.error.message


def test_a_text_file_keeps_its_line_ends_and_loses_its_bom(tmp_path):
    (document,) = read(tmp_path, "a.txt", "\ufeffNew\r\nYork".encode())
    assert document.text == "New\r\nYork"


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_another_encoding_is_named(tmp_path, encoding):
    (failed,) = read(tmp_path, "a.txt", "Pekín".encode(encoding))
    assert "is not UTF-8" in failed.error.message
