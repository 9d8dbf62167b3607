import asyncio

import pytest

from enlaza_client import AsyncClient, Client, Document
from support import served

# A server would read all of them ahead if they were short.
DOCUMENTS = [
    Document(str(n), f"On day {n} they flew to Lima. " * 5 + " " * 3_000) for n in range(40)
]


def sync_streams(address, stop):
    with Client(address) as client:
        for _ in range(4):
            client.info()  # Both connections are up.
        streams = [client.link(DOCUMENTS) for _ in range(2)]
        firsts = [next(stream) for stream in streams]
        stop()
        return [[first, *stream] for first, stream in zip(firsts, streams, strict=True)]


def async_streams(address, stop):
    async def main():
        async with AsyncClient(address) as client:
            for _ in range(4):
                await client.info()
            streams = [client.link(DOCUMENTS) for _ in range(2)]
            firsts = [await anext(stream) for stream in streams]
            stop()
            return [
                [first] + [r async for r in stream]
                for first, stream in zip(firsts, streams, strict=True)
            ]

    return asyncio.run(main())


@pytest.mark.parametrize(("streams", "how"), [(sync_streams, "terminate"), (async_streams, "kill")])
def test_a_replica_that_stops_midway_loses_no_document(
    address, client, kb_folder, streams, how, tmp_path
):
    expected = list(client.link(DOCUMENTS))
    with (
        (tmp_path / "log").open("w") as log,
        served("--kb", kb_folder, stderr=log) as (process, second),
    ):
        assert streams(f"ipv4:{address},{second}", getattr(process, how)) == [expected] * 2
    assert ("Link ended with UNAVAILABLE" if how == "terminate" else "GetInfo") in (
        tmp_path / "log"
    ).read_text()
