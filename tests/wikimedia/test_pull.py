"""`kb pull` against real items. Oxigraph answers the SPARQL."""

import bz2
import gzip
import hashlib
import json
import lzma

import msgspec
import pytest
from pyoxigraph import Literal, NamedNode, Quad, QueryResultsFormat, Store

from enlaza.cli.wikimedia import pull
from enlaza.errors import KnowledgeBaseError, SettingError
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.sources.wikimedia.classes import Hierarchy
from enlaza.kb.sources.wikimedia.items import Item
from support import CONTACT, compiled, entity

WD, WDT = "http://www.wikidata.org/entity/", "http://www.wikidata.org/prop/direct/"


@pytest.fixture(scope="module")
def items(data):
    lines = bz2.decompress(
        (data / "wikimedia/wikidata/sample_wikidata_items.json.bz2").read_bytes()
    )
    found = [json.loads(line.rstrip(b",")) for line in lines.splitlines() if line.startswith(b"{")]
    return {item["id"]: item for item in found}


@pytest.fixture(scope="module")
def graph(items):
    graph = Store()
    for id_, item in items.items():
        for name, statements in item["claims"].items():
            for value in (s["mainsnak"].get("datavalue", {}).get("value") for s in statements):
                if isinstance(value, dict) and "numeric-id" in value:
                    triple = WD + id_, WDT + name, f"{WD}Q{value['numeric-id']}"
                    graph.add(Quad(*map(NamedNode, triple)))
                elif isinstance(value, str):
                    graph.add(Quad(NamedNode(WD + id_), NamedNode(WDT + name), Literal(value)))
    return graph


@pytest.fixture
def wikidata(site, items, graph):
    def api(form):
        ids = form["ids"].split("|")
        assert len(ids) <= 50
        wanted = ["id", *form["props"].split("|")]
        return json.dumps({"entities": {i: {k: items[i][k] for k in wanted} for i in ids}}).encode()

    ranks = "".join(f"{id_},{1000 - place}\n" for place, id_ in enumerate(items))
    ranking = gzip.compress(f"Entity,QRank\n{ranks}".encode())
    listed = {
        "name": "qrank",
        "path": "dated",
        "hash": f"sha256:{hashlib.sha256(ranking).hexdigest()}",
    }
    site.pages = {
        "/datapackage.json": json.dumps({"resources": [listed]}).encode(),
        "/dated": ranking,
        "/sparql": lambda form: graph.query(form["query"]).serialize(
            format=QueryResultsFormat.JSON
        ),
        "/api": api,
    }
    return site


def run(site, out, top=20, contact=CONTACT, services=("sparql",), base="none"):
    sparql = [f"{site.url}/{path}" for path in services]
    pull(out, top, contact, None, f"{site.url}/api", sparql, f"{site.url}/ranks", str(base))
    return KnowledgeBase(out)


def test_the_best_known_come_with_names_types_and_links_despite_faults(wikidata, tmp_path):
    lagged = b'{"error": {"code": "maxlag", "type": "db"}}'
    wikidata.faults = {
        "/dated": ["cut"],
        "/sparql": [(429, {"Retry-After": "17"}, b""), "cut", (502, {}, b"")],
        "/api": [(200, {"Retry-After": "7"}, lagged)],
    }
    kb = run(wikidata, tmp_path / "kb")
    belgium = kb.by_id("Q31")
    assert (belgium.type, belgium.popularity, belgium.labels["es"]) == ("GPE", 1000, "Bélgica")
    assert belgium.labels.keys() == belgium.descriptions.keys() == {"en", "es", "zh"}
    assert (belgium.category, belgium.countries) == ("country", ["BE"])
    assert kb.resolve("geonames:2802361") == belgium
    assert kb.manifest.counts.entities == 20
    assert kb.manifest.counts.links
    assert {*kb.manifest.counts.by_type} <= {"PER", "ORG", "GPE", "LOC", "FAC"}
    assert {17, 7} <= {*wikidata.pauses}
    assert all(CONTACT in headers["User-Agent"] for *_, headers in wikidata.requests)
    assert [path.name for path in tmp_path.iterdir()] == ["kb"]


