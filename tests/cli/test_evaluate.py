import json
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, enlaza

GOLD = ROOT / "tests/evaluation/gold.jsonl"


def evaluated(*arguments):
    run = enlaza("evaluate", *arguments, "--format", "json")
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def test_the_clients_script_a_server_and_in_process_agree(address, kb_folder):
    script = Path(sys.executable).with_name("enlaza-evaluate")
    light = subprocess.check_output([script, GOLD, "--server", address, "--format", "json"])
    report = evaluated(GOLD, "--server", address)
    assert json.loads(light) == report == evaluated(GOLD, "--kb", kb_folder)
    assert list(report["slices"])[:4] == ["names", "en", "es", "zh"]
    assert {score["f1"] for score in report["slices"]["names"]["scores"].values()} == {1}


@pytest.mark.parametrize(
    ("format_", "name"), [("jsonl", "a.jsonl"), ("tac", "a.tab"), ("nif", "a.ttl")]
)
def test_stored_output_scores_as_the_live_run(tmp_path, address, format_, name):
    output = enlaza("annotate", GOLD, "--server", address, "--format", format_).stdout
    (tmp_path / name).write_text(output, encoding="utf-8")
    (tmp_path / "none.jsonl").touch()
    stored = evaluated(GOLD, "--predictions", tmp_path / "none.jsonl", tmp_path / name)
    assert stored == evaluated(GOLD, "--server", address)


def test_given_mentions_are_scored_by_accuracy(address):
    table = enlaza("evaluate", GOLD, "--server", address, "--given-mentions").stdout
    assert "6 names in 3 documents" in table
    assert "Accuracy in KB" in table


def test_tac_sources_go_from_annotate_to_evaluate(tmp_path, address):
    source = '<post author="Japan"><quote>They left Madrid.</quote>\nThey flew to Lima.</post>'
    (tmp_path / "ENG_1.xml").write_text(source)
    lines = enlaza(
        "annotate", tmp_path / "ENG_1.xml", "--server", address, "--format", "tac"
    ).stdout
    start = source.index("Lima")
    assert [line.split("\t")[2:5] for line in lines.splitlines()] == [
        ["Lima", f"ENG_1:{start}-{start + 3}", "Q2868"]
    ]
    (tmp_path / "gold.tab").write_text(lines)
    report = evaluated(tmp_path / "gold.tab", "--sources", tmp_path, "--server", address)
    assert report["slices"]["names"]["scores"]["NERLC"]["f1"] == 1
    assert "--sources" in enlaza("evaluate", tmp_path / "gold.tab", "--server", address).stderr


def test_a_failed_document_is_missed_reported_and_fails_the_run(tmp_path, address):
    (tmp_path / "g.jsonl").write_bytes(GOLD.read_bytes().replace(b'"lang": "es"', b'"lang": "fr"'))
    run = enlaza("evaluate", tmp_path / "g.jsonl", "--server", address, "--format", "html")
    assert run.returncode == 1
    assert "'es' failed" in run.stderr
    assert "missed (2)" in run.stdout
    assert "UNSUPPORTED_LANGUAGE" in run.stdout


def test_predictions_for_other_documents_are_refused(tmp_path):
    (tmp_path / "p.jsonl").write_text('{"id": "other", "mentions": []}')
    run = enlaza("evaluate", GOLD, "--predictions", tmp_path / "p.jsonl")
    assert (run.returncode, run.stdout) == (1, "")
    assert "such as 'other'" in run.stderr


def test_queries_of_2011_are_found_by_name_and_other_names_do_not_count(tmp_path, address):
    source = "<DOC><DOCID> Lima_1 </DOCID><TEXT>From Japan they flew to Lima.</TEXT></DOC>"
    (tmp_path / "Lima_1.sgm").write_text(source)
    query = '<query id="EL_1"><name>Lima</name><docid>Lima_1</docid></query>'
    (tmp_path / "queries.xml").write_text(f"<kbpentlink>{query}</kbpentlink>")
    (gold := tmp_path / "links.tab").write_text("EL_1\tQ2868\tGPE\tNO\tNW\n")
    (tmp_path / "run").mkdir()
    (answers := tmp_path / "run/answers.tab").write_text("EL_1\tNIL1\t0.5\n")
    assert evaluated(gold, "--sources", tmp_path, "--server", address)["mistakes"] == {}
    stored = evaluated(gold, "--sources", tmp_path, "--predictions", answers)
    assert stored["mistakes"] == {"in the KB, but left NIL": 1}
    assert "--sources" in enlaza("evaluate", gold, "--predictions", answers).stderr


def test_a_report_opens_in_plain_words_and_then_gives_the_errors(tmp_path):
    (tmp_path / "p.jsonl").write_bytes(GOLD.read_bytes().replace(b"Q956", b"Q1"))
    report = enlaza("evaluate", GOLD, "--predictions", tmp_path / "p.jsonl").stdout
    parts = "of the links made are right", "wrong entity", "(Q1, not Q956)", "B-Cubed"
    places = [report.index(part) for part in parts]
    assert places == sorted(places)
