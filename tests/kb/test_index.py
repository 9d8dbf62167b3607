import json

import pytest

from enlaza.errors import KnowledgeBaseError
from enlaza.kb.build import build_kb
from enlaza.kb.entity import Entity
from enlaza.kb.index import KnowledgeBase
from enlaza.text.keys import name_key
from support import ENTITIES, entity


def ids(kb, name):
    return [kb.entity(match.row).id for match in kb.lookup(name_key(name), 10)]


def test_every_record_comes_back_whole(kb):
    assert [kb.entity(kb.row_of(record.id)) for record in ENTITIES] == ENTITIES
    assert kb.row_of("Q0") is None


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("PEKIN", ["Q956"]),
        ("台湾", ["Q865"]),
        ("Georgia", ["Q230", "Q1428"]),
        ("Jordan", ["Q810", "Q41421"]),
        ("奥巴马", ["Q76"]),
        ("Apple", ["Q312"]),
        ("U.N.", ["Q1065"]),
        ("Atlantis", []),
        ("", []),
    ],
)
def test_names_find_their_entities_the_likeliest_first(kb, name, expected):
    assert ids(kb, name) == expected


def test_anchors_outrank_popularity(tmp_path):
    famous = entity("famous", None, 900, "Mercury", anchors={"en": {"Mercury": 1}})
    meant = entity("meant", None, 1, "Mercury", anchors={"en": {"mercury": 50}})
    build_kb([famous, meant], [], tmp_path)
    assert ids(KnowledgeBase(tmp_path), "Mercury") == ["meant", "famous"]


def test_links_are_seen_from_both_ends(kb):
    assert list(kb.neighbours(kb.row_of("Q1428"))) == [kb.row_of("Q23556")]
    assert list(kb.neighbours(kb.row_of("Q23556"))) == [kb.row_of("Q1428")]


@pytest.mark.parametrize(
    ("record", "url"),
    [
        (Entity("Q1", titles={"es": "A?", "en": "B c?"}), "https://en.wikipedia.org/wiki/B_c%3F"),
        (Entity("Q1"), "https://www.wikidata.org/wiki/Q1"),
        (Entity("Q1", url="https://example.org/1"), "https://example.org/1"),
        (Entity("customer-1"), None),
    ],
)
def test_a_url_comes_from_the_record_its_title_or_its_qid(record, url):
    assert record.address == url


def test_a_failed_build_leaves_the_old_kb_and_a_good_one_replaces_it(tmp_path):
    build_kb(ENTITIES, [], tmp_path)
    opened_before = KnowledgeBase(tmp_path)
    with pytest.raises(KnowledgeBaseError, match="two entities have the id 'Q956'"):
        build_kb(ENTITIES[:1] * 2, [], tmp_path)
    assert KnowledgeBase(tmp_path).manifest == opened_before.manifest

    build_kb(ENTITIES[:1], [], tmp_path)
    assert ids(KnowledgeBase(tmp_path), "Japan") == []
    assert ids(opened_before, "Japan") == ["Q17"]
    assert len(list(tmp_path.glob("tables-*"))) == 1


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "manifest.json").write_text("mine")
    with pytest.raises(KnowledgeBaseError, match="is not a KB"):
        build_kb(ENTITIES, [], tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_no_entities_make_no_kb(tmp_path):
    with pytest.raises(KnowledgeBaseError, match="no entities in empty"):
        build_kb([], ["empty.jsonl"], tmp_path)


def test_a_damaged_kb_is_refused_and_building_again_mends_it(tmp_path):
    build_kb(ENTITIES, [], tmp_path)
    next(tmp_path.glob("*/names.marisa")).write_bytes(b"")
    with pytest.raises(KnowledgeBaseError, match=r"damaged \(names"):
        KnowledgeBase(tmp_path)
    build_kb(ENTITIES, [], tmp_path)
    assert ids(KnowledgeBase(tmp_path), "Japan") == ["Q17"]


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(KnowledgeBaseError, match="has format 99"):
        KnowledgeBase(tmp_path)
