import re
import subprocess
import sys
import time

from enlaza_client import Client, Document
from support import ROOT, command, enlaza, served


def offline(tmp_path):
    return {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "no-hub")}


def test_a_killed_setup_and_a_damaged_cache_are_mended_and_then_no_network_is_needed(tmp_path):
    cache = tmp_path / "cache"
    with subprocess.Popen(command("setup", "--cache", cache)) as killed:
        while not any(cache.glob("tagger-*.partial/*")):
            assert killed.poll() is None
            time.sleep(0.02)
        killed.kill()
    setup = enlaza("setup", "--cache", cache)
    assert setup.returncode == 0
    assert "Using the starter KB" in setup.stderr
    assert not any(cache.glob("*.partial"))

    (names,) = cache.glob("dictionary-*/names.json")
    names.write_bytes(names.read_bytes()[:1_000])
    with served("--cache", cache, env=offline(tmp_path)) as (_, address), Client(address) as client:
        (result,) = client.link([Document("d", "他住在中国。")])
    assert result.mentions[0].kb_id == "Q148"


def test_a_first_start_with_no_network_says_what_to_do(tmp_path, kb_folder):
    run = enlaza("serve", "--kb", kb_folder, "--cache", tmp_path, env=offline(tmp_path))
    assert run.returncode == 1
    assert "--base-model" in run.stderr
    assert "Traceback" not in run.stderr


def test_the_demo_shows_three_languages_a_translation_and_a_nil_cluster():
    demo = [sys.executable, ROOT / "examples/demo.py"]
    shown = subprocess.run(demo, capture_output=True, encoding="utf-8", check=True)
    assert not re.search("Warning|Traceback", shown.stderr)
    clusters = shown.stdout.partition("Cluster\n")[2].split("\n\n")

    def documents(cluster):
        return set(re.findall(r"^  (\S+)", cluster, re.MULTILINE))

    assert any({id_[:2] for id_ in documents(c)} == {"en", "es", "zh"} for c in clusters)
    assert any("(translated, " in cluster for cluster in clusters)
    assert any(", NIL" in cluster and len(documents(cluster)) > 1 for cluster in clusters)
