import sqlite3
from contextlib import closing

import pytest

from enlaza.collections.tables import Tables
from enlaza.errors import CollectionError, InvalidArgumentError, NotFoundError
from enlaza.library import Enlaza
from enlaza.settings import Settings
from enlaza_client import Document, wire
from support import ENTITIES, compiled, entity, with_kb

QUIROGA = "Marta Quiroga opened a bakery in {}."


def add(client, **texts):
    """The clusters of each document's first mention, and the retired ids."""
    clustering = client.cluster(
        [Document(id_, text) for id_, text in texts.items()], collection="news"
    )
    assert not any(clustering.errors)
    firsts = {m.document_id: c.id for c in clustering.clusters for m in c.members if not m.index}
    return firsts, clustering.id_changes


def documents_in(client, cluster_id):
    return [member.document_id for member in client.get_cluster("news", cluster_id).members]


def test_a_nil_cluster_keeps_its_id_as_documents_arrive_in_any_language(local):
    first = add(local, a="Yevgeny Primakov arrived on Monday.")[0]["a"]
    later, changes = add(
        local,
        b="Yevgueni Primakov llegó el lunes.",
        c="普里马科夫星期一抵达。",
        d=QUIROGA.format("May"),
    )
    assert (later["b"], later["c"], changes) == (first, first, {})
    assert later["d"] != first
    assert documents_in(local, first) == ["a", "b", "c"]
    assert local.collections() == {"news": 4}


def test_when_two_clusters_merge_the_reply_says_so_and_both_ids_resolve(local):
    older = add(local, a="Naciones Vecinas firmó el acuerdo de pesca.")[0]["a"]
    assert older.startswith("NIL")
    sailor, banker = (
        "John Smith sailed to Jamestown with colonists.",
        "John Smith cut dividends as revenue fell.",
    )
    one, other = add(local, b=sailor)[0]["b"], add(local, c=banker)[0]["c"]
    assert one != other
    ids, changes = add(local, **{f"d{n}": f"{sailor} {banker}" for n in range(4)})
    assert ({*ids.values()}, changes) == ({one}, {other: one})
    assert local.get_cluster("news", other) == local.get_cluster("news", one)


def test_a_cluster_gets_a_kb_id_once_the_kb_has_grown(local, pipeline, tmp_path):
    old = add(local, **{f"a{n}": QUIROGA.format(n) for n in range(5)})[0]["a0"]
    grown = compiled(tmp_path / "kb", [*ENTITIES, entity("new", "PER", 0, "Marta Quiroga")])
    later = Enlaza(with_kb(pipeline, grown), Settings(collections=tmp_path / "collections"))
    assert add(later, b=QUIROGA.format("June")) == ({"b": "new"}, {old: "new"})
    found = later.get_cluster("news", old)
    assert (found.id, found.mention_count) == ("new", 6)
    assert [member.mention.kb_id for member in found.members] == [None] * 5 + ["new"]
    assert local.get_cluster("news", "new").label == "Marta Quiroga"


def test_sending_a_document_again_replaces_it_and_keeps_its_ids(local):
    text = QUIROGA.format("May") + " The company grew."
    first = local.cluster([Document("a", text)], collection="news")
    assert local.cluster([Document("a", text)], collection="news") == first
    kept = add(local, a=QUIROGA.format("June"))[0]["a"]
    assert kept in [one.id for one in first.clusters]
    assert [(one.id, one.mention_count) for one in local.list_clusters("news")] == [(kept, 1)]


def test_an_id_is_never_reused_and_deleted_text_is_gone(local, tmp_path):
    first = add(local, a=QUIROGA.format("May"))[0]["a"]
    local.delete_documents("news", ["a"])
    assert b"Quiroga" not in (tmp_path / "collections/news.sqlite").read_bytes()
    with pytest.raises(NotFoundError, match="its documents were deleted"):
        local.get_cluster("news", first)
    second = add(local, a=QUIROGA.format("May"))[0]["a"]
    local.delete_collection("news")
    assert local.collections() == {}
    assert len({first, second, add(local, a=QUIROGA.format("May"))[0]["a"]}) == 3


def test_deleting_an_unknown_document_deletes_none(local):
    add(local, a=QUIROGA.format("May"))
    with pytest.raises(NotFoundError, match="no document 'b', so nothing was deleted"):
        local.delete_documents("news", ["a", "b"])
    assert local.collections() == {"news": 1}


def test_lists_come_whole_through_pages_and_can_be_filtered(local, monkeypatch):
    monkeypatch.setattr(wire, "PAGE_SIZE", 2)
    ids, _ = add(
        local,
        **{f"a{n}": QUIROGA.format(city) for n, city in enumerate(["Lima", "Madrid", "Beijing"])},
    )
    assert {one.id for one in local.list_clusters("news")} == {ids["a0"], "Q2868", "Q2807", "Q956"}
    assert [one.id for one in local.list_clusters("news", nil_only=True)] == [ids["a0"]]
    assert [one.id for one in local.list_clusters("news", name="LIMA")] == ["Q2868"]
    assert sorted(documents_in(local, ids["a0"])) == ["a0", "a1", "a2"]


@pytest.mark.parametrize("name", ["../up", "/tmp/x", "a.b", "News", "x" * 65, "a\n"])
def test_a_name_cannot_be_a_path(local, tmp_path, name):
    with pytest.raises(InvalidArgumentError, match="cannot name a collection"):
        local.cluster([], collection=name)
    assert not [*tmp_path.iterdir()]


def test_a_full_disk_leaves_the_collection_as_it_was(local, monkeypatch):
    add(local, a=QUIROGA.format("May"))
    before, start = [*local.list_clusters("news")], Tables.__init__

    def on_a_full_disk(self, db):
        db.execute("PRAGMA max_page_count = 1")  # SQLite raises this to the present size.
        start(self, db)

    monkeypatch.setattr(Tables, "__init__", on_a_full_disk)
    with pytest.raises(CollectionError, match="disk is full"):
        add(local, **{f"b{n}": QUIROGA.format(n) for n in range(60)})
    assert ([*local.list_clusters("news")], local.collections()) == (before, {"news": 1})


def test_a_newer_format_and_a_damaged_file_are_refused_by_name(local, tmp_path):
    add(local, a=QUIROGA.format("May"))
    with closing(sqlite3.connect(path := tmp_path / "collections/news.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(CollectionError, match="'news' has format 99"):
        add(local, b="Lima")
    path.write_text("not SQLite" * 100)
    with pytest.raises(CollectionError, match="'news' cannot be used"):
        add(local, b="Lima")
