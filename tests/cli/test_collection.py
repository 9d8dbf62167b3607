import gzip
import json

import pytest
from typer.testing import CliRunner

from collection_support import Desk
from enlaza.cli import app
from enlaza.errors import InvalidArgumentError, NotFoundError
from enlaza_client.formats.labelled import read_labelled
from support import enlaza

TEXTS = {"a": "Yevgeny Primakov flew to Lima.", "b": "普里马科夫今天讲话。"}


def test_a_collection_is_stored_exported_and_then_linked_to(tmp_path, kb_folder):
    def run(*arguments, stdin=None):
        settings = {"ENLAZA_COLLECTIONS": str(tmp_path / "kept"), "ENLAZA_KB": str(tmp_path / "kb")}
        done = enlaza(*arguments, stdin=stdin, env=settings)
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()], done.stderr

    def add(**texts):
        lines = "\n".join(json.dumps({"id": id_, "text": text}) for id_, text in texts.items())
        results, log = run("annotate", "-", "--collection", "news", stdin=lines)
        return [result["mentions"][0] for result in results], log

    run("kb", "build", "--base", kb_folder, "--out", tmp_path / "kb")
    (nil,) = {mention["cluster_id"] for mention in add(**TEXTS)[0]}
    assert run("collection", "list")[0] == [{"name": "news", "documents": 2}]
    assert [one["id"] for one in run("collection", "clusters", "news", "--nil")[0]] == [nil]

    run("collection", "export", "news", "--out", tmp_path / "new.jsonl")
    record = json.loads((tmp_path / "new.jsonl").read_text("utf-8"))
    assert record["labels"] == {"en": "Yevgeny Primakov", "zh": "普里马科夫"}
    run("kb", "add", tmp_path / "new.jsonl")
    (mention,), log = add(c="Yevgeny Primakov plays chess.")
    assert mention["kb_id"] == mention["cluster_id"] == record["id"]
    assert f"{nil} is now {record['id']}" in log

    run("collection", "remove", "news", "a")
    ((shown,), _) = run("collection", "show", "news", nil)
    assert [member["document_id"] for member in shown["members"]] == ["b", "c"]
    run("collection", "delete", "news")
    assert not (tmp_path / "kept/news.sqlite").exists()


