"""What a real server does under load, and when its callers or its workers fail."""

import itertools
import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

import grpc
import httpx
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from prometheus_client.parser import text_string_to_metric_families

from enlaza.kb.build import build_kb, change_kb
from enlaza_client import Client, Document
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.v1.entity_service_pb2_grpc import EntityServiceStub
from support import ENTITIES, entity, eventually, http_address, served

SHORT = Document("short", "They flew to Lima.")
SECRET = "Zebediah Confidential flew to Lima. "


def request(repeats, id_=""):
    return pb.LinkRequest(document=pb.Document(id=id_, text=SECRET * repeats, language_code="en"))


@dataclass
class Server:
    process: object
    address: str
    log: object
    kb: object
    stub: object
    client: Client
    url: str

    def metric(self, name, **labels):
        url = re.search(r"http://\S+/metrics", self.log.read_text())[0]
        families = text_string_to_metric_families(httpx.get(url, trust_env=False).text)
        samples = [sample for family in families for sample in family.samples]
        return sum(
            s.value for s in samples if s.name == name and labels.items() <= s.labels.items()
        )

    def is_idle(self):
        return not self.metric("enlaza_backlog_bytes") and not self.metric("enlaza_open_calls")

    def workers(self):
        return [
            c
            for c in psutil.Process(self.process.pid).children()
            if "spawn_main" in str(c.cmdline())
        ]


@contextmanager
def running(folder):
    build_kb(ENTITIES, [], kb := folder / "kb")
    settings = {"ENLAZA_METRICS_PORT": "0", "ENLAZA_LOG_FORMAT": "json", "ENLAZA_MAX_CALLS": "4"}
    settings["ENLAZA_HTTP_PORT"] = "0"
    with (
        (log := folder / "log").open("w") as file,
        served("--kb", kb, "--collections", folder / "kept", env=settings, stderr=file) as (
            process,
            address,
        ),
        grpc.insecure_channel(address) as channel,
        Client(address) as client,
    ):
        stub = EntityServiceStub(channel)
        yield Server(process, address, log, kb, stub, client, http_address(process))


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    with running(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture
def server(shared_server):
    eventually(shared_server.is_idle)
    return shared_server


def stuck(*requests):
    """An upload that never ends."""
    return itertools.chain(requests, iter(lambda: threading.Event().wait(60), False))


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


def test_a_client_that_never_reads_stops_being_read(server):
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
    call.cancel()


def test_overload_is_refused_while_health_still_answers(server):
    calls = [server.stub.Link(stuck()) for _ in range(4)]
    eventually(lambda: server.metric("enlaza_open_calls") == 4)
    with pytest.raises(grpc.RpcError) as raised:
        next(server.stub.Link(iter([request(1)])))
    assert raised.value.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    assert httpx.post(f"{server.url}/v1/link", trust_env=False).status_code == 429
    assert health(server.address) == health_pb2.HealthCheckResponse.SERVING
    for call in calls:
        call.cancel()


def test_an_http_call_is_counted_once_and_stops_when_its_caller_leaves(server):
    before = server.metric("enlaza_calls_total", rpc="Recognize", status="CANCELLED")
    body = {"document": {"text": SECRET * 25_000}}
    with pytest.raises(httpx.TimeoutException):
        httpx.post(f"{server.url}/v1/recognize", json=body, timeout=1, trust_env=False)
    eventually(server.is_idle, 15)
    assert server.metric("enlaza_calls_total", rpc="Recognize", status="CANCELLED") == before + 1


def health(address):
    with grpc.insecure_channel(address) as channel:
        return health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest()).status


def test_a_killed_worker_is_replaced_and_its_documents_are_answered(server):
    call = server.stub.Link(iter([request(300, str(n)) for n in range(3)]))
    eventually(lambda: server.metric("enlaza_backlog_bytes"))
    server.workers()[0].kill()
    assert [(r.document_id, len(r.annotation.mentions)) for r in call] == [
        (str(n), 600) for n in range(3)
    ]
    assert server.metric("enlaza_worker_restarts_total") == 1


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
            yield Document("d", "Marta Quiroga spoke.")

    seen = []
    for result in server.client.link(documents()):
        seen.append((result.mentions[0].kb_id, result.kb_fingerprint))
        answered.release()
    assert seen == list(zip(["new", None, "rebuilt"], versions, strict=True))


def cluster_requests(collection, *ids):
    yield pb.ClusterRequest(start={"collection": collection})
    for id_ in ids:
        yield pb.ClusterRequest(input=pb.ClusterInput(document=request(1, id_).document))


def test_a_cancelled_call_stores_nothing(server):
    call = server.stub.Cluster(stuck(*cluster_requests("cancelled", "a")))
    assert not next(call).status.HasField("error")
    call.cancel()
    eventually(server.is_idle)
    assert "cancelled" not in server.client.collections()


def test_calls_that_add_to_one_collection_at_once_take_turns(server):
    def add(number):
        return server.client.cluster([Document(str(number), SECRET)], collection="shared")

    with ThreadPoolExecutor(4) as pool:
        ids = {frozenset(one.id for one in reply.clusters) for reply in pool.map(add, range(4))}
    assert (len(ids), server.client.collections()["shared"]) == (1, 4)


def test_the_log_is_json_and_neither_it_nor_an_error_holds_text(server):
    documents = [Document("a", SECRET, "xx"), Document("b", SECRET * 30_000), Document("c", SECRET)]
    errors = [result.error for result in server.client.link(documents)]
    with pytest.raises(grpc.RpcError) as raised:
        server.client.get_cluster("../etc", "x")
    assert raised.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    lines = [json.loads(line) for line in server.log.read_text().splitlines()]
    assert {"rpc": "Link", "status": "OK", "level": "INFO"}.items() <= lines[-2].items()
    assert "Zebediah" not in f"{lines} {errors}"
    assert server.metric("enlaza_documents_total", outcome="TOO_LARGE") == 1
    assert server.metric("enlaza_stage_seconds_total", stage="recognize") > 0


def test_kill_keeps_what_was_acknowledged_and_sigterm_finishes_what_was_accepted(tmp_path):
    with running(tmp_path) as server:
        kept = server.client.cluster([Document("kept", SECRET)], collection="news")
        ids = [f"lost{n}" for n in range(400)]
        call = server.stub.Cluster(
            iter([*cluster_requests("news", *ids), pb.ClusterRequest(finish={})])
        )
        (worker,) = server.workers()
        eventually(lambda: (tmp_path / "kept/news.sqlite-wal").exists() or call.done(), pause=0)
        server.process.kill()
        eventually(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)

    with running(tmp_path) as server:
        assert server.client.collections() == {"news": 1}
        assert {c.id for c in server.client.list_clusters("news")} == {c.id for c in kept.clusters}

        call = server.stub.Link(stuck(request(1_500, "accepted")))
        eventually(lambda: server.metric("enlaza_backlog_bytes"))
        server.process.terminate()
        eventually(lambda: health(server.address) == health_pb2.HealthCheckResponse.NOT_SERVING)
        assert len(next(call).annotation.mentions) == 3_000
        with pytest.raises(grpc.RpcError) as raised:
            next(call)
        assert raised.value.code() == grpc.StatusCode.UNAVAILABLE
        assert server.process.wait(60) == 0
