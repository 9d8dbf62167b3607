import asyncio
import threading
from contextlib import aclosing

from enlaza.service.workers import Workers


def counting(steps, log, name):
    for _ in range(steps):
        log.append(name)
        yield
    return name


def test_a_short_document_overtakes_a_long_one_on_a_single_worker():
    async def main():
        workers, log = Workers(1), []
        long = asyncio.create_task(workers.run(counting(1_000, log, "long")))
        await asyncio.sleep(0)
        await workers.run(counting(3, log, "short"))
        assert log.count("long") < 10
        assert await long == "long"

    asyncio.run(main())


def test_work_runs_off_the_event_loop():
    def thread():
        yield
        return threading.current_thread()

    assert asyncio.run(Workers(1).run(thread())) is not threading.current_thread()


def test_results_keep_their_order_and_reading_waits_for_the_consumer():
    async def main():
        read, log = [], []

        async def sizes():
            for size in [50, 1, 20, 10**9, 10**9, 10**9]:
                read.append(size)
                yield size

        results = Workers(2).in_order(sizes(), lambda size: counting(size, log, size), window=3)
        async with aclosing(results):
            assert await anext(results) == 50
            await asyncio.sleep(0.05)
            assert len(read) == 3
            assert [await anext(results), await anext(results)] == [1, 20]
            await asyncio.sleep(0.05)
        # The consumer has left, so the endless work stops.
        await asyncio.sleep(0.05)
        done = len(log)
        await asyncio.sleep(0.05)
        assert 10**9 in log
        assert len(log) == done

    asyncio.run(main())
