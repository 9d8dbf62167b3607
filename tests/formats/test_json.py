import gzip
import json

import pytest

from enlaza_client import Document, Span
from enlaza_client.inputs import id_of_text

LINE = '{"id": "1", "text": "Pekín\u2028x", "mentions": [{"start": 0, "end": 5, "type": "GPE"}]}\n'
ITEMS = [{"id": "a", "body": "In Lima."}, {"id": "b", "body": "In Quito."}]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", LINE),
        ("a.json", LINE),
        ("a.JSONL.gz", gzip.compress(LINE.encode())),
        ("a.ndjson", f"\ufeff{LINE}\n \n".replace("\n", "\r\n")),
        ("a.jsonl", LINE.replace('"id": "1"', '"ID": 1').replace("GPE", "gpe")),
        ("a.json", json.dumps(json.loads(LINE), indent=2)),
    ],
    ids=["plain", "json", "gzip", "windows", "loose", "indented"],
)
def test_a_record_reads_the_same_however_it_was_saved(read, name, content):
    expected = Document("1", "Pekín\u2028x", None, [Span(0, 5, "GPE")])
    assert read(name, content, given_mentions=True) == [expected]


def test_mentions_count_only_when_asked_for(read):
    assert read("a.jsonl", '{"id": "1", "text": "a", "mentions": 5}') == [Document("1", "a")]


@pytest.mark.parametrize(
    "bad",
    [
        b"{oops",
        b'{"id": "2"}',
        b'{"id": "2", "title": "Not its text"}',
        b'{"id": "2", "text": null}',
        b'{"tags": ["a"]}',
        b"[]",
        rb'{"id": "2", "text": "\ud800"}',
        b'{"id":"2","text":"\xe9"}',
        b'{"text": "a", "b": ' + b"[" * 300 + b"]" * 300 + b"}",
        b"[" * 100_000,
    ],
    ids=lambda bad: repr(bad[:30]),
)
def test_a_bad_line_is_named_and_the_rest_go_on(read, bad):
    first, failed, last = read("a.jsonl", LINE.encode() + bad + b"\n" + LINE.encode())
    assert first == last
    assert "a.jsonl, line 2" in failed.error.message


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "value",
    [
        ITEMS,
        {"articles": ITEMS},
        {"id": 7, "title": "An export", "message": "ok", "links": [{"to": "x"}], "items": ITEMS},
        {"response": {"count": 2, "docs": ITEMS}},
    ],
    ids=["bare", "wrapped", "with other fields", "deeper"],
)
def test_an_array_holds_a_document_an_item(read, value, indent):
    assert read("a.json", json.dumps(value, indent=indent)) == [
        Document("a", "In Lima."),
        Document("b", "In Quito."),
    ]


def test_an_array_that_is_named_as_lines_is_read(texts):
    assert texts("a.jsonl", json.dumps(ITEMS, indent=2)) == ["In Lima.", "In Quito."]


def test_strings_are_documents_and_a_repeated_one_gets_another_id(read):
    id_ = id_of_text("In Lima.")
    assert [one.id for one in read("a.json", '["In Lima.", "In Lima."]')] == [id_, f"{id_}-2"]


def test_a_documents_own_list_is_metadata(read):
    record = {"content": "In Lima.", "comments": [{"text": "Yes"}], "author": {"name": "Ann"}}
    (document,) = read("a.json", json.dumps(record))
    assert document.text == "In Lima."
    assert document.metadata == {"comments": '[{"text":"Yes"}]', "author.name": "Ann"}


def test_a_nested_text_is_named_with_a_dot(texts):
    content = '[{"content": {"rendered": "In Lima."}}]'
    assert texts("a.json", content, text_fields=["content.rendered"]) == ["In Lima."]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps({"old": ITEMS, "new": ITEMS}), "in 'old' or 'new'"),
        ('[{"blurb": "a"}, {"blurb": "b", "n": 1}]', "fields are 'blurb', 'n'; name one with"),
        ('\n[\n{"text": "a"},\n{"text": oops}\n]', "a.json, line 4"),
    ],
)
def test_an_unclear_file_is_one_message(refusal, content, cause):
    assert cause in refusal("a.json", content)
