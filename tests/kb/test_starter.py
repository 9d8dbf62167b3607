import pycountry
import pytest

from enlaza.kb.sources.starter.glosses import read_gloss
from enlaza.link.candidates.search import search_entities
from enlaza.link.profiles import Profiles
from enlaza.loading import open_kb
from enlaza.names.keys import name_key
from enlaza.settings import Settings


@pytest.fixture(scope="module")
def starter():
    return open_kb(Settings())


def best(kb, name):
    return search_entities(Profiles(kb), name, 1)[0]


@pytest.mark.parametrize(
    ("names", "id_", "type_"),
    [
        (["China", "中国", "中國"], "Q148", "GPE"),
        (["United States", "Estados Unidos", "美国", "USA"], "Q30", "GPE"),
        (["Beijing", "Pekín", "北京", "北京市"], "iso3166:CN-BJ", "GPE"),
        (["Singapore", "Singapur", "新加坡"], "Q334", "GPE"),
        (["United Nations", "Naciones Unidas", "联合国"], "Q1065", "ORG"),
        (["Microsoft", "微软"], "enwiki:Microsoft", "ORG"),
        (["Barack Obama", "奥巴马"], "cedict:Barack Obama", "PER"),
        (["Temple of Heaven", "天坛"], "cedict:Temple of Heaven", "FAC"),
    ],
)
def test_what_several_packages_know_is_one_entity(starter, names, id_, type_):
    assert {(best(starter, name).id, best(starter, name).type) for name in names} == {(id_, type_)}


@pytest.mark.parametrize(
    "names", [("Mexico", "Mexico City"), ("纽约州", "纽约市"), ("格鲁吉亚", "佐治亚州")]
)
def test_near_namesakes_stay_apart(starter, names):
    assert len({best(starter, name).id for name in names}) == 2


def test_every_country_is_there(starter):
    assert [c.name for c in pycountry.countries if not starter.lookup(name_key(c.name), 1)] == []


@pytest.mark.parametrize(
    ("chinese", "sense", "expected"),
    [
        ("某某", "Ann Example (1901-1990), poet", (["Ann Example"], "PER")),
        ("某某河", "Example river in Yunnan", (["Example River"], "LOC")),
        ("某某银行", "Bank of Examples (BOE)", (["Bank of Examples", "BOE"], "ORG")),
        ("某某", "Example (name)", None),
        ("某某犬", "Example terrier", None),
    ],
)
def test_a_gloss_gives_a_name_and_a_type(chinese, sense, expected):
    gloss = read_gloss(chinese, [sense])
    assert (gloss and (gloss.names, gloss.type)) == expected
