import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import event

from collection_support import Desk
from enlaza.collections import sqlite
from enlaza.collections.collection import Collections
from enlaza.errors import CollectionError, SettingError
from enlaza.settings import settings_from
from enlaza.steps import finish

QUIROGA = "[Marta Quiroga] opened a bakery."


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "collections"


@pytest.fixture
def on_disk(pipeline, folder):
    desk = Desk(pipeline, folder)
    desk.add(a=QUIROGA, b="[Barack Obama=Q76] spoke.")
    return desk


def test_writers_with_their_own_connections_take_turns(pipeline, store):
    def add(number):
        return Desk(pipeline, store).add(**{str(number): QUIROGA})[str(number)]

    with ThreadPoolExecutor(6) as pool:
        (nil,) = {*pool.map(add, range(6))}
    assert Desk(pipeline, store).clusters() == {nil: "0 1 2 3 4 5"}


def test_a_write_that_is_given_up_stores_nothing_and_frees_the_lock(desk, store, kb):
    nil = desk.add(a=QUIROGA)["a"]
    collections = Collections(store, lambda: kb)
    holder, waiter = (collections["news"].delete_documents(["a"]) for _ in range(2))
    next(holder)
    next(waiter)
    assert desk.clusters() == {nil: "a"}
    waiter.close()
    holder.close()
    desk.add(b=QUIROGA)
    assert desk.clusters() == {nil: "a b"}


def test_a_collection_is_copied_to_the_other_store_and_back(
    pipeline, kb, on_disk, folder, database
):
    nil = next(iter(on_disk.nlp.list_clusters("news", nil_only=True))).id
    on_disk.nlp.merge_clusters("news", [nil, "Q76"])
    stores = folder, database, folder / "back"
    first, second, third = (Collections(store, lambda: kb)["news"] for store in stores)
    assert finish(first.copy_to(second)) == finish(second.copy_to(third)) == 2
    with pytest.raises(CollectionError, match="already has a collection 'news'"):
        finish(first.copy_to(second))
    ends = []
    for desk in (Desk(pipeline, store) for store in stores):
        desk.add(c=QUIROGA, d="[Yevgeny Primakov] plays chess.")
        desk.nlp.undo_correction("news", 1)
        ends.append(desk.clusters())
    assert ends[0] == ends[1] == ends[2]
    assert (ends[0][nil], len(ends[0])) == ("a c", 3)


def test_a_deleted_name_leaves_the_disk_although_a_reader_has_the_file_open(on_disk, folder):
    with closing(sqlite3.connect(folder / "news.sqlite", check_same_thread=False)) as reader:
        reader.execute("SELECT * FROM facts").fetchall()
        on_disk.add(c=QUIROGA)
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM facts").fetchall()
        (ending := threading.Timer(0.3, reader.rollback)).start()
        on_disk.nlp.delete_documents("news", ["a", "b", "c"])
        ending.join()
        left = b"".join(path.read_bytes() for path in folder.iterdir()).lower()
    assert b"quiroga" not in left
    assert b"obama" not in left


def test_a_commit_reaches_the_drive_on_macos_too(on_disk, folder):
    with sqlite.SqliteStore(folder).reading("news") as db:
        assert db.exec_driver_sql("PRAGMA fullfsync").scalar() == 1


def test_a_full_disk_leaves_the_collection_as_it_was(on_disk, folder):
    before = on_disk.clusters()
    # SQLite raises this limit to the present size.
    engine = sqlite._engine((folder / "news.sqlite").resolve(), "rwc")
    event.listen(engine, "connect", lambda db, _: db.execute("PRAGMA max_page_count = 1"))
    with pytest.raises(CollectionError, match="disk is full"):
        on_disk.add(**{f"b{n}": QUIROGA for n in range(60)})
    assert (on_disk.clusters(), on_disk.nlp.collections()) == (before, {"news": 2})


def test_a_newer_format_and_a_damaged_file_are_refused_and_hide_no_other(on_disk, folder):
    on_disk.nlp.cluster([], collection="sound")
    with closing(sqlite3.connect(folder / "news.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(CollectionError, match="'news' has format 99"):
        on_disk.add(b=QUIROGA)
    (folder / "news.sqlite").write_text("not SQLite" * 100)
    with pytest.raises(CollectionError, match="'news' cannot be used"):
        on_disk.add(b=QUIROGA)
    damaged, sound = on_disk.nlp.describe_collections()
    assert ("not a database" in damaged.error, sound.error) == (True, None)
    assert on_disk.nlp.collections() == {"sound": 0}


def test_long_names_that_start_alike_are_different_collections(nlp):
    names = [f"{'a-' * 31}{end}" for end in ("-1", "_1")]
    for count, name in enumerate(names):
        nlp.cluster(["Text."] * count, collection=name)
    assert nlp.collections() == {names[0]: 0, names[1]: 1}


def test_no_message_shows_the_databases_password(tmp_path, kb):
    url = f"postgresql://someone:hunter2@/none?host={tmp_path}"
    with pytest.raises(CollectionError, match="database cannot be used") as unreachable:
        finish(Collections(url, lambda: kb).summaries())
    with pytest.raises(SettingError, match="malformed") as malformed:
        Collections(f"{url}&hunter2", lambda: kb)
    with pytest.raises(SettingError, match="starts postgresql://") as other:
        settings_from(collections=url.replace("postgresql", "mysql"))
    shown = unreachable.value, malformed.value, other.value, settings_from(collections=url)
    assert "hunter2" not in repr(shown)