def test_an_editor_asks_corrects_exports_and_copies(tmp_path, pipeline, kb_folder):
    def run(command, *arguments):
        settings = {"ENLAZA_COLLECTIONS": str(tmp_path), "ENLAZA_KB": str(kb_folder)}
        given = ["collection", command, "news", *map(str, arguments)]
        done = CliRunner().invoke(app, given, env=settings, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    def values(key, *arguments):
        return [json.loads(line)[key] for line in run(*arguments).splitlines()]

    desk = Desk(pipeline, tmp_path)
    desk.keep_text = True
    texts = "[Ann Lee=Q76] flew to [Lima/GPE=Q2868].", "[Ann Lee=Q76] sang.", "[Bob Ray] sang."
    nil = desk.send(
        *(desk.marked(str(n), text, date=f"2026-03-0{n}") for n, text in enumerate(texts, 1))
    )["3"]
    ranking = "clusters", "--sort", "mentions", "--type", "per"
    assert values("id", *ranking, "--limit", 1) == ["Q76"]
    assert values("id", *ranking, "--since", "2026-03-03") == [nil]
    assert values("id", "related", "Q76") == ["Q2868"]
    assert values("date", "timeline", "Q76") == ["2026-03-01", "2026-03-02"]
    assert "[Ann Lee] flew to Lima." in run("show", "Q76", "--format", "table")
    assert "Lima" in run("document", "1", "--format", "table")

    (apart,) = values("result_id", "split", "Q76", "1")
    assert values("result_id", "link", apart, "Q41421") == ["Q41421"]
    assert values("result_id", "merge", nil, "Q76") == ["Q76"]
    run("corrections", "--undo", 3)
    assert values("action", "corrections") == ["split", "link"]
    assert "Q41421" in (listed := run("corrections", "--format", "table")) and "('" not in listed
    assert "nothing found" in run("clusters", "--name", "Nobody", "--format", "table")
    run("export", "--gold", "--out", tmp_path / "gold.jsonl")
    (gold,) = read_labelled(tmp_path / "gold.jsonl")
    assert [(m.kb_id, m.optional) for m in gold.mentions] == [("Q41421", False), ("Q2868", True)]

    desk.add(more="The [Supreme Court/ORG] sat.")
    assert values("labels", "export") == [{"en": "Bob Ray"}]
    run("export", "--out", tmp_path / "new.jsonl.gz")
    assert gzip.decompress((tmp_path / "new.jsonl.gz").read_bytes()).decode() == run("export")
    assert "no date" in run(
        "timeline", desk.add(undated="[Cy Fox] sang.")["undated"], "--format", "table"
    )

    run("copy", "--to", tmp_path / "copy")
    assert Desk(pipeline, tmp_path / "copy").clusters() == desk.clusters()


@pytest.fixture
def command(tmp_path, pipeline, kb_folder):
    """Runs `enlaza collection` on three documents, and gives its lines."""

    def run(name, *arguments):
        settings = {"ENLAZA_COLLECTIONS": str(tmp_path), "ENLAZA_KB": str(kb_folder)}
        given = ["collection", name, "news", *arguments]
        done = CliRunner().invoke(app, given, env=settings, catch_exceptions=False)
        return [json.loads(line) for line in done.stdout.splitlines()]

    Desk(pipeline, tmp_path).add(
        a="[Inés Roca=Q76] flew to [Lima/GPE=Q2868].",
        b="[Inés Roca=Q76] sang.",
        c="[Bob Ray] sang.",
    )
    return run


def test_a_name_stands_for_the_one_cluster_that_has_it(command):
    assert command("show", "ines roca")[0]["id"] == "Q76"
    assert [one["id"] for one in command("related", "利马")] == ["Q76"]
    assert command("timeline", "Bob Ray")[0]["mention_count"] == 1
    assert command("link", "Bob Ray", "Q41421")[0]["result_id"] == "Q41421"
    assert command("merge", "Q76", "Bob Ray")[0]["arguments"] == ["Q41421"]


def test_a_shared_or_partial_name_corrects_nothing_and_lists_the_ids(command):
    with pytest.raises(InvalidArgumentError, match=r"(?s)no cluster is named 'Roca'.*Q76"):
        command("link", "Roca", "NIL")
    (split,) = command("split", "Inés Roca", "b")
    with pytest.raises(InvalidArgumentError, match=rf"(?s)2 clusters.*Q76.*{split['result_id']}"):
        command("link", "Inés Roca", "NIL")
    for nobody in ("Cy Fox", "", "?"):
        with pytest.raises(NotFoundError, match="has no cluster"):
            command("link", nobody, "NIL")
    assert len(command("corrections")) == 1


def test_a_name_stands_for_a_cluster_through_a_server(client, address):
    client.cluster(["It rained in Lima."], collection="by-name")
    shown = enlaza("collection", "show", "by-name", "Lima", "--server", address)
    assert json.loads(shown.stdout)["id"] == "Q2868"


def test_an_unknown_id_names_the_command_that_finds_the_right_one(command):
    with pytest.raises(NotFoundError, match="enlaza kb search"):
        command("link", "Bob Ray", "Michael Jordan")
    with pytest.raises(NotFoundError, match="enlaza collection documents"):
        command("remove", "a.txt")
    assert [one["id"] for one in command("documents")] == ["a", "b", "c"]
    assert len(command("documents", "--limit", "2")) == 2


def test_a_document_from_another_file_is_replaced_only_on_request(tmp_path, address):
    def annotate(folder, *options):
        (file := tmp_path / folder / "story.xml").parent.mkdir(exist_ok=True)
        file.write_text(f"<DOC><TEXT>News from {folder}.</TEXT></DOC>")
        return enlaza("annotate", file, "--collection", "files", "--server", address, *options)

    assert annotate("a").returncode == 0
    refused = annotate("b")
    assert (refused.returncode, str(tmp_path / "a/story.xml") in refused.stderr) == (1, True)
    assert '--id-field ""' in refused.stderr
    assert "Replaced 1 of the collection's documents: 'story'" in annotate("b", "--replace").stderr


def test_a_file_is_stored_once_by_whatever_path_it_is_named(tmp_path, address, monkeypatch):
    def ids(*paths):
        given = ["annotate", *map(str, paths), "--collection", "paths", "--server", address]
        done = CliRunner().invoke(app, given, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return [json.loads(line)["id"] for line in done.stdout.splitlines()]

    for day in ("monday", "tuesday"):
        (tmp_path / day).mkdir()
        (tmp_path / day / "a.txt").write_text("It rained in Lima.")
    monkeypatch.chdir(tmp_path)
    assert ids("monday") == ids(tmp_path / "monday") == ["monday/a.txt"]
    monkeypatch.chdir(tmp_path / "monday")
    assert ids("a.txt", "../tuesday") == ["monday/a.txt", "../tuesday/a.txt"]


@pytest.mark.parametrize("name", ["new.csv", "new.XLSX"])
def test_export_does_not_pass_json_off_as_a_spreadsheet(tmp_path, name):
    given = ["collection", "export", "news", "--out", str(tmp_path / name)]
    done = CliRunner().invoke(app, given, env={"ENLAZA_COLLECTIONS": str(tmp_path)})
    assert (done.exit_code, "JSON Lines" in done.output) == (2, True)
