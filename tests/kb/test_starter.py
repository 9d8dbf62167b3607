import pycountry
import pytest

from enlaza.categories import Category
from enlaza.inference.shipped import shipped
from enlaza.kb.sources.files import read_entities
from enlaza.kb.sources.starter.glosses import read_gloss
from enlaza.kb.sources.starter.well_known import read_well_known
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
        (["Beijing", "Pekín", "北京", "北京市"], "enwiki:Beijing", "GPE"),
        (["Singapore", "Singapur", "新加坡"], "Q334", "GPE"),
        (["United Nations", "Naciones Unidas", "联合国"], "Q1065", "ORG"),
        (["Microsoft", "微软"], "enwiki:Microsoft", "ORG"),
        (["Barack Obama", "奥巴马"], "enwiki:Barack Obama", "PER"),
        (["Temple of Heaven", "天坛"], "enwiki:Temple of Heaven", "FAC"),
    ],
)
def test_what_several_packages_know_is_one_entity(starter, names, id_, type_):
    assert {(best(starter, name).id, best(starter, name).type) for name in names} == {(id_, type_)}


@pytest.mark.parametrize(
    "names", [("Mexico", "Mexico City"), ("纽约州", "纽约市"), ("格鲁吉亚", "佐治亚州")]
)
def test_near_namesakes_stay_apart(starter, names):
    assert len({best(starter, name).id for name in names}) == 2


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("cedict:Barack Obama", "enwiki:Barack Obama"),
        ("geonames:3936456", "enwiki:Lima"),
        ("enwiki:Chile", "Q298"),
    ],
)
def test_a_merged_entity_keeps_its_other_ids(starter, old, new):
    assert starter.resolve(old).id == new


def test_a_gazetteers_nickname_does_not_find_a_city(starter):
    assert "Casablanca" not in [
        e.label for e in search_entities(Profiles(starter), "White House", 9)
    ]


@pytest.mark.parametrize("path", sorted(shipped("well-known").glob("*.csv")), ids=lambda p: p.name)
def test_each_row_of_the_list_is_sorted_and_complete(path):
    rows = [*read_entities(path)]
    assert [row.id for row in rows] == sorted(row.id for row in rows)
    for row in rows:
        assert row.id.startswith("enwiki:") and row.descriptions["en"], row.id
        assert (Category(row.category).type, row.popularity in range(1, 6)) == (row.type, True)


def test_the_list_has_nothing_twice_and_all_of_it_is_in_the_starter_kb(starter):
    ids = [row.id for row in read_well_known(shipped("well-known"))]
    assert len({starter.resolve(id_).id for id_ in ids}) == len(ids) > 14_500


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
