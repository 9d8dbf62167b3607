"""What a real server does when its workers die, hang or cannot start."""

import grpc
import pytest

from enlaza.kb.manifest import MANIFEST
from enlaza_client import Client
from support import eventually
from watched import SHORT, failure_of, request, running, suspended


@pytest.fixture(scope="module")
def _two(tmp_path_factory):
    with running(tmp_path_factory.mktemp("workers"), "--worker-timeout", 3, workers=2) as server:
        yield server


@pytest.fixture
def server(_two):
    eventually(lambda: _two.metric("enlaza_workers") == 2, 300, pause=0.3)
    return _two


def test_a_stopped_worker_is_replaced_and_its_work_goes_to_the_other(server):
    stopped, _ = server.workers()
    with suspended(stopped):
        assert all(result.mentions for result in server.client.link([SHORT] * 8))
        eventually(lambda: not stopped.is_running())
    eventually(lambda: len(server.workers()) == 2)
    assert server.metric("enlaza_worker_restarts_total") == 1
    assert "made no progress" in server.log.read_text()


def test_a_killed_workers_documents_are_answered(server):
    doomed, _ = server.workers()
    doomed.suspend()  # So that it still has its documents when it dies.
    call = server.stub.Link(iter([request(100, str(n)) for n in range(3)]))
    eventually(lambda: server.metric("enlaza_backlog_bytes"))
    doomed.kill()
    answers = [(reply.document_id, len(reply.annotation.mentions)) for reply in call]
    assert answers == [(str(n), 200) for n in range(3)]


def test_with_no_worker_it_is_unhealthy_and_clients_fail_over_until_it_recovers(server, address):
    hidden = (server.kb / MANIFEST).rename(server.kb / "hidden")
    for worker in server.workers():
        worker.kill()
    eventually(lambda: not server.is_healthy(), 300)
    refusal = failure_of(server.stub.Link(iter([request(1)])))
    assert refusal.code() == grpc.StatusCode.UNAVAILABLE
    with Client(f"ipv4:{server.address},{address}") as client:
        assert all(client.info().models for _ in range(6))

    hidden.rename(server.kb / MANIFEST)
    eventually(server.is_healthy, 300)
    assert next(server.stub.Link(iter([request(1)]))).annotation.mentions
