from dataclasses import replace

import pytest

from enlaza.document import EntityType
from enlaza.inference.marian import Marian
from enlaza.inference.shipped import shipped
from enlaza.kb.entity import Entity
from enlaza.library import Enlaza
from enlaza.link.profiles import Profiles
from enlaza.link.query import Name, Origin
from enlaza.settings import Settings
from enlaza.steps import finish
from enlaza.translate.names import NameTranslator
from enlaza.translate.path import Translation
from enlaza.translate.rescoring import near_names
from enlaza.translate.translator import English
from enlaza_client import Document, Options
from support import compiled, link, linked_id, with_kb

NAMES = "Yevgeny Primakov,Igor Sergeyev,Ministry of Public Security,United Nations,Zeng Xiaolin"


@pytest.fixture(scope="module")
def english(pipeline, tmp_path_factory):
    """A user's list, in English only."""
    entities = [Entity(name, labels={"en": name}) for name in NAMES.split(",")]
    return with_kb(pipeline, compiled(tmp_path_factory.mktemp("kb"), entities))


@pytest.mark.parametrize(
    ("lang", "text", "name", "kb_id"),
    [
        ("zh", "公安部今天发布通知。", "公安部", "Ministry of Public Security"),
        ("zh", "聯合國今天開會。", "聯合國", "United Nations"),
        ("zh", "叶夫根尼·普里马科夫访问北京。", "叶夫根尼·普里马科夫", "Yevgeny Primakov"),
        ("zh", "经理曾小林说。", "曾小林", "Zeng Xiaolin"),
        ("zh", "经理王小林说。", "王小林", None),
        ("es", "Habló en las Naciones Unidas.", "Naciones Unidas", "United Nations"),
        ("es", "El ministro Ígor Sergueyev habló.", "Ígor Sergueyev", "Igor Sergeyev"),
        ("es", "La ministra Marta Quiroga habló.", "Marta Quiroga", None),
    ],
)
def test_a_name_finds_its_english_entity(english, lang, text, name, kb_id):
    assert linked_id(english, text, name, lang) == kb_id


def test_a_surname_alone_finds_its_candidate(english):
    _, translated = link(english, "普里马科夫访问北京。", "普里马科夫", "zh", explain=True).votes
    assert translated.candidates[0].kb_id == "Yevgeny Primakov"


@pytest.mark.parametrize(
    ("miss", "name"),
    [
        ("yevgeni primakoff", "yevgeny primakov"),
        ("igor serkeyev", "igor sergeyev"),
    ],
)
def test_a_near_miss_is_steered_to_the_kbs_name(english, miss, name):
    assert [*near_names(Profiles(english.linker.kb), [miss], {miss: 0.5}, True)] == [name]


def test_fallback_does_not_link_again_what_english_writes_the_same_way(english):
    def paths(mode):
        found = link(english, "Vive en Ayllón.", "Ayllón", "es", explain=True, translation=mode)
        return [vote.path for vote in found.votes]

    assert paths(Translation.FALLBACK) == ["native"]
    assert paths(Translation.ALWAYS) == ["native", "translated"]


def test_the_batch_and_the_cache_never_change_a_translation(pipeline, monkeypatch):
    names = [
        (name, EntityType.PER) for name in "普里马科夫 卡普亚 阿巴库莫夫 Sergueyev 基普林 x".split()
    ]
    fresh = NameTranslator(shipped("translator"), Settings())
    alone = [finish(fresh.hypotheses([name]))[0] for name in names]
    assert (
        finish(NameTranslator(shipped("translator"), Settings()).hypotheses(names[::-1] * 2))[:6]
        == alone[::-1]
    )
    monkeypatch.setattr(Marian, "_pieces", None)
    assert finish(fresh.hypotheses(names)) == alone


class Broken:
    names_a_step = 8

    def __init__(self, answer):
        self.answer = answer

    def translate(self, queries, *_):
        yield
        return self.answer(queries)


@pytest.mark.parametrize(
    "answer",
    [
        lambda queries: 1 / 0,
        lambda queries: [],
        lambda queries: [English(())] * len(queries),
        lambda queries: [English((Name(" ", Origin.MODEL),))] * len(queries),
    ],
)
def test_a_broken_translator_costs_only_its_vote_and_the_reply_says_so(pipeline, answer):
    client = Enlaza(replace(pipeline, translator=Broken(answer)), Settings())
    (result,) = client.link([Document("", "他住在北京。")], Options("always", explain=True))
    assert [(m.kb_id, [vote.path for vote in m.votes]) for m in result.mentions] == [
        ("Q956", ["native"])
    ]
    assert "failed on 1 of the names" in result.warnings[0]
