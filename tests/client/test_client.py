import asyncio
import itertools
import re
import socket
import subprocess
import sys

import grpc
import pytest

from enlaza_client import AsyncClient, Client, Document, Span
from support import ROOT

GOOD = Document("good", "They flew to Lima.")


def test_the_async_client_gives_what_the_sync_one_does(address, client):
    documents = [Document("bad", "\ud800"), GOOD, Document("zh", "他住在北京。")]

    async def arriving():
        for document in documents:
            yield document

    async def main():
        async with AsyncClient(address) as other:
            return (
                [result async for result in other.recognize(documents)],
                [result async for result in other.link(arriving())],
                await other.cluster(arriving()),
                await other.info(),
            )

    assert asyncio.run(main()) == (
        list(client.recognize(documents)),
        list(client.link(documents)),
        client.cluster(documents),
        client.info(),
    )


def test_a_document_that_cannot_be_sent_fails_in_its_place(client):
    surrogate = Document("surrogate", "a\ud800")
    mistyped = Document("mistyped", "Lima", mentions=[Span(0, 4, "CITY")])
    results = list(client.link([surrogate, GOOD, mistyped, GOOD, surrogate]))
    assert [(result.id, bool(result.error)) for result in results] == [
        ("surrogate", True),
        ("good", False),
        ("mistyped", True),
        ("good", False),
        ("surrogate", True),
    ]
    assert "lone surrogate" in results[0].error.message
    assert "'CITY' is not one of PER" in results[2].error.message


def test_results_arrive_while_an_endless_stream_is_still_sent(client):
    results = client.link(itertools.repeat(GOOD))
    assert [result.id for result in itertools.islice(results, 3)] == ["good"] * 3
    results.close()


def test_an_error_of_the_callers_iterable_is_raised_after_the_results_before_it(client):
    def documents():
        yield GOOD
        raise ZeroDivisionError

    results = client.link(documents())
    assert next(results).mentions
    with pytest.raises(ZeroDivisionError):
        next(results)
    with pytest.raises(ZeroDivisionError):
        client.cluster(documents())


@pytest.mark.parametrize("readme", ["README.md", "clients/python/README.md", "docs/library.md"])
def test_the_readmes_examples_run(address, kb_folder, readme):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / readme).read_text("utf-8"), re.DOTALL)
    assert examples
    for example in examples:
        code = example.replace("localhost:50051", address).replace(
            "load()", f"load({str(kb_folder)!r})"
        )
        assert b"Q956" in subprocess.check_output([sys.executable, "-c", code])


def test_a_server_that_never_answers_ends_a_call_at_the_timeout():
    async def ask(address):
        async with AsyncClient(address, timeout=0.2) as client:
            return [result async for result in client.link("Lima")]

    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        with Client(address, timeout=0.2) as client:
            for call in (
                client.info,
                lambda: [*client.link("Lima")],
                lambda: asyncio.run(ask(address)),
            ):
                with pytest.raises(grpc.RpcError) as failure:
                    call()
                assert failure.value.code() is grpc.StatusCode.DEADLINE_EXCEEDED
