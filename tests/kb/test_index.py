import json

import pytest

from enlaza.errors import KnowledgeBaseError
from enlaza.kb import tables
from enlaza.kb.build import build_kb
from enlaza.kb.entity import Entity
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.manifest import Provenance
from enlaza.kb.tables import key_of
from enlaza.names.keys import name_key
from support import ENTITIES, compiled, entity


def ids(kb, name):
    return [kb.entity(match.ref).id for match in kb.lookup(name_key(name), 10)]


def test_every_record_comes_back_whole(kb):
    assert [kb.by_id(record.id) for record in ENTITIES] == ENTITIES
    assert sorted(kb.entities(), key=ENTITIES.index) == ENTITIES
    assert kb.by_id("Q0") is None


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


def test_links_can_be_followed_backwards(kb):
    refs, count = kb.inlinks(key_of("Q1428"), 10)
    assert (refs.tolist(), count) == ([key_of("Q23556")], 1)


def test_words_find_the_entities_that_hold_them_all(kb):
    assert kb.search_words(["jordan"], 9) == [key_of("Q810"), key_of("Q41421")]
    assert kb.search_words(["jordan", "michael"], 9) == [key_of("Q41421")]
    assert kb.search_words(["jordan", "barack"], 9) == []


def test_order_and_spilling_do_not_change_a_build(tmp_path, kb, monkeypatch):
    monkeypatch.setattr(tables, "_BUFFERED", 3)
    assert compiled(tmp_path, ENTITIES[::-1]).manifest.fingerprint == kb.manifest.fingerprint


def test_records_of_one_id_merge_and_lose_no_name(tmp_path):
    first = entity("a", "ORG", 5, "Acme", "Acmé", links=["b"])
    merged = compiled(tmp_path, [first, entity("a", None, 0, "Acme Group", links=["c"])]).by_id("a")
    assert merged == entity(
        "a", "ORG", 5, "Acme Group", "Acmé", aliases={"en": ["Acme"]}, links=["b", "c"]
    )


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
    with pytest.raises(ZeroDivisionError):
        build_kb((one for one in ENTITIES if 1 / (one.id != "Q96")), [], tmp_path)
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


def test_an_empty_kb_can_be_made_but_replaces_none(tmp_path):
    assert ids(compiled(tmp_path, []), "Japan") == []
    build_kb(ENTITIES, [], tmp_path)
    with pytest.raises(KnowledgeBaseError, match="no entities in empty"):
        build_kb([], [Provenance("empty.jsonl")], tmp_path)
    assert ids(KnowledgeBase(tmp_path), "Japan") == ["Q17"]


@pytest.mark.parametrize("damage", [lambda table: table[:-1], lambda table: table[::-1]])
def test_a_damaged_kb_is_refused_and_building_again_mends_it(tmp_path, damage):
    build_kb(ENTITIES, [], tmp_path)
    table = next(tmp_path.glob("*/names.keys"))
    table.write_bytes(damage(table.read_bytes()))
    with pytest.raises(KnowledgeBaseError, match=r"damaged \(names"):
        KnowledgeBase(tmp_path)
    build_kb(ENTITIES, [], tmp_path)
    assert ids(KnowledgeBase(tmp_path), "Japan") == ["Q17"]


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(KnowledgeBaseError, match="has format 99"):
        KnowledgeBase(tmp_path)


def test_an_entitys_other_ids_resolve_to_it_unless_another_entity_has_one(tmp_path):
    porto = entity("Q1", "GPE", 1, "Porto", titles={"en": "Porto"}, same_as=["old:1", "Q2"])
    other = entity("Q2", "GPE", 1, "Braga")
    kb = compiled(tmp_path, [porto, other])
    found = [kb.resolve(id_) for id_ in ("Q1", "old:1", "enwiki:Porto", "Q2", "old:2", "Porto")]
    assert found == [porto, porto, porto, other, None, None]
