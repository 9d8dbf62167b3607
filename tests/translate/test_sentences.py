import shutil
import warnings
from dataclasses import replace

import pytest

from benchmarks.replay import projection
from enlaza.document import Language
from enlaza.errors import ModelError
from enlaza.inference import marian
from enlaza.inference.shipped import shipped
from enlaza.inference.weights import WEIGHTS
from enlaza.loading import load_pipeline
from enlaza.settings import Settings
from enlaza.training.recipes import read_recipe
from enlaza.training.translator.train import Recipe
from enlaza.translate import engines
from enlaza.translate.projection import projected
from enlaza.translate.sentences import SentenceTranslator
from support import link, needs


@pytest.mark.parametrize(
    ("sentence", "translations", "found"),
    [
        ("He met Primakov's aide.", ["primakoff"], "Primakov"),
        (
            "The Ministry of Public Security said so.",
            ["public security ministry"],
            "Ministry of Public Security",
        ),
        ("From New York to York.", ["york"], "York"),
        ("She left the U.S. in May.", ["us"], "U.S"),
        ("He flew to Iraq.", ["lebanon"], None),
        ("", ["lima"], None),
    ],
)
def test_a_mention_is_found_by_its_translations(sentence, translations, found):
    assert projected(sentence, translations) == found


class Engine:
    def __init__(self, answer):
        self.translate = lambda texts: [*map(answer, texts)]


def through(pipeline, answer):
    translator = SentenceTranslator({Language.ES: Engine(answer)}, pipeline.names)
    arguments = "Hola. Viajó a Alemania ayer.", "Alemania", "es"
    return link(replace(pipeline, translator=translator), *arguments, explain=True)


def test_a_mention_is_linked_in_its_translated_sentence(pipeline):
    mention = through(
        pipeline, {"Viajó a Alemania ayer.": "She went to Germany.", "Alemania": ""}.get
    )
    assert (mention.link.kb_id, mention.votes[1].name) == ("Q183", "Germany")


@pytest.mark.parametrize(
    "answer", [lambda _: "", lambda _: "Germany " * 99, lambda _: "It rained."]
)
def test_silence_a_loop_or_a_lost_mention_is_no_vote(pipeline, answer):
    assert [vote.path for vote in through(pipeline, answer).votes] == ["native"]


def test_real_apertium_translates_spanish_and_leaves_chinese_to_the_names(kb_folder):
    needs(shutil.which("apertium"), "apertium and apertium-eng-spa")
    pipeline = load_pipeline(Settings(kb=kb_folder, translators=("apertium",)))
    spanish = link(pipeline, "Viajó a Londres [con] $(echo) ayer.", "Londres", "es", explain=True)
    assert (spanish.link.kb_id, spanish.votes[1].name) == ("Q84", "London")
    assert link(pipeline, "他住在伦敦。", "伦敦", "zh").link.kb_id == "Q84"


@pytest.fixture(scope="module")
def marian_folder(tmp_path_factory):
    """Our name translator, saved as OPUS-MT's models are."""
    folder, ours = tmp_path_factory.mktemp("marian"), shipped("translator")
    shape = read_recipe(ours / "recipe.toml", Recipe).shape
    with warnings.catch_warnings(action="ignore"):
        for part in marian.as_transformers(shape, ours / "names.spm", ours / WEIGHTS, folder):
            part.save_pretrained(folder / "model")
    return folder / "model"


def test_opus_mt_is_converted_once_and_translates_within_its_steps(
    tmp_path, marian_folder, monkeypatch
):
    monkeypatch.setattr(engines, "_OPUS_MT", dict.fromkeys(engines._OPUS_MT, str(marian_folder)))
    settings = Settings(cache=tmp_path, translators=("opus-mt", "zh=names"))
    ((lang, engine),) = engines.load_engines(settings).items()
    assert (lang, engine.translate(["naciones unidas"])) == (Language.ES, ["united nations"])
    monkeypatch.setattr(marian, "_write", None)
    monkeypatch.setattr(engines, "_MAX_STEPS", 2)
    assert "nations" not in engines.load_engines(settings)[lang].translate(["naciones unidas"])[0]


@pytest.mark.parametrize("choice", ["{}", "zh=apertium"])
def test_a_translator_that_cannot_load_stops_the_start(tmp_path, choice):
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(ModelError, match=r"is a bert model|no Chinese"):
        engines.load_engines(
            Settings(cache=tmp_path / "cache", translators=(choice.format(tmp_path),))
        )


@pytest.mark.parametrize(("lang", "least"), [("es", 0.65), ("zh", 0.55)])
def test_most_mentions_are_carried_into_human_translations(pipeline, data, lang, least):
    found = projection(pipeline, data, Language(lang), documents=8)
    assert found.names > 60
    assert found.right > least * found.names
