import subprocess
import sys
from importlib.metadata import version

import pandas
import pytest

import enlaza
import support
from enlaza.document import Document as Text
from enlaza.document import Language
from enlaza.errors import EnlazaError, NotFoundError, SettingError
from enlaza.pipeline import LinkOptions
from enlaza.settings import settings_from
from enlaza.steps import finish
from enlaza_client import Document
from enlaza_client.formats.jsonl import result_line

TEXTS = ["They flew from Madrid to Beijing.", "他住在北京。"]


def test_the_library_answers_as_a_server_does(kb_folder, client, tmp_path):
    with enlaza.load(str(kb_folder), collections=tmp_path, workers=1) as nlp:
        assert [*nlp.link(TEXTS)] == [*client.link(TEXTS)]
        assert [*nlp.recognize(TEXTS)] == [*client.recognize(TEXTS)]
        assert nlp.cluster(TEXTS) == client.cluster(TEXTS)
        assert nlp.info() == client.info()
        with pytest.raises(NotFoundError):
            nlp.get_cluster("nothing", "Q956")
    with pytest.raises(EnlazaError, match="closed"):
        nlp.link(TEXTS)


def test_a_link_comes_with_its_rows_attributes_and_any_id_that_is_not_nil(tmp_path):
    city = support.entity("NILE-2", "GPE", 0, "Madrid", attributes={"Owner": "Ann"})
    support.compiled(tmp_path / "kb", [city])
    with enlaza.load(tmp_path / "kb", workers=1) as nlp:
        document = Document("d", "They flew to Madrid.", "en")
        (result,) = nlp.link([document])
        (cluster,) = nlp.cluster([(document, result)]).clusters
    assert {(m.kb_id, *m.attributes.items()) for m in {*result.mentions}} == {
        ("NILE-2", ("Owner", "Ann"))
    }
    assert (cluster.kb_id, cluster.members[0].mention.attributes) == ("NILE-2", {"Owner": "Ann"})
    assert '"attributes":{"Owner":"Ann"}' in result_line(Document(result.id, ""), result)


def test_importing_it_loads_no_other_package():
    code = "import sys; old = {*sys.modules}; import enlaza; print(*{*sys.modules} - old)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names == {"enlaza"}


def test_the_command_gives_its_version():
    assert support.enlaza("--version").stdout == f"enlaza {version('enlaza')}\n"


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"rankr": "neural"}, "no setting 'rankr'; there are kb, "),
        ({"ranker": "deep"}, "must be 'features' or 'neural'"),
        ({"kb": 5}, "a folder's path"),
        ({"workers": 0}, "from 1 up"),
        ({"without": [1]}, "a list of names"),
    ],
)
def test_a_wrong_setting_is_refused_with_what_it_may_be(setting, message):
    with pytest.raises(SettingError, match=message):
        enlaza.load(**setting)


def test_a_setting_that_can_be_repeated_takes_one_name_or_several():
    settings = settings_from(without="dice,nominals", translator=["es=apertium", "zh=a,b"])
    assert settings.without == ("dice", "nominals")
    assert settings.translators == ("es=apertium", "zh=a,b")


def test_the_pipeline_clusters_plain_documents(pipeline):
    documents = [Text("a", TEXTS[0], Language.EN), Text("b", TEXTS[1], Language.ZH)]
    linked = [finish(pipeline.link(document, LinkOptions())) for document in documents]
    largest = finish(pipeline.cluster(linked)).clusters[0]
    assert (largest.id, [member.text for member in largest.members]) == (
        "Q956",
        ["Beijing", "北京"],
    )


def test_one_string_is_one_document(local):
    (result,) = local.link(TEXTS[0])
    assert [mention.kb_id for mention in result.mentions] == ["Q2807", "Q956"]
    assert [*local.link(Document(result.id, TEXTS[0]))] == [result]


def test_strings_of_separate_calls_do_not_replace_each_other_in_a_collection(local):
    for text in (*TEXTS, TEXTS[0]):
        local.cluster([text], collection="news")
    assert local.collections() == {"news": 2}


def test_a_repeated_string_is_clustered_twice(local):
    twice = [TEXTS[1]] * 2
    for given in (twice, zip(twice, local.link(twice), strict=True)):
        clustering = local.cluster(given)
        assert clustering.errors == [None, None]
        assert len({member.document_id for member in clustering.clusters[0].members}) == 2


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (Document(7, "Lima"), "id must be a string, not int"),
        (Document(None, "Lima"), "id must be a string, not None"),
        (Document("a", None), "text must be a string, not None"),
        (Document("a", float("nan")), "text must be a string, not float"),
        (None, "a string or a Document, not None"),
        (b"Lima", "a string or a Document, not bytes"),
        (("a", "Lima"), "a string or a Document, not tuple"),
    ],
)
def test_a_bad_document_fails_alone(local, client, bad, message):
    for door in (local, client):
        errors = [result.error for result in door.link([TEXTS[0], bad, TEXTS[1]])]
        assert errors == door.cluster([TEXTS[0], bad, TEXTS[1]]).errors
        assert [error and error.code for error in errors] == [None, "INVALID_ARGUMENT", None]
        assert message in errors[1].message


def test_the_package_gives_its_version():
    assert enlaza.__version__ == version("enlaza")
    assert not hasattr(enlaza, "version")


def test_starter_means_the_starter_kb_unless_a_folder_is_called_so(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert settings_from(kb="starter").kb is None
    (tmp_path / "starter").mkdir()
    assert settings_from(kb="starter").kb.name == "starter"


def test_a_table_is_refused_and_its_column_is_read(local):
    table = pandas.DataFrame({"text": TEXTS}, index=["columns", "rows"])
    for call in (local.link, local.recognize, local.cluster):
        with pytest.raises(TypeError, match="pass its column"):
            [*call(table)]
    assert [result.text for result in local.link(table["text"])] == TEXTS


@pytest.mark.parametrize("options", [{"min_confidence": 0.5}, TEXTS[1]])
def test_options_of_another_type_are_refused(local, options):
    for call in (local.link, local.cluster, local.relink):
        with pytest.raises(TypeError, match=r"Options\("):
            call(TEXTS[0], options)


def test_a_mention_that_is_no_span_fails_its_document(local):
    bad, good = local.link([Document("a", "Lima", mentions=[(0, 4)]), TEXTS[0]])
    assert "must be a Span(start, end), not tuple" in bad.error.message
    assert good.error is None
