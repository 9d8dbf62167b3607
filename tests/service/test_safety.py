"""What a real server does under load, and when its callers fail."""

import itertools
import threading
import time

import grpc
import httpx
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from enlaza_client import Document, channels
from enlaza_client.v1 import entity_service_pb2 as pb
from support import eventually
from watched import SECRET, SHORT, failure_of, request, stuck, suspended


def test_a_short_document_overtakes_a_long_one_on_one_worker(server):
    long = server.stub.Link(iter([request(25_000)]))
    eventually(lambda: server.metric("enlaza_backlog_bytes"))
    assert next(server.client.link([SHORT])).mentions
    assert server.metric("enlaza_backlog_bytes")
    long.cancel()


@pytest.mark.parametrize("how", ["cancel", "deadline"])
def test_work_that_nobody_waits_for_stops(server, how):
    call = server.stub.Link(iter([request(25_000)] * 4), timeout=1 if how == "deadline" else None)
    eventually(lambda: server.metric("enlaza_backlog_bytes"))
    if how == "cancel":
        call.cancel()
    eventually(server.is_idle, 15)
    (worker,) = server.workers()
    eventually(lambda: worker.cpu_percent(0.2) < 10, 15)


def test_a_client_that_never_reads_stops_being_read_and_its_leaving_is_no_fault(server):
    sent = itertools.count()
    document = pb.Document(text=" " * 50_000, language_code="en")
    spans = [pb.Span(end=500, kind=pb.MENTION_KIND_NOM)] * 100
    large = pb.LinkRequest(document=document, given_mentions={"spans": spans})
    call = server.stub.Link(large for _ in sent)

    def has_stalled():
        before = server.metric("enlaza_documents_total")
        threading.Event().wait(0.5)
        return before == server.metric("enlaza_documents_total") and server.metric(
            "enlaza_open_calls"
        )

    eventually(has_stalled)
    assert next(sent) < 2_000
    assert next(server.client.link([SHORT])).mentions
    before = len(server.logged())
    call.cancel()
    eventually(server.is_idle)
    assert {line["level"] for line in server.logged()[before:]} == {"INFO"}
    assert "CANCELLED" in {line.get("status") for line in server.logged()[before:]}


def test_overload_is_refused_while_health_still_answers(server):
    calls = [server.stub.Link(iter([request(3_000)] * 50)) for _ in range(4)]
    eventually(lambda: server.metric("enlaza_open_calls") == 4)
    refusal = failure_of(server.stub.Link(iter([request(1)])))
    assert refusal.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    assert httpx.post(f"{server.url}/v1/link", trust_env=False).status_code == 429
    assert server.is_healthy()
    for call in calls:
        call.cancel()


def test_an_http_call_is_counted_once_and_stops_when_its_caller_leaves(server):
    before = server.metric("enlaza_calls_total", rpc="Recognize", status="CANCELLED")
    body = {"document": {"text": SECRET * 25_000}}
    with pytest.raises(httpx.TimeoutException):
        httpx.post(f"{server.url}/v1/recognize", json=body, timeout=1, trust_env=False)
    eventually(server.is_idle, 15)
    assert server.metric("enlaza_calls_total", rpc="Recognize", status="CANCELLED") == before + 1


def test_the_log_is_json_and_neither_it_nor_an_error_holds_text(server):
    documents = [Document("a", SECRET, "xx"), Document("b", SECRET * 30_000), Document("c", SECRET)]
    errors = [result.error for result in server.client.link(documents)]
    with pytest.raises(grpc.RpcError) as raised:
        server.client.get_cluster("../etc", "x")
    assert raised.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    lines = server.logged()
    assert {"rpc": "Link", "status": "OK", "level": "INFO"}.items() <= lines[-2].items()
    assert "Zebediah" not in f"{lines} {errors}"
    assert server.metric("enlaza_documents_total", outcome="TOO_LARGE") == 1
    assert server.metric("enlaza_stage_seconds_total", stage="recognize") > 0


def test_the_idlest_stream_gives_way_when_the_server_is_full(server):
    calls = []
    for number in range(1, 5):
        calls.append(server.stub.Link(stuck()))
        eventually(lambda number=number: server.metric("enlaza_open_calls") == number)
    assert next(server.client.link([SHORT])).mentions
    assert failure_of(calls[0]).code() == grpc.StatusCode.UNAVAILABLE
    assert not any(call.done() for call in calls[1:])
    for call in calls:
        call.cancel()


def test_many_connected_clients_take_no_calls_place(server):
    watch = health_pb2_grpc.HealthStub(server.channel).Watch
    watches = [watch(health_pb2.HealthCheckRequest()) for _ in range(40)]
    assert all(next(one).status == health_pb2.HealthCheckResponse.SERVING for one in watches)
    assert next(server.client.link([SHORT])).mentions
    for one in watches:
        one.cancel()


def test_other_calls_mentions_are_overload(server):
    def inputs(count):
        linked = pb.Annotation(
            language_code="en",
            mentions=[pb.Mention(end=4, text="town", kind="MENTION_KIND_NOM")] * count,
        )
        return pb.ClusterRequest(input={"document": {"text": "town"}, "linked": linked})

    holder = server.stub.Cluster(stuck(inputs(4_000)))
    assert not next(holder).status.HasField("error")
    refusal = failure_of(server.stub.Cluster(stuck(inputs(3_000))))
    assert refusal.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    assert "other Cluster calls" in refusal.details()
    holder.cancel()


def test_pings_are_allowed_and_show_a_server_that_has_vanished(server, monkeypatch):
    monkeypatch.setattr(channels, "_PING_EVERY_MS", 100)
    monkeypatch.setattr(channels, "_PING_TIMEOUT_MS", 3_000)
    channel, stub = channels.connect(grpc, server.address, None, None, 60)

    def after_many_pings():
        time.sleep(2)
        yield from stuck(request(1))

    with channel:
        call = stub.Link(after_many_pings())
        assert next(call).annotation.mentions
        with suspended(server.process):
            assert failure_of(call).code() == grpc.StatusCode.UNAVAILABLE
