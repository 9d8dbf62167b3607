"""The sync client."""

import time
from collections.abc import Iterable, Iterator
from typing import Any, Self

import grpc

from enlaza_client import corrections, questions, wire
from enlaza_client.asking import asking, listing
from enlaza_client.calls import Call, ClusterCall, ClusterInput, link_call, opened, recognize_call
from enlaza_client.channels import Tls, connect
from enlaza_client.inputs import Given
from enlaza_client.resending import Upload
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.values import (
    DEFAULTS,
    Clustering,
    ClusterMode,
    Document,
    Options,
    Result,
)

DEFAULT_ADDRESS = "localhost:50051"

Documents = Iterable[Given] | Document


class StubClient:
    """The client's methods over anything that has the generated stub's."""

    def __init__(self, stub: Any) -> None:
        self._stub = stub

    def recognize(self, documents: Documents) -> Iterator[Result]:
        """Yield each document's mentions, in order, as they arrive."""
        return self._stream(self._stub.Recognize, recognize_call(), documents)

    def link(self, documents: Documents, options: Options = DEFAULTS) -> Iterator[Result]:
        """Yield each document's linked mentions, in order, as they arrive."""
        return self._stream(self._stub.Link, link_call(options), documents)

    def cluster(
        self,
        documents: Iterable[ClusterInput] | Document,
        options: Options = DEFAULTS,
        collection: str | None = None,
        mode: ClusterMode = "inductive",
        *,
        keep_text: bool = False,
        protect_other_sources: bool = False,
    ) -> Clustering:
        """Cluster documents. Pair one with its result from `link` to avoid linking it again."""
        start = wire.cluster_start(collection, mode, keep_text, protect_other_sources)
        call = ClusterCall(options, start)
        with opened(self._stub.Cluster(call.requests(documents)), call) as responses:
            for response in responses:
                call.receive(response)
        return call.clustering()

    def info(self) -> pb.GetInfoResponse:
        response: pb.GetInfoResponse = self._stub.GetInfo(pb.GetInfoRequest())
        return response

    collections = asking(questions.collections)
    describe_collections = asking(questions.describe_collections)
    list_clusters = listing(questions.list_clusters)
    get_cluster = asking(questions.get_cluster)
    related = asking(questions.related)
    timeline = asking(questions.timeline)
    list_documents = listing(questions.list_documents)
    get_document = asking(questions.get_document)
    delete_documents = asking(questions.delete_documents)
    delete_collection = asking(questions.delete_collection)
    link_cluster = asking(corrections.link_cluster)
    merge_clusters = asking(corrections.merge_clusters)
    split_cluster = asking(corrections.split_cluster)
    list_corrections = listing(corrections.list_corrections)
    undo_correction = asking(corrections.undo_correction)
    relink = asking(corrections.relink)

    def close(self) -> None:
        """Free what the client holds."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @staticmethod
    def _stream(rpc: Any, call: Call[Given, Any], documents: Documents) -> Iterator[Result]:
        upload = Upload(call.requests(documents))
        while True:
            try:
                with opened(rpc(upload.attempt()), call) as responses:
                    for response in responses:
                        upload.answered()
                        yield from call.answered(wire.read_result(response))
                break
            except grpc.RpcError as error:
                if (pause := upload.pause_after(error)) is None:
                    raise
                time.sleep(pause)
        yield from call.end()


class Client(StubClient):
    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        tls: Tls | None = None,
        token: str | None = None,
        timeout: float | None = None,
    ) -> None:
        """A call that takes longer than `timeout` seconds fails with DEADLINE_EXCEEDED."""
        self._channel, stub = connect(grpc, address, tls, token, timeout)
        super().__init__(stub)

    def close(self) -> None:
        self._channel.close()
