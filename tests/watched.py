"""A real server with a KB of its own, whose log, metrics and processes a test can watch."""

import json
import re
import threading
from contextlib import contextmanager
from dataclasses import dataclass

import grpc
import httpx
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from prometheus_client.parser import text_string_to_metric_families

from enlaza.kb.build import build_kb
from enlaza_client import Client, Document
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.v1.entity_service_pb2_grpc import EntityServiceStub
from support import ENTITIES, http_address, served

_HTTP = httpx.Client(trust_env=False, timeout=60)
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
    channel: grpc.Channel
    stub: object
    client: Client
    url: str

    def metric(self, name, **labels):
        url = re.search(r"http://\S+/metrics", self.log.read_text())[0]
        families = text_string_to_metric_families(_HTTP.get(url).text)
        samples = [sample for family in families for sample in family.samples]
        return sum(
            s.value for s in samples if s.name == name and labels.items() <= s.labels.items()
        )

    def is_idle(self):
        return not self.metric("enlaza_backlog_bytes") and not self.metric("enlaza_open_calls")

    def workers(self):
        return psutil.Process(self.process.pid).children()

    def is_healthy(self):
        with grpc.insecure_channel(self.address) as channel:
            reply = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        return reply.status == reply.SERVING

    def logged(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]


@contextmanager
def running(folder, *options, workers=1):
    build_kb(ENTITIES, [], kb := folder / "kb")
    settings = {"ENLAZA_METRICS_PORT": "0", "ENLAZA_LOG_FORMAT": "json", "ENLAZA_MAX_CALLS": "4"}
    settings["ENLAZA_HTTP_PORT"] = "0"
    options = "--kb", kb, "--collections", folder / "kept", *options
    with (
        (log := folder / "log").open("w") as file,
        served(*options, env=settings, workers=workers, stderr=file) as (process, address),
        grpc.insecure_channel(address) as channel,
        Client(address) as client,
    ):
        stub = EntityServiceStub(channel)
        yield Server(process, address, log, kb, channel, stub, client, http_address(process))


def stuck(*requests):
    """An upload that sends these, and then nothing."""
    yield from requests
    threading.Event().wait(600)


def failure_of(call):
    with pytest.raises(grpc.RpcError) as raised:
        list(call)
    return raised.value


@contextmanager
def suspended(process):
    process = psutil.Process(process.pid)
    process.suspend()
    try:
        yield
    finally:
        if process.is_running():
            process.resume()
