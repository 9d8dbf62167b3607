import logging

import pytest

from enlaza.kb import build
from enlaza.kb.build import build_on, change_kb
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.layering import Matching
from enlaza.kb.tables import key_of
from support import ENTITIES, compiled, enlaza, entity


def described(id_, type_, popularity, name, description, **fields):
    return entity(id_, type_, popularity, name, descriptions={"en": description}, **fields)


def row(type_, name, description=None, id_="c-1", **fields):
    return entity(
        id_, type_, 0, name, descriptions={"en": description} if description else {}, **fields
    )


BASE = [
    *ENTITIES,
    described(
        "Q1", "ORG", 900, "Norvexa", "Swedish maker of turbines", zh="诺维萨", same_as=["old:1"]
    ),
    described("Q2", "ORG", 500, "Falcon Inc.", "American film studio"),
    described("Q3", "PER", 700, "Ingrid Solberg", "Norwegian alpine skier", links=["Q1"]),
    described("Q4", "ORG", 300, "Meridian", "French record label"),
    described("Q5", "ORG", 200, "Meridian", "Kenyan airline", titles={"en": "Meridian (airline)"}),
    entity("geonames:6", "GPE", 100, "Valencia", countries=["ES"], category="city"),
    entity("geonames:7", "GPE", 110, "Valencia", countries=["VE"], category="city"),
    described(
        "Q10",
        "ORG",
        400,
        "Corvane Air Lines",
        "Irish airline",
        aliases={"en": ["Corvane", "Corvane Airways"]},
    ),
    entity("s-8", "ORG", 50, "Tarnwick Freight"),
]


@pytest.fixture(params=["build", "add"])
def layered(request, tmp_path, monkeypatch):
    monkeypatch.setattr(build, "_SMALL_SEGMENT", 5)
    base = compiled(tmp_path / "kb", BASE)

    def lay(*rows, matching=Matching.REPORTED):
        if request.param == "build":
            build_on(KnowledgeBase(tmp_path / "kb"), rows, [], tmp_path / "kb", matching)
        else:
            change_kb(tmp_path / "kb", rows, matching=matching)
        return KnowledgeBase(tmp_path / "kb")

    lay.base = base
    return lay


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("kb"), BASE)


@pytest.mark.parametrize(
    ("ours", "expected"),
    [
        (row("ORG", "Norvexa AB"), "Q1"),
        (row(None, "Norvexa"), "Q1"),
        (row("ORG", "Norvexa", "key supplier since 2019", countries=["SE"]), "Q1"),
        (row("ORG", "Norvexa SA", countries=["CL"]), None),
        (row("ORG", "Norvexa Chile", aliases={"en": ["Norvexa"]}), None),
        (row("PER", "Norvexa"), None),
        (row("ORG", "Falcon"), "Q2"),
        (row("ORG", "Falcon", "plumbing contractor", countries=["US"]), None),
        (row("ORG", "Falcon Ltd"), None),
        (row(None, "Corvane", countries=["IE"]), None),
        (row("ORG", "Corvane Ltd"), None),
        (row("ORG", "Corvane", "airline"), "Q10"),
        (row("ORG", "Corvane Airways"), "Q10"),
        (row("ORG", "Corvane", aliases={"en": ["Corvane Air Lines"]}), "Q10"),
        (row("ORG", "Norvexa", aliases={"en": ["Norvexa Taps"]}, countries=["SE"]), None),
        (row("ORG", "Norvexa", aliases={"en": ["Norvexa Inc.", "NVX"]}), "Q1"),
        (row("ORG", "Norvexa", attributes={"country": "Congo Basin"}), None),
        (row("ORG", "Norvexa", countries=["SE"], attributes={"country": "EMEA"}), "Q1"),
        (row("ORG", "Meridian"), None),
        (row("ORG", "Meridian", countries=["KE"]), "Q5"),
        (row("ORG", "Meridian", titles={"en": "Meridian (airline)"}), "Q5"),
        (row("ORG", "Our carrier", same_as=["enwiki:Meridian (airline)"]), "Q5"),
        (row("ORG", "Norvexa", "bakery", url="https://www.wikidata.org/wiki/Q1"), "Q1"),
        (row("PER", "Ingrid Solberg"), None),
        (row(None, "Ingrid Solberg"), None),
        (row("PER", "Ingrid Solberg", "accountant", countries=["NO"]), None),
        (row("PER", "Ingrid Solberg", "skier", countries=["NO"]), "Q3"),
        (row("PER", "Ana Ruiz", url="https://en.wikipedia.org/wiki/Meridian_(airline)"), None),
        (row("GPE", "Valencia"), None),
        (row("GPE", "Valencia", countries=["VE"]), "geonames:7"),
        (row("GPE", "Valencia", countries=["ES"], category="province"), None),
        (row("ORG", "Tarnwick Freight"), None),
        (row("ORG", "Norvexa", id_="Q99"), None),
    ],
    ids=lambda value: getattr(value, "label", value),
)
def test_a_row_matches_only_the_record_that_it_clearly_is(base, ours, expected):
    with build.layer_over(base, [ours], Matching.REPORTED) as layer:
        assert [*layer.matches] == ([expected] if expected else [])


