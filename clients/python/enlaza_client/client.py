"""The sync client."""

import time
from collections.abc import Iterable, Iterator
from typing import Any, Self

import grpc

from enlaza_client import wire
from enlaza_client.calls import Call, ClusterCall, ClusterInput, link_call, opened, recognize_call
from enlaza_client.channels import Tls, connect
from enlaza_client.inputs import Given
from enlaza_client.resending import Upload
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.values import (
    DEFAULTS,
    Cluster,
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
    ) -> Clustering:
        """Cluster documents. Pair one with its result from `link` to avoid linking it again."""
        call = ClusterCall(options, collection, mode)
        with opened(self._stub.Cluster(call.requests(documents)), call) as responses:
            for response in responses:
                call.receive(response)
        return call.clustering()

    def info(self) -> pb.GetInfoResponse:
        response: pb.GetInfoResponse = self._stub.GetInfo(pb.GetInfoRequest())
        return response

    def collections(self) -> dict[str, int]:
        """How many documents each collection has."""
        return wire.read_collections(self._stub.ListCollections(pb.ListCollectionsRequest()))

    def list_clusters(
        self, collection: str, nil_only: bool = False, name: str = ""
    ) -> Iterator[Cluster]:
        """A collection's clusters, the oldest first, without their members."""
        request = pb.ListClustersRequest(collection=collection, nil_only=nil_only, name=name)
        return (
            wire.read_cluster(c)
            for page in _pages(self._stub.ListClusters, request)
            for c in page.clusters
        )

    def get_cluster(self, collection: str, cluster_id: str) -> Cluster:
        """A cluster with all its members. A retired id gives the one that took over from it."""
        request = pb.GetClusterRequest(collection=collection, cluster_id=cluster_id)
        return wire.read_cluster(*(page.cluster for page in _pages(self._stub.GetCluster, request)))

    def delete_documents(self, collection: str, document_ids: Iterable[str]) -> None:
        self._stub.DeleteDocuments(wire.delete_request(collection, document_ids))

    def delete_collection(self, collection: str) -> None:
        self._stub.DeleteCollection(pb.DeleteCollectionRequest(collection=collection))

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


def _pages(rpc: Any, request: Any) -> Iterator[Any]:
    request.page_size = wire.PAGE_SIZE
    while True:
        yield (page := rpc(request))
        if not page.next_page_token:
            return
        request.page_token = page.next_page_token
