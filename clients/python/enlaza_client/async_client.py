"""The client for asyncio."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator, Iterable
from contextlib import closing
from typing import Any, Self

import grpc

from enlaza_client import corrections, questions, wire
from enlaza_client.asking import async_asking, async_listing
from enlaza_client.calls import Call, ClusterCall, ClusterInput, link_call, opened, recognize_call
from enlaza_client.channels import Tls, connect
from enlaza_client.client import DEFAULT_ADDRESS
from enlaza_client.inputs import Given
from enlaza_client.resending import AsyncUpload
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.values import (
    DEFAULTS,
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
        *,
        keep_text: bool = False,
        protect_other_sources: bool = False,
    ) -> Clustering:
        start = wire.cluster_start(collection, mode, keep_text, protect_other_sources)
        call = ClusterCall(options, start)
        with opened(self._stub.Cluster(call.async_requests(documents)), call) as responses:
            async for response in responses:
                call.receive(response)
        return call.clustering()

    async def info(self) -> pb.GetInfoResponse:
        response: pb.GetInfoResponse = await self._stub.GetInfo(pb.GetInfoRequest())
        return response

    collections = async_asking(questions.collections)
    describe_collections = async_asking(questions.describe_collections)
    list_clusters = async_listing(questions.list_clusters)
    get_cluster = async_asking(questions.get_cluster)
    related = async_asking(questions.related)
    timeline = async_asking(questions.timeline)
    list_documents = async_listing(questions.list_documents)
    get_document = async_asking(questions.get_document)
    delete_documents = async_asking(questions.delete_documents)
    delete_collection = async_asking(questions.delete_collection)
    link_cluster = async_asking(corrections.link_cluster)
    merge_clusters = async_asking(corrections.merge_clusters)
    split_cluster = async_asking(corrections.split_cluster)
    list_corrections = async_listing(corrections.list_corrections)
    undo_correction = async_asking(corrections.undo_correction)
    relink = async_asking(corrections.relink)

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