def test_a_match_is_one_record_under_the_users_id(layered, caplog):
    caplog.set_level(logging.INFO)
    kb = layered(
        row("ORG", "Norvexa AB", "turbine supplier", attributes={"owner": "Ann"}),
        row("PER", "Ana Ruiz", id_="c-2", links=["old:1"]),
    )
    ours = kb.by_id("c-1")
    assert kb.by_id("Q1") is None
    assert kb.resolve("Q1") == kb.resolve("old:1") == ours
    assert (ours.labels, ours.attributes) == (
        {"en": "Norvexa AB", "zh": "诺维萨"},
        {"owner": "Ann"},
    )
    assert ours.address == "https://www.wikidata.org/wiki/Q1"
    assert ours.text == {"en": "turbine supplier. Swedish maker of turbines"}
    assert kb.by_id("Q3").links == kb.by_id("c-2").links == ["c-1"]
    assert {*kb.inlinks(key_of("c-1"), 9)[0].tolist()} == {key_of("Q3"), key_of("c-2")}
    assert kb.manifest.counts.entities == len(BASE) + 1
    assert "c-1 ('Norvexa AB') is the same as Q1 ('Norvexa'): same name" in caplog.text


def test_a_users_id_outlasts_later_changes(layered):
    layered(row("ORG", "Norvexa"))
    kb = layered(
        row("ORG", "Norvexa", id_="c-2"), row(None, None, id_="Q1", aliases={"en": ["NVX"]})
    )
    assert kb.resolve("Q1").id == "c-1"
    assert (kb.by_id("c-1").aliases, kb.by_id("c-2").same_as) == ({"en": ["NVX"]}, [])


def test_of_two_rows_that_fit_one_record_only_a_better_one_gets_it(layered):
    twins = [row("ORG", "Norvexa", id_=id_) for id_ in ("c-1", "c-2")]
    assert layered(*twins).by_id("Q1")
    kb = layered(twins[0], row("ORG", "Norvexa", id_="c-2", countries=["SE"]))
    assert kb.resolve("Q1").id == "c-2"


def test_matching_by_name_can_be_switched_off(layered):
    rows = row("ORG", "Norvexa"), row("ORG", "Falcon", id_="c-2", same_as=["Q2"])
    kb = layered(*rows, matching=Matching.BY_ID_ONLY)
    assert (kb.resolve("Q1").id, kb.resolve("Q2").id) == ("Q1", "c-2")


def test_rows_without_popularity_rank_among_the_well_known(layered):
    kb = layered(
        row("ORG", "Quillfeather"),
        entity("c-2", "ORG", 3, "Brackwater"),
        row("ORG", "Brackwater Ltd", id_="c-2"),
        row(None, "Meridian Records", id_="Q4"),
    )
    assert layered.base.rank(kb.by_id("c-1").popularity) <= 1 + len(BASE) / 10
    assert (kb.by_id("c-2").popularity, kb.by_id("Q4").popularity) == (3, 300)


def test_a_replaced_record_keeps_its_other_ids(tmp_path):
    compiled(tmp_path, BASE)
    change_kb(tmp_path, [row("ORG", "Norvexa")])
    change_kb(tmp_path, [row("ORG", "Norvexa Energy")], replace=True)
    assert KnowledgeBase(tmp_path).resolve("Q1").labels == {"en": "Norvexa Energy"}


def test_a_known_id_is_updated_without_a_name(tmp_path):
    kb, sheet = tmp_path / "kb", tmp_path / "update.csv"
    compiled(kb, BASE)
    sheet.write_text("id,Owner,title,same_as\nold:1,Dee,,\nQ3,,Team Captain,\ns-8,,,Q2\n")
    assert "has no name" not in enlaza("kb", "add", sheet, "--kb", kb).stderr
    changed = KnowledgeBase(kb)
    assert (changed.by_id("Q1").label, changed.by_id("Q1").attributes) == (
        "Norvexa",
        {"Owner": "Dee"},
    )
    assert changed.by_id("Q3").attributes == {"title": "Team Captain"}
    assert changed.resolve("Q2").id == "s-8"
    assert "'old:1' has no name" in enlaza("kb", "add", sheet, "--kb", kb, "--replace").stderr
