"""The shipped weights, with KBs of every kind."""

import itertools
from dataclasses import replace

import pytest
from msgspec import structs

from benchmarks.corpora import LINK_SETS, Corpora
from enlaza.document import PLACES, Document, EntityType, Kind, Language, Route, Span
from enlaza.errors import ModelError
from enlaza.kb.entity import Entity
from enlaza.link.features import featurizer
from enlaza.link.features.definitions import FEATURE_NAMES
from enlaza.link.profiles import Profiles
from enlaza.link.query import Name, Query
from enlaza.link.repair import respellings
from enlaza.loading import load_pipeline, open_kb
from enlaza.pipeline import LinkOptions
from enlaza.settings import Settings
from enlaza.steps import finish
from enlaza.training.gold import as_document
from support import ENTITIES, compiled, entity, link, linked_id, with_kb

GIVEN = "Ann Boris Carla Dmitri Elena Farid Greta Hugo Irene Jonas".split()
SURNAMES = (
    "Abara Belmonte Castellan Drobny Eskildsen Fontaine Garrow Halloran Ibarra Jessop".split()
)
TRADES = "Freight Textiles Mining Foods Optics Paper Robotics Marine Timber Glass".split()
CUSTOMERS = [
    Entity(name, labels={"en": name})
    for name in map(
        " ".join, [*itertools.product(GIVEN, SURNAMES), *itertools.product(SURNAMES, TRADES)]
    )
]


@pytest.fixture(scope="module")
def customers(pipeline, tmp_path_factory):
    return with_kb(pipeline, compiled(tmp_path_factory.mktemp("kb"), CUSTOMERS))


@pytest.mark.parametrize(
    ("text", "name", "kb_id"),
    [
        ("We met Greta Drobny on Monday.", "Greta Drobny", "Greta Drobny"),
        ("Hugo Jessop resigned. Jessop was tired.", "Jessop", "Hugo Jessop"),
        ("Shares of Garrow Optics rose.", "Garrow Optics", "Garrow Optics"),
        ("Shares of Garrow Optics Ltd rose.", "Garrow Optics Ltd", "Garrow Optics"),
        ("We met Peter Drobny on Monday.", "Peter Drobny", None),
        ("We met Greta Garbo on Monday.", "Greta Garbo", None),
        ("Shares of Garrow Airlines rose.", "Garrow Airlines", None),
        ("Then Fontaine left.", "Fontaine", None),
    ],
)
def test_a_bare_list_of_200_names_links_its_own_and_no_lookalikes(customers, text, name, kb_id):
    assert linked_id(customers, text, name) == kb_id


@pytest.fixture(scope="module")
def wikipedia(pipeline, tmp_path_factory):
    def article(id_, type_, popularity, title, anchors, text):
        more = {"titles": {"en": title}, "anchors": {"en": anchors}, "text": {"en": text}}
        return entity(id_, type_, popularity, title.partition(" (")[0], **more)

    articles = [
        article("state", "GPE", 90, "Victoria (state)", {"Victoria": 9}, "A state of Australia."),
        article("city", "GPE", 60, "Victoria (city)", {"Victoria": 900}, "A city in Canada."),
        article("nation", "GPE", 9000, "Canada", {"Canada": 9000, "Victoria": 1}, "A country."),
        article("painter", "PER", 50, "Ann Lee (I)", {"Ann Lee": 9}, "A painter of oil portraits."),
        article("pilot", "PER", 50, "Ann Lee (II)", {"Ann Lee": 9}, "A pilot who flew airships."),
    ]
    return with_kb(pipeline, compiled(tmp_path_factory.mktemp("kb"), articles))


def best_candidate(*arguments):
    return link(*arguments, explain=True).votes[0].candidates[0].kb_id


def test_anchors_outweigh_popularity(wikipedia):
    assert linked_id(wikipedia, "They flew to Victoria.", "Victoria") == "city"


def test_article_text_tells_namesakes_apart(wikipedia):
    assert best_candidate(wikipedia, "Ann Lee sold oil portraits.", "Ann Lee") == "painter"
    assert best_candidate(wikipedia, "Ann Lee flew airships.", "Ann Lee") == "pilot"


@pytest.fixture(scope="module")
def starter(pipeline):
    return with_kb(pipeline, open_kb(Settings()))


@pytest.mark.parametrize(
    ("text", "name", "ids"),
    [
        ("He flew from Atlanta, Georgia to Tbilisi, Georgia.", "Georgia", ["Q1428", "Q230"]),
        (
            "She left Portland, Maine for Portland, Oregon. Portland was rainy.",
            "Portland",
            ["geonames:4975802", "geonames:5746545", "geonames:5746545"],
        ),
        ("They live in London, Ontario.", "London", ["geonames:6058560"]),
    ],
)
def test_a_place_and_its_region_tell_each_other_from_namesakes(starter, text, name, ids):
    found = finish(starter.link(Document("", text, Language.EN), LinkOptions())).mentions
    expected = [starter.linker.kb.resolve(id_).id for id_ in ids]
    assert [m.link.kb_id for m in found if m.text == name] == expected


def test_the_starter_kb_takes_few_people_for_places(starter, data):
    types = []
    for gold in (gold for name in LINK_SETS for gold in Corpora(data, 2).gold(name)):
        people = [
            Span(*m.span) for m in gold.document.mentions if (m.type, m.kind) == ("PER", "NAM")
        ]
        if people:
            found = finish(starter.link(as_document(gold.document), LinkOptions(people))).mentions
            types += [m.link and starter.linker.kb.by_id(m.link.kb_id).type for m in found]
    assert len(types) > 300
    assert sum(type_ in PLACES for type_ in types) < 0.02 * len(types)


