import asyncio
import itertools
import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import psycopg
import pytest
from filelock import FileLock

from collection_support import marked
from enlaza_client import AsyncClient, Client, Document, Sentence
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.v1.entity_service_pb2_grpc import EntityServiceStub
from support import enlaza, eventually, served


def own_name(number):
    return (
        f"[{''.join(chr(ord('b') + int(digit)) + 'o' for digit in str(number)).title()} Q{number}]"
    )


def test_two_replicas_share_a_collection_and_lose_nothing_when_one_is_killed(kb_folder, database):
    acknowledged, numbers, stop = {}, itertools.count(), threading.Event()

    def write(address):
        """Each document has a person of its own, and one that all share."""
        with Client(address) as client:
            while not stop.is_set():
                number = next(numbers)
                text = f"{own_name(number)} met [Yevgeny Primakov]."
                reply = client.cluster([marked(str(number), text, "")], collection="news")
                ids = {m.index: one.id for one in reply.clusters for m in one.members}
                acknowledged[str(number)] = ids[0], ids[1], address

    def answered_by(address):
        return sum(own == address for _, _, own in [*acknowledged.values()])

    options = "--kb", kb_folder, "--collections", database
    with (
        served(*options) as (doomed, first),
        served(*options) as (survivor, second),
        psycopg.connect(database, autocommit=True) as db,
        ThreadPoolExecutor(2) as pool,
    ):
        try:
            lost = pool.submit(write, first)
            eventually(lambda: answered_by(first))
            kept = pool.submit(write, second)
            eventually(lambda: min(map(answered_by, (first, second))) >= 5)
            # One holds the write lock and the other waits for it, so both are within a write.
            waiting = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
            eventually(lambda: db.execute(waiting).fetchone(), pause=0.001)
            doomed.kill()
            assert isinstance(lost.exception(60), grpc.RpcError)
            before = answered_by(second)
            eventually(lambda: answered_by(second) >= before + 3)
        finally:
            stop.set()
        kept.result()

        with Client(second) as client:
            stored = {
                one.id: [c.id for c in client.get_document("news", one.id).clusters]
                for one in client.list_documents("news")
            }
        assert {id_: stored[id_] for id_ in acknowledged} == {
            id_: [own, shared] for id_, (own, shared, _) in acknowledged.items()
        }
        assert len({own for own, _ in stored.values()}) == len(stored)
        assert len({shared for _, shared in stored.values()}) == 1

        with grpc.insecure_channel(second) as channel:
            start = pb.ClusterRequest(start={"collection": "news"})
            document = pb.ClusterRequest(input={"document": {"id": "late", "text": "Lima."}})
            ended = threading.Event()
            requests = itertools.chain([start, document], iter(lambda: ended.wait(60), True))
            call = EntityServiceStub(channel).Cluster(requests)
            next(call)
            survivor.terminate()
            with pytest.raises(grpc.RpcError, match="nothing was stored, so send the whole call"):
                next(call)
            ended.set()


def test_writers_that_wait_for_one_collection_hold_up_no_other_call(client):
    def add(collection, number):
        return client.cluster([marked(str(number), "[Ann Lee] sang.", "")], collection=collection)

    add("busy", 0)
    with ThreadPoolExecutor(16) as pool:
        with FileLock(Path(os.environ["ENLAZA_COLLECTIONS"]) / "busy.lock"):
            waiting = [pool.submit(add, "busy", number) for number in range(1, 17)]
            add("other", 0)
            assert client.collections().items() >= {"busy": 1, "other": 1}.items()
        assert len({reply.result().clusters[0].id for reply in waiting}) == 1
    assert client.collections()["busy"] == 17


def test_the_async_client_asks_and_corrects_as_the_sync_one_does(client, address):
    async def work():
        async with AsyncClient(address) as own:
            documents = [Document(id_, "Barack Obama spoke.", "en") for id_ in "ab"]
            await own.cluster(documents, collection="async", keep_text=True)
            (one,) = [found async for found in own.list_clusters("async", name="obama")]
            await own.split_cluster("async", one.id, ["b"])
            relinked = await own.relink("async")
            return relinked, [found async for found in own.list_clusters("async")]

    relinked, clusters = asyncio.run(work())
    assert (relinked.document_count, relinked.errors, len(clusters)) == (2, {}, 2)
    assert clusters == [*client.list_clusters("async")]


def test_sentences_and_gold_data_are_right_for_offsets_in_another_unit(client, address):
    text = "😀 It was late. So 😀 Ann Lee sang. They all went home."
    mention = {"start": 22, "end": 29, "text": "Ann Lee", "type": pb.ENTITY_TYPE_PER}
    document = {"id": "a", "text": text, "offset_unit": pb.OFFSET_UNIT_UTF16}
    requests = [
        pb.ClusterRequest(start={"collection": "units", "keep_text": True}),
        pb.ClusterRequest(
            input={"document": document, "linked": {"language_code": "en", "mentions": [mention]}}
        ),
        pb.ClusterRequest(finish={}),
    ]
    with grpc.insecure_channel(address) as channel:
        *_, last = EntityServiceStub(channel).Cluster(iter(requests))
    assert last.summary.accepted_document_count == 1
    (one,) = client.list_clusters("units")
    assert client.get_cluster("units", one.id).members[0].sentence == Sentence("So 😀 ", " sang.")
    client.link_cluster("units", one.id, "Q76")
    assert client.relink("units").errors == {}
    exported = enlaza("collection", "export", "units", "--gold", "--server", address)
    (label,) = json.loads(exported.stdout)["mentions"]
    assert (text[label["start"] : label["end"]], label["kb_id"]) == ("Ann Lee", "Q76")
