"""The shipped weights on kinds of text that a linker gets wrong by comparing spellings alone."""

import pytest

from benchmarks.corpora import Corpora
from enlaza.document import Document, EntityType, Kind, Language, Link, Mention, Reading, Span
from enlaza.kb.index import KnowledgeBase
from enlaza.link.proposals import with_proposals
from enlaza.link.query import Name, Query
from enlaza.link.types import settled_type
from enlaza.loading import open_kb
from enlaza.pipeline import LinkOptions
from enlaza.settings import Settings
from enlaza.steps import finish
from enlaza.training.gold import as_document
from support import compiled, entity, link, linked_id, mentions_in, with_kb


@pytest.fixture(scope="module")
def starter(pipeline):
    return with_kb(pipeline, open_kb(Settings()))


@pytest.fixture(scope="module")
def large(pipeline, development_kb):
    return with_kb(pipeline, KnowledgeBase(development_kb))


def title(pipeline, text, name, lang="en"):
    kb_id = linked_id(pipeline, text, name, lang)
    return kb_id and pipeline.linker.kb.by_id(kb_id).titles.get("en")


@pytest.mark.parametrize(
    ("text", "name", "lang", "expected"),
    [
        (
            "Nigerian lawmakers met in Abuja as the Senate voted.",
            "Senate",
            "en",
            "Senate (Nigeria)",
        ),
        (
            "In Canberra, the Senate passed the Australian budget.",
            "Senate",
            "en",
            "Australian Senate",
        ),
        (
            "El Banco Central Europeo subió los tipos.",
            "Banco Central Europeo",
            "es",
            "European Central Bank",
        ),
        ("英伟达发布了新芯片。", "英伟达", "zh", "Nvidia"),
        ("莫迪会见了印度企业家。", "莫迪", "zh", "Narendra Modi"),
        ("Asked about golf, Billie Eilish laughed.", "Billie Eilish", "en", "Billie Eilish"),
    ],
)
def test_the_starter_kb_knows_the_well_known(starter, text, name, lang, expected):
    assert title(starter, text, name, lang) == expected


@pytest.mark.parametrize("city", ["Aberdeen", "Barcelona", "Bergen", "Colombo", "Dundee"])
def test_a_well_known_city_beats_the_small_towns_of_its_name(starter, city):
    assert title(starter, f"The fishermen of {city} met the minister on Monday.", city) == city


@pytest.mark.parametrize(
    ("text", "name", "lang"),
    [
        ("Senator Ingrid Macron spoke in Lyon.", "Ingrid Macron", "en"),
        ("Engineers inspected the Valladolid Viaduct on Monday.", "Valladolid Viaduct", "en"),
        ("My neighbour Michael Owen, a retired plumber, fixed our sink.", "Michael Owen", "en"),
        ("Shares of Nairobi Optics rose.", "Nairobi Optics", "en"),
    ],
)
def test_someone_else_is_nil(starter, text, name, lang):
    assert linked_id(starter, text, name, lang) is None


@pytest.mark.parametrize(
    ("text", "name", "lang", "expected"),
    [
        (
            "The Peruvian Foreign Affairs Ministry protested.",
            "Peruvian Foreign Affairs Ministry",
            "en",
            "peru",
        ),
        (
            "In Lima, the Foreign Affairs Ministry said Peru would sign.",
            "Foreign Affairs Ministry",
            "en",
            "peru",
        ),
        (
            "El Ministerio de Asuntos Exteriores de Chile protestó.",
            "Ministerio de Asuntos Exteriores de Chile",
            "es",
            "chile",
        ),
        (
            "The Bolivian Foreign Affairs Ministry protested.",
            "Bolivian Foreign Affairs Ministry",
            "en",
            None,
        ),
    ],
)
def test_a_body_is_found_by_its_country_in_any_wording(
    pipeline, tmp_path, text, name, lang, expected
):
    ministries = [
        entity(
            c.lower(),
            "ORG",
            9,
            "Ministry of Foreign Affairs",
            titles={"en": f"Ministry of Foreign Affairs ({c})"},
        )
        for c in ("Peru", "Chile")
    ]
    assert (
        linked_id(with_kb(pipeline, compiled(tmp_path, ministries)), text, name, lang) == expected
    )


