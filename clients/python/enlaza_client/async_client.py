"""The client for asyncio."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator, Iterable
from contextlib import closing
from typing import Any, Self

import grpc

from enlaza_client import wire
from enlaza_client.calls import Call, ClusterCall, ClusterInput, link_call, opened, recognize_call
from enlaza_client.channels import Tls, connect
from enlaza_client.client import DEFAULT_ADDRESS
from enlaza_client.inputs import Given
from enlaza_client.resending import AsyncUpload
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

Inputs = Iterable[Given] | AsyncIterable[Given] | Document


class AsyncClient:
    """`Client`'s methods. Documents can come from a plain or an async iterable."""

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        tls: Tls | None = None,
        token: str | None = None,
        timeout: float | None = None,
    ) -> None:
        self._channel, self._stub = connect(grpc.aio, address, tls, token, timeout)

    def recognize(self, documents: Inputs) -> AsyncIterator[Result]:
        return _stream(self._stub.Recognize, recognize_call(), documents)

    def link(self, documents: Inputs, options: Options = DEFAULTS) -> AsyncIterator[Result]:
        return _stream(self._stub.Link, link_call(options), documents)

    async def cluster(
        self,
        documents: Iterable[ClusterInput] | AsyncIterable[ClusterInput],
        options: Options = DEFAULTS,
        collection: str | None = None,
        mode: ClusterMode = "inductive",
    ) -> Clustering:
        call = ClusterCall(options, collection, mode)
        with opened(self._stub.Cluster(call.async_requests(documents)), call) as responses:
            async for response in responses:
                call.receive(response)
        return call.clustering()

    async def info(self) -> pb.GetInfoResponse:
        response: pb.GetInfoResponse = await self._stub.GetInfo(pb.GetInfoRequest())
        return response

    async def collections(self) -> dict[str, int]:
        return wire.read_collections(await self._stub.ListCollections(pb.ListCollectionsRequest()))

    def list_clusters(
        self, collection: str, nil_only: bool = False, name: str = ""
    ) -> AsyncIterator[Cluster]:
        request = pb.ListClustersRequest(collection=collection, nil_only=nil_only, name=name)
        pages = _pages(self._stub.ListClusters, request)
        return (wire.read_cluster(cluster) async for page in pages for cluster in page.clusters)

    async def get_cluster(self, collection: str, cluster_id: str) -> Cluster:
        request = pb.GetClusterRequest(collection=collection, cluster_id=cluster_id)
        return wire.read_cluster(*[p.cluster async for p in _pages(self._stub.GetCluster, request)])

    async def delete_documents(self, collection: str, document_ids: Iterable[str]) -> None:
        await self._stub.DeleteDocuments(wire.delete_request(collection, document_ids))

    async def delete_collection(self, collection: str) -> None:
        await self._stub.DeleteCollection(pb.DeleteCollectionRequest(collection=collection))

    async def close(self) -> None:
        await self._channel.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


async def _stream(rpc: Any, call: Call[Given, Any], documents: Inputs) -> AsyncIterator[Result]:
    with closing(AsyncUpload(call.async_requests(documents))) as upload:
        while True:
            try:
                with opened(rpc(upload.attempt()), call) as responses:
                    async for response in responses:
                        upload.answered()
                        for result in call.answered(wire.read_result(response)):
                            yield result
                break
            except grpc.RpcError as error:
                if (pause := upload.pause_after(error)) is None:
                    raise
                await asyncio.sleep(pause)
    for result in call.end():
        yield result


async def _pages(rpc: Any, request: Any) -> AsyncIterator[Any]:
    request.page_size = wire.PAGE_SIZE
    while True:
        yield (page := await rpc(request))
        if not page.next_page_token:
            return
        request.page_token = page.next_page_token
