"""What a real server keeps of a collection when a call is cancelled, or the server is ended."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import grpc
import psutil
import pytest

from enlaza_client import Document
from enlaza_client.v1 import entity_service_pb2 as pb
from support import eventually
from watched import SECRET, failure_of, request, running, stuck, suspended

_SPILLED_BYTES = 500_000


def cluster_requests(collection, count):
    """Documents with no names and long ids, which are quick to prepare and large to store."""
    yield pb.ClusterRequest(start={"collection": collection})
    for number in range(count):
        document = pb.Document(id=f"{number:01000}")
        yield pb.ClusterRequest(input={"document": document, "linked": {"language_code": "en"}})


@contextmanager
def halfway_through_storing(server, collection):
    """Hold the server still, with a call's rows on the disk and their transaction open."""
    file = server.log.parent / f"kept/{collection}.sqlite"
    journal = file.with_suffix(".sqlite-wal")
    call = server.stub.Cluster(
        iter([*cluster_requests(collection, 4_000), pb.ClusterRequest(finish={})])
    )
    for _ in range(4_000):
        next(call)
    eventually(lambda: journal.exists() and journal.stat().st_size > _SPILLED_BYTES, pause=0.001)
    with suspended(server.process):
        with (
            closing(sqlite3.connect(file, timeout=0)) as db,
            pytest.raises(sqlite3.OperationalError, match="locked"),
        ):
            db.execute("BEGIN IMMEDIATE")
        yield call


def test_a_call_that_is_cancelled_before_finish_stores_nothing(server):
    call = server.stub.Cluster(stuck(*cluster_requests("unfinished", 1)))
    assert not next(call).status.HasField("error")
    call.cancel()
    eventually(server.is_idle)
    assert "unfinished" not in server.client.collections()


def test_a_call_that_is_cancelled_as_it_stores_is_rolled_back(server):
    server.client.cluster([Document("kept", SECRET)], collection="cancelled")
    with halfway_through_storing(server, "cancelled") as call:
        call.cancel()
    eventually(server.is_idle)
    server.client.cluster([Document("later", SECRET)], collection="cancelled")
    assert server.client.collections()["cancelled"] == 2


def test_calls_that_add_to_one_collection_at_once_take_turns(server):
    def add(number):
        return server.client.cluster([Document(str(number), SECRET)], collection="shared")

    with ThreadPoolExecutor(4) as pool:
        ids = {frozenset(one.id for one in reply.clusters) for reply in pool.map(add, range(4))}
    assert (len(ids), server.client.collections()["shared"]) == (1, 4)


def test_kill_keeps_what_was_acknowledged_and_sigterm_finishes_what_was_accepted(tmp_path):
    with running(tmp_path) as server:
        kept = server.client.cluster([Document("kept", SECRET)], collection="news")
        (worker,) = server.workers()
        with halfway_through_storing(server, "news"):
            server.process.kill()
        eventually(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)

    with running(tmp_path) as server:
        assert server.client.collections() == {"news": 1}
        assert {c.id for c in server.client.list_clusters("news")} == {c.id for c in kept.clusters}

        call = server.stub.Link(stuck(request(1_500, "accepted")))
        eventually(lambda: server.metric("enlaza_backlog_bytes"))
        server.process.terminate()
        eventually(lambda: not server.is_healthy())
        assert len(next(call).annotation.mentions) == 3_000
        assert failure_of(call).code() == grpc.StatusCode.UNAVAILABLE
        assert server.process.wait(60) == 0
        assert {line["level"] for line in server.logged()} == {"INFO"}
