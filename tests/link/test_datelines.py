import pytest

from enlaza.document import Document, Language
from enlaza.link.datelines import with_datelines
from support import mentions_in

STORY = "The council voted on Monday to close the bridge."


@pytest.mark.parametrize(
    ("opening", "city"),
    [
        ("CHICAGO - ", "CHICAGO"),
        ("A headline\nBUENOS AIRES, June 3 (Reuters) — ", "BUENOS AIRES"),
        ("SEVILLA.- ", "SEVILLA"),
        ("ST. LOUIS, Mo. -- ", "ST. LOUIS"),
        ("中新网成都3月2日电 ", "成都"),
        ("本网武汉电（记者）", "武汉"),
        ("该网上海电力板块", None),
        ("ANALYSIS - ", None),
        ("CHICAGO - DETROIT 3:1\n", None),
        ("They met in CHICAGO - ", None),
    ],
)
def test_a_well_known_city_before_a_story_is_a_place(pipeline, opening, city):
    document = with_datelines(Document("", opening + STORY, Language.EN), pipeline.linker.known)
    assert [(m.text, m.type) for m in document.mentions] == [(city, "GPE")] * bool(city)


def test_it_replaces_only_the_mention_that_it_overlaps(pipeline):
    text = f"DALLAS - {STORY} Ann Lee objected."
    mentions = tuple(mentions_in(text, ("DALLAS", "ORG"), ("Ann Lee", "PER")))
    document = with_datelines(Document("", text, Language.EN, mentions), pipeline.linker.known)
    assert [(m.text, m.type) for m in document.mentions] == [("DALLAS", "GPE"), ("Ann Lee", "PER")]