def test_a_failed_pull_keeps_the_old_kb_and_resumes(wikidata, tmp_path):
    old = run(wikidata, tmp_path / "kb", top=3).manifest
    wikidata.faults = {"/api": [(500, {}, b"")] * 7}
    with pytest.raises(KnowledgeBaseError, match="it will resume"):
        run(wikidata, tmp_path / "kb")
    assert KnowledgeBase(tmp_path / "kb").manifest == old
    wikidata.requests.clear()
    assert run(wikidata, tmp_path / "kb", services=["other"]).manifest.counts.entities == 20
    assert [path for path, *_ in wikidata.requests] == ["/api"]


def test_the_query_services_lag_does_not_stop_a_read(wikidata, tmp_path, data):
    lagged, api = (
        (data / "wikimedia/api/error-maxlag-full.json").read_bytes(),
        wikidata.pages["/api"],
    )
    wikidata.pages["/api"] = lambda form: lagged if "maxlag" in form else api(form)
    assert run(wikidata, tmp_path / "kb").manifest.counts.entities == 20
    assert max(wikidata.pauses) < 1


@pytest.mark.parametrize(
    "timeout",
    [
        (429, {}, b'{"exception": "Operation timed out."}'),
        (500, {}, b"java.util.concurrent.TimeoutException"),
        (200, {}, b'{"results": {"bindings": [{"item": SPARQL-QUERY'),
        "cut",
    ],
    ids=["QLever", "Blazegraph", "broken off", "cut"],
)
def test_a_query_that_times_out_is_halved(wikidata, tmp_path, timeout):
    whole = run(wikidata, tmp_path / "whole").manifest.fingerprint
    wikidata.requests.clear()
    wikidata.faults = {"/sparql": [timeout]}
    assert run(wikidata, tmp_path / "kb").manifest.fingerprint == whole
    queries = [(form["query"], sent) for path, form, sent in wikidata.requests if path == "/sparql"]
    first, second, *_ = (query.count("wd:Q") for query, _ in queries)
    assert second == (first + 1) // 2
    assert {sent["Accept"] for _, sent in queries} == {"application/sparql-results+json"}


def test_the_next_query_service_follows_one_that_is_gone(wikidata, tmp_path):
    kb = run(wikidata, tmp_path / "kb", services=["retired", "sparql"])
    assert kb.manifest.counts.entities == 20


def test_a_server_that_stays_busy_is_not_waited_for_without_end(wikidata, tmp_path):
    wikidata.faults = {"/sparql": [(429, {"Retry-After": "60"}, b"")] * 200}
    with pytest.raises(KnowledgeBaseError, match="keeps failing"):
        run(wikidata, tmp_path / "kb")
    assert wikidata.pauses.count(60) == 15


@pytest.mark.parametrize("path", ["/api", "/dated"])
def test_a_refusal_shows_its_reason(wikidata, tmp_path, path):
    page = b"<style>p {}</style><p>Please respect our\n<a href=x>robot policy</a>\x1b</p>"
    wikidata.faults = {path: [(403, {}, page)]}
    with pytest.raises(KnowledgeBaseError, match=r"HTTP 403: Please respect our robot policy$"):
        run(wikidata, tmp_path / "kb")


def test_the_ranking_is_checked_where_a_checksum_is_published(wikidata, tmp_path, caplog):
    wikidata.pages["/ranks"] = wikidata.pages["/dated"]
    wikidata.pages["/dated"] = gzip.compress(b"Entity,QRank\nQ31,1\n")
    with pytest.raises(KnowledgeBaseError, match="should have sha256:"):
        run(wikidata, tmp_path / "kb")
    del wikidata.pages["/datapackage.json"]
    assert run(wikidata, tmp_path / "kb").manifest.counts.entities == 20
    assert "not checked" in caplog.text


