import pytest

from enlaza.document import Language
from enlaza.link.background.categorizer import CLASSES
from enlaza.link.background.countries import nationalities_in
from enlaza.link.profiles import Profiles
from enlaza.names.similarity import Folded
from support import compiled, entity


@pytest.fixture
def known(pipeline):
    return pipeline.linker.known


@pytest.mark.parametrize(
    ("text", "lang", "codes"),
    [
        ("South Korean and Kenyan envoys met Latin American ones.", "en", ["KR", "KE"]),
        (
            "Las tropas marroquíes, las empresas suizas y la prensa alemana",
            "es",
            ["MA", "CH", "DE"],
        ),
    ],
)
def test_adjectives_name_their_countries(text, lang, codes):
    assert [code for _, code in nationalities_in(text, Language(lang))] == codes


def test_two_wordings_of_a_name_have_one_gist(known):
    gists = [
        known.countries.gist(Folded.of(name).words)
        for name in (
            "Ministry of Defence of Peru",
            "Peruvian Defense Ministry",
            "Peru's Defence Ministry",
        )
    ]
    assert gists[0] == gists[1] == gists[2]
    assert gists[0] != known.countries.gist(Folded.of("Chilean Defense Ministry").words)


def described(title, type_, about=None, **more):
    descriptions = {"en": about} if about else {}
    name = title.partition(" (")[0]
    return entity(title, type_, 1, name, titles={"en": title}, descriptions=descriptions, **more)


@pytest.mark.parametrize(
    ("record", "category", "countries"),
    [
        (described("Ann Vexley", "PER", "Kenyan long-distance runner"), "athlete", ["KE"]),
        (described("Vexley Rovers F.C.", "ORG"), "team", []),
        (described("Ministry of Tides (Chile)", "ORG"), "government", ["CL"]),
        (described("Vexley, Ohio", "GPE"), "city", ["US"]),
        (described("Vexley (album)", "OTHER", "1999 studio album"), "other", []),
        (
            described("Vexley", "ORG", "British band", category="party", countries=["FR"]),
            "party",
            ["FR"],
        ),
    ],
)
def test_a_record_without_category_or_country_gets_them_from_its_words(
    known, tmp_path, record, category, countries
):
    profile = Profiles(compiled(tmp_path, [record]), known).by_id(record.id)
    assert (CLASSES[profile.categories.argmax()], profile.countries) == (category, countries)


@pytest.mark.parametrize(
    ("title", "record", "is_twin"),
    [
        ("Kyiv", described("Kyiv", "GPE"), True),
        ("Siemens", entity("c1", "ORG", 0, "Siemens AG"), True),
        ("Angela Merkel", entity("p1", "PER", 0, "A. Merkel", zh="安格拉·默克尔"), True),
        ("Togo", described("Togo (dog)", "GPE"), False),
        ("Lima", described("Lima, Ohio", "GPE"), False),
        ("Siemens", entity("p2", "PER", 0, "Siemens"), False),
    ],
)
def test_a_kbs_record_of_a_well_known_entity_is_found_and_a_namesakes_is_not(
    known, tmp_path, title, record, is_twin
):
    assert (
        bool(Profiles(compiled(tmp_path, [record]), known).twins(known.by_title(title))) == is_twin
    )
