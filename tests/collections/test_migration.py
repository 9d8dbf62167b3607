import json
import shutil
import signal
import sqlite3
import subprocess
import sys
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
    stored = next(c["mention_count"] for c in LISTED if c["id"] == QUIROGA)
    assert [member.mention.text for member in found.members] == ["hydrologist", "Marta Quiroga"]
    assert found.mention_count == stored + 2


def test_a_migration_that_fails_leaves_the_old_format_whole(nlp, folder, monkeypatch):
    before, read, calls = dump(folder), migration._member, iter(range(10))
    monkeypatch.setattr(migration, "_member", lambda *m: read(*m) if next(calls) < 9 else 1 / 0)
    with pytest.raises(ZeroDivisionError):
        nlp.collections()
    assert dump(folder) == before


KILLED_HALFWAY = """
import os, signal, sys
from pathlib import Path
from enlaza.collections import collection, migration
from enlaza.steps import finish

def die(ledger, ids):
    ledger.save()
    # This overflows SQLite's cache, so that the changed pages go to the disk.
    ledger.db.exec_driver_sql("CREATE TABLE filler AS SELECT zeroblob(10000000)")
    os.kill(os.getpid(), signal.SIGKILL)

class EmptyKb:
    by_id = {}.get

migration.settle = die
finish(collection.Collections(Path(sys.argv[1]), EmptyKb).summaries())
"""


def test_a_kill_halfway_leaves_the_old_format_whole_for_the_next_try(nlp, folder):
    before = dump(folder)
    killed = subprocess.run([sys.executable, "-c", KILLED_HALFWAY, folder])
    assert killed.returncode == -signal.SIGKILL
    assert (folder / "news.sqlite-wal").stat().st_size
    assert dump(folder) == before
    listed = nlp.list_clusters("news", nominals=True)
    assert [one.id for one in listed] == [one["id"] for one in LISTED]


def test_it_keeps_its_labels_with_any_kb_and_can_be_relinked(nlp):
    labels = {one.id: one.label for one in nlp.list_clusters("news", nominals=True)}
    assert labels == {one["id"]: one["label"] for one in LISTED}
    done = nlp.relink("news")
    assert (done.document_count, done.changes.id_changes["geonames:3936456"]) == (4, "Q2868")
    assert nlp.get_cluster("news", QUIROGA).id == QUIROGA


def test_a_kb_of_format_1_links_and_takes_changes(pipeline, tmp_path):
    folder = shutil.copytree(RELEASED / "kb", tmp_path / "kb")
    entities = [*KnowledgeBase(folder).entities()]
    change_kb(folder, [entity("new", "GPE", 0, "Valdivia")])
    kb = KnowledgeBase(folder)
    assert len(entities) == 5
    assert [kb.by_id(one.id) for one in entities] == entities
    for one in entities:
        assert linked_id(with_kb(pipeline, kb), f"It is about {one.label}.", one.label) == one.id
