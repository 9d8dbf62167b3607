import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from enlaza.collections import migration
from enlaza.kb.build import change_kb
from enlaza.kb.index import KnowledgeBase
from enlaza.library import Enlaza
from enlaza.settings import Settings
from enlaza_client import Document
from support import ROOT, entity, linked_id, with_kb

RELEASED = ROOT / "tests/released/983d99f"
LISTED = [json.loads(line) for line in (RELEASED / "clusters.jsonl").read_bytes().splitlines()]
QUIROGA = next(one["id"] for one in LISTED if one["label"] == "Marta Quiroga")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(RELEASED / "collections", tmp_path / "collections")


@pytest.fixture
def nlp(pipeline, folder):
    return Enlaza(pipeline, Settings(collections=folder))


def dump(folder):
    with closing(sqlite3.connect(folder / "news.sqlite")) as db:
        return [*db.iterdump()], db.execute("PRAGMA user_version").fetchone()


def test_a_collection_of_format_1_keeps_every_cluster_and_mention(nlp):
    assert nlp.collections() == {"news": 4}
    for listed in LISTED:
        found = nlp.get_cluster("news", listed["id"])
        assert (found.id, found.type) == (listed["id"], listed["type"])
        assert len(found.members) == found.mention_count == listed["mention_count"]
        for member in found.members:
            text = (ROOT / "examples" / member.document_id.rpartition("/")[2]).read_text("utf-8")
            assert text[member.mention.start : member.mention.end] == member.mention.text
    (lima,) = nlp.get_cluster("news", "geonames:3936456").members
    assert (lima.mention.label, lima.mention.path) == ("Lima", "native")
    assert 0.5 < lima.mention.confidence < 1


def test_its_nil_ids_still_take_new_mentions(nlp):
    text = "The hydrologist Marta Quiroga warned of water shortages in Peru."
    added = nlp.cluster([Document("new", text)], collection="news")
    (found,) = [one for one in added.clusters if one.label == "Marta Quiroga"]
    assert (found.id, added.id_changes.get(QUIROGA)) == (QUIROGA, None)
    assert found.mention_count == 1 + next(c["mention_count"] for c in LISTED if c["id"] == QUIROGA)


def test_a_migration_that_fails_leaves_the_old_format_whole(nlp, folder, monkeypatch):
    before, read, calls = dump(folder), migration._columns, iter(range(10))
    monkeypatch.setattr(migration, "_columns", lambda m: read(m) if next(calls) < 9 else 1 / 0)
    with pytest.raises(ZeroDivisionError):
        nlp.collections()
    assert dump(folder) == before


def test_a_kb_of_format_1_links_and_takes_changes(pipeline, tmp_path):
    folder = shutil.copytree(RELEASED / "kb", tmp_path / "kb")
    entities = [*KnowledgeBase(folder).entities()]
    change_kb(folder, [entity("new", "GPE", 0, "Valdivia")])
    kb = KnowledgeBase(folder)
    assert len(entities) == 5
    assert [kb.by_id(one.id) for one in entities] == entities
    for one in entities:
        assert linked_id(with_kb(pipeline, kb), f"It is about {one.label}.", one.label) == one.id
