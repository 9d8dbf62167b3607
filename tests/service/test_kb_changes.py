"""A real server whose KB changes under it."""

import shutil
import threading

from enlaza.kb.build import build_kb, change_kb
from enlaza.kb.manifest import MANIFEST
from enlaza_client import Document
from support import ENTITIES, entity, eventually


def test_a_stream_sees_each_change_of_the_kb_and_names_its_version(server):
    steps = [
        lambda: change_kb(server.kb, [entity("new", "PER", 0, "Marta Quiroga")]),
        lambda: change_kb(server.kb, removed=["new"]),
        lambda: build_kb([*ENTITIES, entity("rebuilt", "PER", 0, "Marta Quiroga")], [], server.kb),
    ]
    answered, versions = threading.Semaphore(), []

    def documents():
        for step in steps:
            answered.acquire()
            versions.append(step().fingerprint)
            yield Document("d", "Marta Quiroga presented the project to the council.")

    seen = []
    for result in server.client.link(documents()):
        seen.append((result.mentions[0].kb_id, result.kb_fingerprint))
        answered.release()
    assert seen == list(zip(["new", None, "rebuilt"], versions, strict=True))


def test_a_change_between_linking_and_clustering_costs_no_document(server):
    change_kb(server.kb, [entity("old-id", "GPE", 9_000, "Trondheim")])
    documents = [Document("a", "They flew to Lima."), Document("b", "They flew to Trondheim.")]
    linked = list(server.client.link(documents))
    assert [result.mentions[-1].kb_id for result in linked] == ["Q2868", "old-id"]

    change_kb(server.kb, [entity("new-id", "GPE", 9_000, "Trondheim")], removed=["old-id"])
    stored = server.client.cluster(zip(documents, linked, strict=True), collection="changed")
    assert stored.errors == [None, None]
    assert {cluster.kb_id for cluster in stored.clusters} == {"Q2868", "new-id"}
    assert server.client.collections()["changed"] == 2


def test_a_kb_that_was_seen_half_copied_is_used_once_it_is_whole(server, tmp_path):
    old = server.client.info().kb.fingerprint
    new = build_kb([*ENTITIES, entity("copied", "PER", 0, "Ines Valdivia")], [], tmp_path)
    shutil.copy(tmp_path / MANIFEST, server.kb)
    assert server.client.info().kb.fingerprint == old

    tables = new.segments[0].folder
    shutil.copytree(tmp_path / tables, server.kb / tables)
    eventually(lambda: server.client.info().kb.fingerprint == new.fingerprint)
