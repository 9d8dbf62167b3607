from lxml import html

from enlaza_client import Document, Mention, Result, highlighted

NASTY = '"><script>alert(1)</script>'


def test_a_result_shows_its_whole_text_with_the_names_marked(local):
    (result,) = local.link("😀 They flew to Madrid today.")
    shown = html.fromstring(result._repr_html_())
    assert shown.text_content().endswith("😀 They flew to Madrid GPE Q2807 today.")
    assert shown.xpath("//mark//a/@href") == ["https://www.wikidata.org/wiki/Q2807"]


def test_each_result_has_its_own_text_around_a_failure(local):
    results = [*local.link(["In Lima.", Document("b", None), Document("c", "In Japan.")])]
    assert [result.text for result in results] == ["In Lima.", None, "In Japan."]
    assert "INVALID_ARGUMENT" in highlighted(results)._repr_html_()


def test_users_text_stays_text():
    mention = Mention(0, len(NASTY), NASTY, NASTY, "NAM", NASTY, NASTY, "javascript:x()", 0.5)
    inside = Mention(3, 9, "script", "ORG", "NAM")
    shown = html.fromstring(Result(NASTY, NASTY, (inside, mention), text=NASTY * 2)._repr_html_())
    assert {element.tag for element in shown.iter()} == {"div", "mark", "span"}
    assert shown[1].text_content() == f"{NASTY} {NASTY} {NASTY}{NASTY}"
