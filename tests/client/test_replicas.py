import asyncio

import pytest

from enlaza_client import AsyncClient, Client, Document
from support import eventually, served

# A server would read all of them ahead if they were short.
DOCUMENTS = [
    Document(str(n), f"On day {n} they flew to Lima. " * 5 + " " * 3_000) for n in range(40)
]


def sync_streams(address, stop, log):
    with Client(address) as client:
        eventually(lambda: client.info() and "GetInfo" in log.read_text())  # Both are connected.
        streams = [client.link(DOCUMENTS) for _ in range(2)]
        firsts = [next(stream) for stream in streams]
        stop()
        return [[first, *stream] for first, stream in zip(firsts, streams, strict=True)]


def async_streams(address, stop, log):
    async def main():
        async with AsyncClient(address) as client:
            async with asyncio.timeout(60):
                while "GetInfo" not in log.read_text():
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
    log = tmp_path / "log"
    with log.open("w") as errors, served("--kb", kb_folder, stderr=errors) as (process, second):
        assert streams(f"ipv4:{address},{second}", getattr(process, how), log) == [expected] * 2
    assert ("Link ended with UNAVAILABLE" in log.read_text()) == (how == "terminate")