def test_a_pull_adds_to_its_base_with_each_entity_once_and_on_one_scale(wikidata, tmp_path):
    pulled = sorted(run(wikidata, tmp_path / "alone").entities(), key=lambda e: -e.popularity)
    titled = next(e for e in pulled[1:] if "en" in e.titles)
    place = next(e for e in pulled[1:] if e is not titled and e.same_as)
    old_title = f"enwiki:{titled.titles['en']}"
    base = [
        entity("Q31", "GPE", 10, "Belgium", aliases={"en": ["Low Country"]}),
        entity(old_title, None, titled.popularity / 100, "Nickname", same_as=["cedict:Old"]),
        entity(place.same_as[0], "GPE", 1, "Local name"),
        entity("enwiki:Lerwick", "GPE", 2, "Lerwick", links=[old_title]),
    ]
    compiled(tmp_path / "base", base)
    kb = run(wikidata, tmp_path / "kb", base=tmp_path / "base")
    assert kb.manifest.counts.entities == 21
    assert "Low Country" in kb.by_id("Q31").aliases["en"]
    assert {old_title, "cedict:Old"} <= {*kb.by_id(titled.id).same_as}
    assert kb.resolve(place.same_as[0]).id == place.id
    assert (kb.by_id("enwiki:Lerwick").links, kb.by_id("enwiki:Lerwick").popularity) == (
        [titled.id],
        2,
    )
    assert kb.by_id(pulled[-1].id).popularity == pytest.approx(pulled[-1].popularity / 100)


@pytest.mark.parametrize(
    "contact",
    [
        None,
        "me",
        f"{CONTACT}\r\nX: y",
        "you@example.org",
        "https://www.Example.com/bot",
        "a@b.test",
    ],
)
def test_nothing_is_asked_without_a_contact(site, tmp_path, contact):
    with pytest.raises(SettingError, match="--contact"):
        run(site, tmp_path / "kb", contact=contact)
    assert not site.requests


def test_recorded_replies_are_read(data):
    def replied(content):
        return {
            id_: msgspec.json.decode(json.dumps(item), type=Item)
            for id_, item in json.loads(content)["entities"].items()
        }

    old = replied((data / "wikimedia/api/wbgetentities-Q6-Q42-P31.json").read_bytes())
    assert (old["Q42"].entity().label, old["Q42"].values("P31")) == ("Douglas Adams", ["Q5"])
    assert not any(old["Q6"].entity().names())
    (hong_kong,) = replied(
        lzma.decompress((data / "wikimedia/api/EntityData-Q8646.json.xz").read_bytes())
    ).values()
    assert hong_kong.entity().titles == {"en": "Hong Kong", "es": "Hong Kong", "zh": "香港"}


def test_a_name_for_all_languages_serves_english_and_spanish():
    item = msgspec.json.decode('{"id": "Q1", "labels": {"mul": {"value": "Ann Lee"}}}', type=Item)
    assert item.entity().labels == {"en": "Ann Lee", "es": "Ann Lee"}


def test_the_nearest_root_gives_the_type():
    parents = {"college": ["Q3918", "x"], "x": ["Q515"], "deep": ["college"], "loop": ["loop"]}
    hierarchy = Hierarchy(lambda classes: {name: parents.get(name, []) for name in classes})
    hierarchy.learn(["deep", "x", "loop"])
    types = [hierarchy.type_of(classes) for classes in (["deep"], ["deep", "x"], ["loop"], [])]
    assert types == ["ORG", "GPE", "OTHER", None]


def test_a_website_or_a_league_is_an_organisation_with_a_category():
    parents = {"news site": ["Q35127", "Q17537576"], "top flight": ["Q623109", "Q1656682"]}
    hierarchy = Hierarchy(lambda classes: parents)
    hierarchy.learn(parents)
    assert [hierarchy.type_of([name]) for name in parents] == ["ORG", "ORG"]
    assert hierarchy.category_of(["top flight"], "ORG") == "league"


@pytest.mark.parametrize(
    ("occupations", "description", "category"),
    [
        (["Q33999", "Q2526255", "Q177220"], "Chilean singer and actress", "musician"),
        (["Q33999", "Q2526255", "Q177220"], "", "actor"),
        (["Q82955", "Q36180"], "", None),
    ],
)
def test_of_several_occupations_the_description_chooses(occupations, description, category):
    assert Hierarchy(lambda classes: {}).calling_of(occupations, description) == category
