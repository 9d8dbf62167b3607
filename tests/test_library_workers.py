"""The library and the command line share a large input among worker processes."""

import asyncio
import itertools
import json
import select
import sqlite3
import subprocess
import sys
import time

import psutil
import pytest

import enlaza
from enlaza import settings
from enlaza.inference.encoder import Encoder
from enlaza.kb.build import build_kb
from enlaza.kb.manifest import MANIFEST
from enlaza_client import Document
from support import ENTITIES, command, eventually

TEXTS = ["Marta Quiroga flew to Lima.", "Marta Quiroga llegó a Pekín.", "他住在北京。"]
# Padding makes a document large enough to go to a worker, and little work.
LARGE = [Document(str(n), TEXTS[n % 3] + " " * 50_000) for n in range(7)]


def workers_of(pid=None):
    children = psutil.Process(pid).children()
    return [child for child in children if "enlaza.service.workers" in child.cmdline()]


@pytest.fixture(scope="module")
def nlp(kb_folder):
    with enlaza.load(kb_folder, workers=2) as nlp:
        assert all(result.mentions for result in nlp.link(TEXTS * 3))
        assert not workers_of()
        yield nlp
    assert not workers_of()


def test_workers_give_the_results_of_one_process_in_order(nlp, local):
    documents = [*LARGE, Document("bad", "Lima", "xx"), None, *TEXTS]
    for method in ("link", "recognize"):
        assert [*getattr(nlp, method)(documents)] == [*getattr(local, method)(documents)]
    assert nlp.cluster(documents) == local.cluster(documents)
    assert len(workers_of()) == 2


def test_an_endless_input_is_read_only_a_little_ahead_and_on_the_callers_thread(nlp):
    db, read = sqlite3.connect(":memory:"), itertools.count()
    texts = (db.execute("SELECT ?", [LARGE[0].text]).fetchone()[0] for _ in read)
    assert all(result.mentions for result in itertools.islice(nlp.link(texts), 12))
    assert 12 < next(read) <= 12 + 8
    db.close()


def test_it_works_where_an_event_loop_runs_as_in_a_notebook(nlp):
    async def cell():
        return [result.id for result in nlp.link(LARGE)]

    assert asyncio.run(cell()) == [document.id for document in LARGE]


def test_if_no_worker_can_start_it_does_the_work_itself(tmp_path, local):
    build_kb(ENTITIES, [], kb := tmp_path / "kb")
    with enlaza.load(kb, workers=2) as nlp:
        (kb / MANIFEST).unlink()
        assert [*nlp.link(LARGE)] == [*local.link(LARGE)]


def test_a_script_with_no_guard_and_no_close_runs_once_and_leaves_nothing(kb_folder, tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import enlaza, psutil\n"
        f"nlp = enlaza.load({str(kb_folder)!r}, workers=2)\n"
        "results = nlp.link(['They flew to Lima.' + ' ' * 50_000] * 20)\n"
        "assert next(results).mentions and next(results).mentions\n"
        "print(*(child.pid for child in psutil.Process().children()))\n"
    )
    run = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=300)
    assert (run.returncode, run.stderr) == (0, "")
    assert [psutil.pid_exists(int(pid)) for pid in run.stdout.split()] == [False, False]


def test_annotate_uses_workers_and_holds_no_answer_back_from_a_waiting_pipe(kb_folder):
    arguments = command("annotate", "-", "--no-cluster", "--workers", 2, "--kb", kb_folder)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(arguments, **pipes) as process:
        for document in LARGE:
            print(
                json.dumps({"id": document.id, "text": document.text}),
                end="\n\n",
                file=process.stdin,
                flush=True,
            )
            eventually(lambda: select.select([process.stdout], [], [], 0)[0], 120)
            assert json.loads(process.stdout.readline())["id"] == document.id
        workers = workers_of(process.pid)
    assert (process.returncode, [worker.is_running() for worker in workers]) == (0, [False, False])


@pytest.mark.parametrize(("quota", "cores"), [("150000 100000", 2), ("max 100000", 64)])
def test_a_containers_quota_bounds_the_workers(tmp_path, monkeypatch, quota, cores):
    (file := tmp_path / "cpu.max").write_text(quota)
    monkeypatch.setattr(settings, "_CPU_QUOTA", file)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    assert settings.Settings().workers == cores


def test_short_documents_share_batches_and_get_the_results_that_they_get_alone(local, monkeypatch):
    texts = [f"{text} {'1 ' * count}" for count in range(8) for text in TEXTS]
    alone = [result.mentions for text in texts for result in local.link([text])]
    sizes, run = [], Encoder._run
    monkeypatch.setattr(Encoder, "_run", lambda *a: sizes.append(len(a[1])) or run(*a))
    _, _, *shared = local.link([*LARGE[:2], *texts])
    assert [result.mentions for result in shared] == alone
    assert len(sizes) < len(texts) / 2


def test_a_trickle_of_short_documents_is_not_held_back_to_fill_a_batch(local):
    read = []

    def trickle():
        yield from LARGE[:2]
        for text in TEXTS * 10:
            time.sleep(0.1)
            read.append(text)
            yield text

    assert next(itertools.islice(local.link(trickle()), 2, None)).mentions
    assert len(read) <= 3
