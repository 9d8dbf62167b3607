import bz2
import gzip
import lzma

import pytest

from enlaza.errors import KnowledgeBaseError
from enlaza.kb.entity import Entity
from enlaza.kb.sources.files import read_entities

LINE = '{"id": "7", "type": "GPE", "labels": {"es": "Pekín"}}\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.jsonl", LINE.encode()),
        ("a.jsonl.gz", gzip.compress(LINE.encode())),
        ("a.jsonl.xz", lzma.compress(LINE.encode())),
        ("a.jsonl.bz2", bz2.compress(LINE.encode())),
        ("windows.JSONL", f"\ufeff{LINE}\n  \n".replace("\n", "\r\n").encode()),
        (
            "loose.jsonl",
            '{"ID": 7, "Type": "gpe", "labels": {"ES": "Pekín"}, "url": null}'.encode(),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert list(read_entities(tmp_path / name)) == [Entity("7", "GPE", {"es": "Pekín"})]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "8"', "truncated"),
        ('{"id": "NIL-2", "labels": {"en": "Nile"}}', "NIL cluster"),
        ('{"id": "8"}', "has no name"),
        ('{"labels": {"en": "A"}}', "`id`"),
        ('{"id": "8", "labels": "A"}', "labels"),
        ('{"id": "8", "labels": {"en": "A"}, "popularity": -1}', "popularity"),
        ('{"id": "8", "labels": {"en": "A"}, "alias": {"en": ["B"]}}', "alias"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(tmp_path, line, cause):
    (tmp_path / "kb.jsonl").write_text(LINE + line, encoding="utf-8")
    with pytest.raises(KnowledgeBaseError, match=rf"kb\.jsonl, line 2: .*{cause}"):
        list(read_entities(tmp_path / "kb.jsonl"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", LINE.encode("latin-1"), "not UTF-8"),
        ("a.jsonl.gz", gzip.compress(LINE.encode())[:-12], "cannot read"),
    ],
    ids=["latin-1", "cut short"],
)
def test_an_unreadable_file_is_an_error(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(KnowledgeBaseError, match=cause):
        list(read_entities(tmp_path / name))
