"""Time HTTP calls on a small input and on one a hundred times as large, beside gRPC."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import grpc
import httpx
import psutil
import typer
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from benchmarks.batches import articles
from benchmarks.bench import Rows
from benchmarks.corpora import Corpora
from benchmarks.documents import write_table
from benchmarks.doors import served
from enlaza.loading import kb_folder
from enlaza.settings import Settings
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.v1.entity_service_pb2_grpc import EntityServiceStub
from enlaza_client.wire import MAX_RESPONSE_BYTES

_SMALL = 1_000
"""Characters."""
_ROUNDS = 3
_SMALL_CALLS_A_ROUND = 20
"""The system counts CPU time in hundredths of a second."""


def _calls(text: str, scale: int) -> Iterator[tuple[str, str, Sequence[Message]]]:
    """What each is called in the table, its RPC and its requests."""
    whole = pb.Document(text=text[: _SMALL * scale], language_code="en")
    parts = [
        pb.Document(id=str(at), text=text[at : at + _SMALL], language_code="en")
        for at in range(0, _SMALL * scale, _SMALL)
    ]
    explained = pb.LinkRequest(document=whole, options=pb.LinkOptions(explain=True))
    inputs = [pb.ClusterRequest(input=pb.ClusterInput(document=part)) for part in parts]
    start = pb.ClusterRequest(start=pb.ClusterRequest.Start(collection="http-bench"))
    finish = pb.ClusterRequest(finish=pb.ClusterRequest.Finish())
    listing = pb.ListClustersRequest(collection="http-bench", page_size=5 * scale)
    yield "`recognize`, one document", "Recognize", [pb.RecognizeRequest(document=whole)]
    yield "`link`, one document", "Link", [pb.LinkRequest(document=whole)]
    yield "`link` with `explain`", "Link", [explained]
    yield "`link`, an array", "Link", [pb.LinkRequest(document=part) for part in parts]
    yield "`cluster` into a collection", "Cluster", [start, *inputs, finish]
    yield "`list-clusters`", "ListClusters", [listing]


def _cpu_seconds(server: psutil.Process, call: Callable[[], object], times: int) -> float:
    def used() -> float:
        return float(sum(sum(one.cpu_times()[:2]) for one in [server, *server.children()]))

    before = used()
    for _ in range(times):
        call()
    return (used() - before) / times


def http_calls(text: str, kb: Path) -> Rows:
    options = [("grpc.max_receive_message_length", MAX_RESPONSE_BYTES)]
    with (
        TemporaryDirectory() as kept,
        served(kb, 1, f"--collections={kept}") as (address, url, server),
        grpc.insecure_channel(address, options) as channel,
        httpx.Client(base_url=f"{url}/v1/", timeout=600, trust_env=False) as http,
    ):
        stub = EntityServiceStub(channel)

        def timed(rpc: str, requests: Sequence[Message], times: int) -> tuple[float, float]:
            """Over HTTP and over gRPC, in turns, once the server's caches are warm."""
            bodies, is_stream = [*map(MessageToDict, requests)], rpc != "ListClusters"
            body, method = bodies if is_stream else bodies[0], getattr(stub, rpc)
            ways = (
                lambda: http.post(rpc, json=body).raise_for_status(),
                lambda: [*method(iter(requests))] if is_stream else method(requests[0]),
            )
            ways[0]()
            rounds = [[_cpu_seconds(server, way, times) for way in ways] for _ in range(_ROUNDS)]
            over_http, over_grpc = map(statistics.median, zip(*rounds, strict=True))
            return over_http, over_grpc

        yield "", "small, ms", "against gRPC", "100 times as large, ms", "against gRPC"
        for (name, rpc, small), (*_, large) in zip(_calls(text, 1), _calls(text, 100), strict=True):
            times = _SMALL_CALLS_A_ROUND if rpc == "ListClusters" else 1
            pairs = timed(rpc, small, times * _SMALL_CALLS_A_ROUND), timed(rpc, large, times)
            yield name, *(f for a, b in pairs for f in (f"{1000 * a:,.0f}", f"{a / b:.2f}"))


def main(data: Path) -> None:
    text = "".join(article.text for article in articles(Corpora(data), "en"))
    write_table("speed.md", "http_calls", http_calls(text, kb_folder(Settings())))


if __name__ == "__main__":
    typer.run(main)
