import pytest

from enlaza.document import EntityType, Language
from enlaza.link.candidates.candidate import Fuzziness
from enlaza.link.candidates.search import Hints, find_candidates
from enlaza.link.profiles import Profiles
from enlaza.link.query import Name, Query
from enlaza.names.variants import one_edit_away
from support import ENTITIES, compiled, entity

MORE = [
    entity("acme", "ORG", 50, "Acme Rocket Corporation"),
    entity("louis", "GPE", 50, "Saint Louis"),
    entity("primakov", "PER", 50, "Yevgeny Primakov", zh="叶夫根尼·普里马科夫"),
    entity("aznar", "PER", 50, "José María Aznar", "José María Aznar López"),
    entity("zhang", "PER", 50, "Zhang Dejiang", zh="张德江"),
    entity("french", "ORG", 5, "Government of France", "Gobierno de Francia"),
    entity("spanish", "ORG", 50, "Government of Spain", "Gobierno de España"),
    entity(
        "apple",
        "GPE",
        1,
        "New York",
        redirects={"en": ["big apple"]},
        anchors={"en": {"NYC": 3}},
        disambiguations={"en": ["Gotham"]},
    ),
]


@pytest.fixture(scope="module")
def profiles(tmp_path_factory):
    return Profiles(compiled(tmp_path_factory.mktemp("kb"), ENTITIES + MORE))


def best(profiles, name, type_, lang="en", without=(), beside=()):
    query = Query((Name(name),), EntityType(type_), Language(lang))
    found = find_candidates(profiles, query, without, Hints(beside))
    return (found[0].profile.entity.id, found[0].fuzziness) if found else None


@pytest.mark.parametrize(
    ("name", "type_", "lang", "kb_id", "fuzziness"),
    [
        ("Big Apple", "GPE", "en", "apple", Fuzziness.EXACT),
        ("NYC", "GPE", "en", "apple", Fuzziness.EXACT),
        ("Gotham", "GPE", "en", "apple", Fuzziness.EXACT),
        ("Primakov", "PER", "en", "primakov", Fuzziness.EXACT),
        ("Aznar", "PER", "es", "aznar", Fuzziness.EXACT),
        ("U.N.", "ORG", "en", "Q1065", Fuzziness.EXACT),
        ("Acme Rocket S.A.", "ORG", "es", "acme", Fuzziness.EXACT),
        ("马德里市", "GPE", "zh", "Q2807", Fuzziness.VARIANT),
        ("St. Louis", "GPE", "en", "louis", Fuzziness.EXACT),
        ("Rocket Acme", "ORG", "en", "acme", Fuzziness.ALL_WORDS),
        ("Tbilissi", "GPE", "en", "Q994", Fuzziness.MISSPELT),
        ("Mike Jordan", "PER", "en", "Q41421", Fuzziness.VARIANT),
        ("Dejiang Zhang", "PER", "en", "zhang", Fuzziness.VARIANT),
        ("Evgenii Primakoff", "PER", "en", "primakov", Fuzziness.MISSPELT),
        ("普利马可夫", "PER", "zh", "primakov", Fuzziness.VARIANT),
        ("普里马高夫", "PER", "zh", "primakov", Fuzziness.MISSPELT),
        ("Acme Rocket Overseas", "ORG", "en", "acme", Fuzziness.MOST_WORDS),
    ],
)
def test_each_search_finds_what_the_stricter_ones_miss(
    profiles, name, type_, lang, kb_id, fuzziness
):
    assert best(profiles, name, type_, lang) == (kb_id, fuzziness)


def test_a_common_word_is_no_typo_but_for_its_ending():
    assert "estadosunidos" in one_edit_away(["estado", "unidos"], Language.ES)
    assert "newyork" in one_edit_away(["new", "yrok"], Language.EN)
    assert "newyork" not in one_edit_away(["new", "work"], Language.EN)


@pytest.mark.parametrize(
    ("name", "without"),
    [
        ("Tbilissi", ["fuzzy_search"]),
        ("Pekín", ["other_indexes", "word_search", "fuzzy_search"]),
        ("Rocket Acme", ["word_search", "fuzzy_search"]),
    ],
)
def test_a_search_can_be_switched_off(profiles, name, without):
    assert best(profiles, name, "GPE")
    assert not best(profiles, name, "GPE", without=without)


def test_a_chinese_name_has_no_variants_that_only_sound_near(profiles):
    assert best(profiles, "张德江", "PER", "zh")
    assert best(profiles, "张德广", "PER", "zh") is None


def test_a_small_word_is_no_acronym(profiles):
    assert best(profiles, "Un", "ORG") is None


def test_the_document_completes_a_bare_name(profiles):
    assert best(profiles, "Gobierno", "ORG", "es")[0] == "spanish"
    assert best(profiles, "Gobierno", "ORG", "es", beside=["Francia"])[0] == "french"
