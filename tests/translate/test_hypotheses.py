import pytest

from enlaza.document import EntityType
from enlaza.errors import ModelError
from enlaza.inference.marian import Marian
from enlaza.inference.shipped import shipped
from enlaza.kb.entity import Entity
from enlaza.link.profiles import Profiles
from enlaza.settings import Settings
from enlaza.steps import finish
from enlaza.translate.glossary import Glossary, Role, Term
from enlaza.translate.names import NameTranslator
from support import compiled

PER, ORG, GPE, FAC = EntityType.PER, EntityType.ORG, EntityType.GPE, EntityType.FAC
KB = {
    PER: "Oleg Khvostikov,Tariq Qaddumi,Park Sung-hoon,Bogdan Marinovski,Maria Fernandez",
    ORG: "Royal Tongan Air Force,Royal Dutch Air Force,Fisheries Council of Togo,Bank of Mali",
    FAC: "Kolomaka International Airport",
    GPE: "Italy,Jabrouna",
}


@pytest.fixture(scope="module")
def translator():
    return NameTranslator(shipped("translator"), Settings())


@pytest.fixture(scope="module")
def profiles(tmp_path_factory):
    entities = [
        Entity(name, type_, {"en": name})
        for type_, names in KB.items()
        for name in names.split(",")
    ]
    return Profiles(compiled(tmp_path_factory.mktemp("kb"), entities))


def trusts(translator, name, type_, profiles=None):
    return {
        one.text: one.trust for one in finish(translator.hypotheses([(name, type_)], profiles))[0]
    }


@pytest.mark.parametrize(
    ("name", "type_", "english"),
    [
        ("Tribunal Constitucional de Malaui", ORG, "constitutional court of malawi"),
        ("Ministerio de Pesca y Turismo", ORG, "ministry of fisheries and tourism"),
        ("Unión de Mujeres Socialistas", ORG, "union of socialist women"),
        ("Comisión Forestal noruega", ORG, "norwegian forest commission"),
        ("aeropuerto internacional de Tambolo", FAC, "tambolo international airport"),
        ("lago Tambolo", GPE, "lake tambolo"),
        ("Bajo Tambolo", GPE, "lower tambolo"),
        ("馬拉維憲法法院", ORG, "constitutional court of malawi"),
        ("多哥渔业部", ORG, "ministry of fisheries of togo"),
        ("奥斯陆渔业博物馆", FAC, "oslo fisheries museum"),
        ("松冈健太郎", PER, "kentaro matsuoka"),
        ("巴塞罗那", GPE, "barcelona"),
        ("欧阳小明", PER, "ouyang xiaoming"),
    ],
)
def test_a_name_is_translated_part_by_part_without_a_kb(translator, name, type_, english):
    assert next(iter(trusts(translator, name, type_))) == english


@pytest.mark.parametrize(
    ("name", "type_", "english"),
    [
        ("Real Fuerza Aérea de Tonga", ORG, "royal tongan air force"),
        ("汤加皇家空军", ORG, "royal tongan air force"),
        ("多哥渔业委员会", ORG, "fisheries council of togo"),
        ("科洛马卡机场", FAC, "kolomaka international airport"),
        ("Oleg Jvóstikov", PER, "oleg khvostikov"),
        ("Yabruna", GPE, "jabrouna"),
        ("塔里克·加杜米", PER, "tariq qaddumi"),
        ("马里诺夫斯基", PER, "marinovski"),
        ("朴成勋", PER, "park sung hoon"),
    ],
)
def test_the_kbs_name_with_those_parts_or_sounds_is_found(
    translator, profiles, name, type_, english
):
    assert english in [*trusts(translator, name, type_, profiles)][:3]


@pytest.mark.parametrize(
    ("name", "type_", "other"),
    [
        ("Amigos de Italia", ORG, "italy"),
        ("不丹皇家空军", ORG, "royal dutch air force"),
        ("马里奥银行", ORG, "bank of mali"),
        ("Mario Fernández", PER, "maria fernandez"),
        ("Irina Jvóstikova", PER, "oleg khvostikov"),
    ],
)
def test_a_name_that_drops_or_changes_a_part_is_not_trusted(
    translator, profiles, name, type_, other
):
    assert trusts(translator, name, type_, profiles).get(other, 0) < 0.05


def test_the_model_does_not_read_what_the_tables_know(translator, monkeypatch):
    monkeypatch.setattr(Marian, "_pieces", None)
    names = [("埃隆·马斯克", PER), ("Foro Económico Mundial", ORG), ("智利国家图书馆", FAC)]
    assert [found[0].text for found in finish(translator.hypotheses(names))] == [
        "elon musk",
        "world economic forum",
        "national library of chile",
    ]


@pytest.mark.parametrize("name", ["", "…", "de la", "的", "市", "y de Perú y", "北" * 200, "3 队"])
@pytest.mark.parametrize("type_", [PER, ORG, None])
def test_odd_names_give_no_empty_hypothesis(translator, profiles, name, type_):
    found = trusts(translator, name, type_, profiles)
    assert all(text and 0 < trust <= 1 for text, trust in found.items())


def test_a_glossary_is_read_as_a_spreadsheet_saves_it(tmp_path):
    path = tmp_path / "glossary.es.tsv"
    path.write_text("\ufeffterm\tenglish\trole\r\n\t\t\r\nRío \tRiver|-\tNoun\r\n", "utf-8")
    assert Glossary([path]).terms["rio"] == Term(("river", ""), Role.NOUN)


@pytest.mark.parametrize(
    ("row", "cause"), [("río,river,noun", "line 2"), ("río\triver\tx", "role")]
)
def test_a_bad_row_of_a_glossary_is_named(tmp_path, row, cause):
    path = tmp_path / "glossary.es.tsv"
    path.write_text(f"term\tenglish\trole\n{row}\n", "utf-8")
    with pytest.raises(ModelError, match=cause):
        Glossary([path])