def query(name, type_="GPE"):
    return Query((Name(name),), EntityType(type_), Language.EN)


@pytest.mark.parametrize(
    ("linked", "written", "type_", "is_mended"),
    [
        ("Tbilisi", "Tbilissi", "GPE", True),
        ("Tbilisi", "Tbilissi", "PER", False),
        ("Tbilisi", "Tbilisk", "GPE", False),
        ("Ireland", "Iceland", "GPE", False),
        ("Iran", "Iraq", "GPE", False),
        ("王伟", "王军", "GPE", False),
        ("Plant 12345", "Plant 12945", "GPE", False),
    ],
)
def test_only_a_typo_is_mended(tmp_path, linked, written, type_, is_mended):
    profiles = Profiles(compiled(tmp_path, [entity("it", "GPE", 1, linked)]))
    mended = finish(respellings(profiles, [query(linked), query(written, type_)], {0: "it"}))
    assert bool(mended) == is_mended


def test_a_name_that_the_kb_has_is_no_typo(tmp_path):
    both = [entity("it", "GPE", 1, "Valdoria"), entity("other", "GPE", 1, "Valdora")]
    queries = [query("Valdoria"), query("Valdora", "GPE")]
    assert not finish(respellings(Profiles(compiled(tmp_path, both)), queries, {0: "it"}))


def test_a_typo_takes_the_link_of_a_neighbour_in_the_kb(pipeline):
    def ids(*without):
        linker = pipeline.linker.with_model(pipeline.linker.model, ["fuzzy_search", *without])
        votes = finish(
            linker.link(
                [query("Beijing"), query("Tbilisi"), query("Georrgia")],
                {},
                Language.EN,
                Route.NATIVE,
            )
        )
        return [vote.link and vote.link.kb_id for vote in votes]

    assert ids() == ["Q956", "Q994", "Q230"]
    assert ids("nil_repair") == ["Q956", "Q994", None]


def test_a_feature_that_is_switched_off_reads_zero(pipeline):
    arguments = "She lives in Atlanta, Georgia.", "Georgia"
    without = replace(
        pipeline, linker=pipeline.linker.with_model(pipeline.linker.model, ["coherence"])
    )
    on, off = (
        link(p, *arguments, explain=True).votes[0].candidates[0].features
        for p in (pipeline, without)
    )
    assert list(on) == FEATURE_NAMES
    assert on["coherence"] > off["coherence"] == 0


def test_an_unknown_switch_is_refused_with_the_known_ones(kb_folder):
    with pytest.raises(ModelError, match=r"no stage or feature 'prior'.*coreference"):
        load_pipeline(Settings(kb=kb_folder, without=("prior",)))


def test_a_long_document_is_compared_in_passages_of_bounded_size(pipeline, monkeypatch):
    sizes, graph_features = [], featurizer.graph_features
    monkeypatch.setattr(
        featurizer, "graph_features", lambda *a: sizes.append(len(a[0])) or graph_features(*a)
    )
    queries = [query(f"Town {number}") for number in range(1_000)] + [query("Lima")]
    votes = finish(pipeline.linker.link(queries, {}, Language.EN, Route.NATIVE))
    assert votes[-1].link.kb_id == "Q2868"
    assert max(sizes) <= 100


@pytest.mark.parametrize("method", ["ranked", "nearest"])
def test_a_nominal_takes_the_link_of_the_name_that_it_points_back_at(pipeline, method):
    text = "Apple Inc. said that the company would pay its workers more."
    spans = [
        Span(text.index(noun), text.index(noun) + 7, EntityType(type_), Kind.NOM)
        for noun, type_ in [("company", "ORG"), ("workers", "PER")]
    ]
    linked = replace(pipeline, nominals=method).link(
        Document("", text, Language.EN), LinkOptions(spans)
    )
    assert [m.link and m.link.kb_id for m in finish(linked).mentions] == ["Q312", None]


def test_the_neural_ranker_links_and_reads_across_languages(tmp_path):
    about = {"en": "capital of Peru"}
    compiled(
        tmp_path,
        [structs.replace(e, descriptions=about) if e.id == "Q2868" else e for e in ENTITIES],
    )
    neural = load_pipeline(Settings(kb=tmp_path, ranker="neural"))
    assert linked_id(neural, "他住在利马。", "利马", "zh") == "Q2868"
    assert linked_id(neural, "They flew to Atlantis.", "Atlantis") is None
    peru, ball, chinese = neural.linker.featurizer.vectorizer.encoder.encode(
        ["capital of Peru", "basketball player", "秘鲁的首都"]
    )
    assert chinese @ peru > chinese @ ball + 0.3


def test_a_chinese_person_is_not_taken_for_one_whose_english_name_is_near(pipeline, tmp_path):
    li = entity("li", "PER", 9, "Li Keqiang", zh="李克强", aliases={"en": ["Li Ke Qiang"]})
    with_li = with_kb(pipeline, compiled(tmp_path, [li]))
    assert linked_id(with_li, "经理李克强说。", "李克强", "zh") == "li"
    assert linked_id(with_li, "经理李强说。", "李强", "zh") is None
