"""`annotate --ray` on a local cluster of two nodes."""

import json
import subprocess
from pathlib import Path

import psutil
import pyarrow.parquet
import pytest
from ray.cluster_utils import Cluster

from enlaza.cli.distributed import on_this_node
from enlaza.settings import Settings
from support import command, enlaza, eventually

TEXTS = ["Marta Quiroga flew to Lima.", "Marta Quiroga llegó a Pekín.", "他住在北京。"]


@pytest.fixture(scope="module")
def cluster():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # Everything on loopback.
        node = {"num_cpus": 1, "object_store_memory": 10**8, "node_ip_address": "127.0.0.1"}
        nodes = Cluster(initialize_head=True, head_node_args={**node, "include_dashboard": False})
        nodes.add_node(**node)
        yield nodes
        nodes.shutdown()


def test_a_node_that_lacks_the_drivers_cache_uses_its_own(tmp_path, monkeypatch):
    monkeypatch.setenv("ENLAZA_CACHE", "/the/nodes/own")
    assert on_this_node(Settings(cache=tmp_path)).cache == tmp_path
    assert on_this_node(Settings(cache=tmp_path / "elsewhere")).cache == Path("/the/nodes/own")


def actors():
    """The working actors that this test's cluster has started."""
    found = []
    for process in psutil.Process().children(recursive=True):
        try:
            if "_Linker" in (title := " ".join(process.cmdline())) and "submit" in title:
                found.append(process)
        except psutil.Error:
            continue
    return found


def test_the_output_is_that_of_one_process_even_if_a_worker_is_killed(cluster, tmp_path, kb_folder):
    # Padding makes many shards out of little work.
    lines = [json.dumps({"id": n, "text": TEXTS[n % 3] * 6 + " " * 9_000}) for n in range(90)]
    (source := tmp_path / "in.jsonl").write_text("\n".join([*lines, "{broken", lines[0]]))
    alone = enlaza("annotate", source, "--kb", kb_folder)
    arguments = "annotate", source, "--kb", kb_folder, "--ray", cluster.address, "--out"

    with subprocess.Popen(command(*arguments, tmp_path / "out.jsonl")) as process:
        eventually(actors, 180, pause=0.01)[0].kill()
    assert (process.returncode, alone.returncode) == (1, 1)
    assert (tmp_path / "out.jsonl").read_text("utf-8") == alone.stdout

    (tmp_path / "out.jsonl.work").rename(tmp_path / "out.parquet.work")
    rerun = enlaza(*arguments, tmp_path / "out.parquet")
    assert "Linked 0 shards. 9 were already done." in rerun.stderr
    rows = pyarrow.parquet.read_table(tmp_path / "out.parquet").to_pylist()
    for row, line in zip(rows, map(json.loads, alone.stdout.splitlines()), strict=True):
        assert (row["id"], row["error"]) == (line["id"], line.get("error"))
        assert row["mentions"] == [
            {**m, "votes": [], "attributes": []} for m in line.get("mentions", [])
        ]
