import csv
import gzip
import io
import json
import os
import subprocess

import pyarrow.parquet

from benchmarks.files import as_csv, as_docx, as_html, as_pdf, as_rss
from enlaza_client.formats.results import replacing
from enlaza_client.inputs import id_of_text
from support import command, enlaza

TEXT = "Ayer viajó a Pekín."
ROWS = [{"id": "r1", "text": TEXT, "date": "14/03/2026", "desk": "world"}]


def parsed(run):
    assert run.returncode == 0, run.stderr
    return [json.loads(line) for line in run.stdout.splitlines()]


def test_a_folders_output_carries_the_text_that_its_offsets_refer_to(tmp_path, address):
    for suffix, write in {"csv": as_csv, "docx": as_docx, "html": as_html, "pdf": as_pdf}.items():
        (tmp_path / f"a.{suffix}").write_bytes(write(ROWS))
    (tmp_path / "feeds").mkdir()
    (tmp_path / "feeds/a.xml").write_bytes(as_rss([{"id": "f1", "text": TEXT}]))
    lines = parsed(enlaza("annotate", tmp_path, "--server", address))
    paths = [str(tmp_path / f"a.{suffix}") for suffix in ("docx", "html", "pdf")]
    assert [line["id"] for line in lines] == ["r1", *paths, "f1"]
    assert (lines[0]["date"], lines[0]["metadata"]) == ("2026-03-14", {"desk": "world"})
    for line in lines:
        (mention,) = line["mentions"]
        assert (line["text"][mention["start"] : mention["end"]], mention["kb_id"]) == (
            "Pekín",
            "Q956",
        )


def test_standard_input_can_be_text_in_any_encoding(address):
    arguments = command("annotate", "-", "--encoding", "gb18030", "--server", address)
    line = json.loads(subprocess.check_output(arguments, input="他住在北京。".encode("gb18030")))
    assert (line["id"], line["text"]) == (id_of_text("他住在北京。"), "他住在北京。")
    assert line["mentions"][0]["kb_id"] == "Q956"


def test_a_folder_can_take_its_own_redirected_output(tmp_path, address):
    (tmp_path / "a.csv").write_bytes(as_csv(ROWS))
    with (tmp_path / "out.jsonl").open("wb") as out:
        arguments = command("annotate", tmp_path, "--no-cluster", "--server", address)
        subprocess.run(arguments, stdout=out, check=True, timeout=120)
    assert len((tmp_path / "out.jsonl").read_bytes().splitlines()) == 1


def test_csv_has_a_row_for_each_mention_and_no_formula(tmp_path, address):
    line = json.dumps({"id": "=1+1", "text": '@ann flew from "Lima" to Japan.', "desk": "北"})
    enlaza("annotate", "-", "--server", address, "--out", tmp_path / "o.csv", stdin=line)
    content = (tmp_path / "o.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")
    rows = [*csv.DictReader(io.StringIO(content.decode("utf-8-sig")))][-2:]
    assert [(row["document_id"], row["text"], row["kb_id"]) for row in rows] == [
        ("'=1+1", "Lima", "Q2868"),
        ("'=1+1", "Japan", "Q17"),
    ]
    assert rows[0]["context"] == '\'@ann flew from "Lima" to Japan.'
    assert json.loads(rows[0]["metadata"]) == {"desk": "北"}


def test_the_suffix_of_out_decides_or_is_refused(tmp_path, address):
    (tmp_path / "a.csv").write_bytes(as_csv(ROWS))
    arguments = "annotate", tmp_path / "a.csv", "--server", address, "--out"
    runs = [enlaza(*arguments, tmp_path / name) for name in ("o.xlsx", "o.jsonl.gz", "o.parquet")]
    assert [run.returncode for run in runs] == [2, 0, 0]
    assert "suffix .xlsx" in runs[0].stderr
    assert not (tmp_path / "o.xlsx").exists()
    assert json.loads(gzip.decompress((tmp_path / "o.jsonl.gz").read_bytes()))["text"] == TEXT
    (row,) = pyarrow.parquet.read_table(tmp_path / "o.parquet").to_pylist()
    assert (row["text"], row["metadata"]) == (TEXT, [("desk", "world")])


def test_a_collection_stores_a_rows_date_and_the_metadata_that_fits(tmp_path, address, client):
    (tmp_path / "a.csv").write_bytes(as_csv([ROWS[0] | {"html": "x" * 20_000}]))
    run = enlaza("annotate", tmp_path / "a.csv", "--server", address, "--collection", "rows")
    assert "html" in parsed(run)[0]["metadata"]
    assert "'html' is too long" in run.stderr
    stored = client.get_document("rows", "r1").document
    client.delete_collection("rows")
    assert (stored.date, stored.metadata) == ("2026-03-14", {"desk": "world"})


def test_names_only_leaves_out_the_nominals_and_nothing_else(address):
    text = "The president said that the company would leave the city. Barack Obama flew to Lima."
    arguments = "annotate", "-", "--server", address, "--no-cluster"
    (every,), (names,) = (
        parsed(enlaza(*arguments, *flag, stdin=text)) for flag in ([], ["--names-only"])
    )
    assert (
        every["mentions"]
        != names["mentions"]
        == [m for m in every["mentions"] if m["kind"] == "NAM"]
    )


def test_rows_without_text_are_pointed_out_once(tmp_path, address):
    (table := tmp_path / "a.csv").write_text("id,headline,text\n1,Rain,Wet.\n2,Sun,\n3,Fog,\n")
    run = enlaza("annotate", table, "--server", address)
    assert [line["id"] for line in parsed(run)] == ["1", "2", "3"]
    assert run.stderr.count("has no text in 'text'") == 1
    assert "line 3" in run.stderr


def test_a_missing_folder_for_the_output_is_named(tmp_path, address):
    out = tmp_path / "reports/a.csv"
    run = enlaza("annotate", "-", "--out", out, "--server", address, stdin=TEXT)
    assert (run.returncode, f"there is no folder {out.parent}" in run.stderr) == (1, True)


def test_output_goes_into_a_named_pipe_and_does_not_replace_it(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with replacing(pipe) as out:
            out.write(b"line")
        assert (reader.read(), pipe.is_fifo()) == (b"line", True)