def test_two_records_of_one_company_do_not_cancel_out(pipeline, tmp_path):
    twice = [entity("a", "ORG", 50, "Vexley Motors Inc."), entity("b", "ORG", 50, "Vexley Motors")]
    both = with_kb(pipeline, compiled(tmp_path, twice))
    assert link(both, "Shares of Vexley Motors rose.", "Vexley Motors").link.confidence > 0.7


def test_no_link_is_more_likely_wrong_than_right(large, data):
    golds = [gold for lang in Language for gold in Corpora(data, 20).gold(f"events-{lang}")]
    documents = (finish(large.link(as_document(g.document), LinkOptions())) for g in golds)
    confidences = [m.link.confidence for one in documents for m in one.mentions if m.link]
    assert len(confidences) > 200
    assert min(confidences) >= 0.5


@pytest.mark.parametrize(
    ("kb_id", "confidence", "types", "expected"),
    [
        ("Q1065", 0.9, (0.98, 0.02, 0, 0, 0), "ORG"),
        ("Q1065", 0.55, (0.98, 0.02, 0, 0, 0), "PER"),
        ("Q1065", 0.9, (0, 0, 1, 0, 0), "ORG"),
        ("Q17", 0.9, (0, 0.6, 0.4, 0, 0), "GPE"),
        ("Q17", 0.9, (0, 1, 0, 0, 0), "ORG"),
    ],
)
def test_a_sure_link_settles_a_type_but_a_country_may_be_its_team(
    pipeline, kb_id, confidence, types, expected
):
    tagged = list(EntityType)[types.index(max(types))]
    query = Query((Name("it"),), tagged, Language.EN, types=types)
    assert (
        settled_type(query, Link(kb_id, "", None, confidence), pipeline.linker.profiles) == expected
    )


@pytest.mark.parametrize(
    ("text", "found", "other", "expected"),
    [
        ("英伟达都发布了", "英伟达都", "英伟达", ["英伟达"]),
        ("They met the United Nations", None, "United Nations", ["United Nations"]),
        ("They met the Vexley Council", None, "Vexley Council", []),
        ("It was a bright idea", None, "idea", []),
    ],
)
def test_the_kb_mends_or_adds_a_plausible_name_that_it_lists(
    pipeline, text, found, other, expected
):
    def reading(name, probability):
        start = text.index(name)
        return Reading(start, start + len(name), probability, (0, 1, 0, 0, 0), ())

    chosen = [reading(found, 0.3)] if found else []
    mentions = tuple(Mention(r.start, r.end, found, EntityType.ORG, reading=r) for r in chosen)
    lang = Language.EN if text.isascii() else Language.ZH
    document = Document("", text, lang, mentions, alternatives=(reading(other, 0.45),))
    mended = with_proposals(document, pipeline.linker.profiles, pipeline.linker.model.proposals)
    assert [mention.text for mention in mended.mentions] == expected


@pytest.mark.parametrize(
    ("text", "noun", "expected"),
    [
        ("Michael Jordan met Barack Obama, the guest, in May.", "guest", "Q76"),
        ("Barack Obama met Ann Vexley, the senator, in May.", "senator", None),
        ("Barack Obama spoke in May. The audience cheered.", "audience", None),
    ],
)
def test_an_apposition_decides_a_nominal_and_nearness_alone_does_not(
    pipeline, text, noun, expected
):
    (nominal,) = mentions_in(text, (noun, "PER", "NOM"))
    options = LinkOptions([Span(nominal.start, nominal.end, EntityType.PER, Kind.NOM)])
    (found,) = finish(pipeline.link(Document("", text, Language.EN), options)).mentions
    assert (found.link and found.link.kb_id) == expected
