import pytest

from enlaza.document import Document, Kind, Language, Span
from enlaza.pipeline import LinkOptions
from enlaza.steps import finish
from enlaza.text.language import identify_language
from enlaza.training.gold import gold_in_view
from enlaza_client.labels import Label, Labelled

PAGE = (
    '<p title="Japan">Last year <b>Barack</b> Obama flew from M&eacute;xico to Ger-\nmany.</p>'
    "<p>See https://a.example/London for more.</p>"
)
DOCUMENT = Document("page", PAGE, Language.EN)


def span_of(part):
    return Span(PAGE.index(part), PAGE.index(part) + len(part))


def test_names_are_linked_as_the_view_has_them_and_returned_as_sent(pipeline):
    linked = finish(pipeline.link(DOCUMENT, LinkOptions()))
    assert linked.text == PAGE
    assert all(m.text == PAGE[m.start : m.end] for m in linked.mentions)
    assert [(m.text, m.link.kb_id) for m in linked.mentions if m.kind is Kind.NAM] == [
        ("Barack</b> Obama", "Q76"),
        ("M&eacute;xico", "Q96"),
        ("Ger-\nmany", "Q183"),
    ]


def test_given_spans_come_back_as_given_also_from_inside_markup(pipeline):
    parts = ["London", "b>Barack</b> Obama", "Japan", "</p>", "M&eacute;xico", "Japan"]
    spans = [span_of(part) for part in parts]
    found = finish(pipeline.link(DOCUMENT, LinkOptions(spans))).mentions
    assert [Span(m.start, m.end) for m in found] == spans
    assert [m.text for m in found] == parts
    assert [m.link and m.link.kb_id for m in found] == ["Q84", "Q76", "Q17", None, "Q96", "Q17"]


def test_clustering_reads_the_view_and_its_members_are_as_sent(pipeline):
    span = span_of("M&eacute;xico")
    (item,) = finish(pipeline.items(finish(pipeline.link(DOCUMENT, LinkOptions([span])))))
    plain = "Last year Barack Obama flew from México to Germany.\n\nSee\nfor more."
    linked = finish(pipeline.link(Document("", plain, Language.EN), LinkOptions([Span(33, 39)])))
    (same,) = finish(pipeline.items(linked))
    assert (item.name, item.nearby, item.terms) == ("México", same.nearby, same.terms)
    assert [(m.start, m.end, m.text) for m in item.members] == [
        (span.start, span.end, "M&eacute;xico")
    ]


@pytest.mark.parametrize(
    ("text", "lang"), [("Ayer llovió mucho en la ciudad.", "es"), ("昨天下雨了。", "zh")]
)
def test_markup_does_not_count_towards_the_language(text, lang):
    script = "<script>if (window.ready) { show the other page and then return nothing }</script>"
    assert identify_language(f'{script}<p class="first line of the story">{text}</p>') == lang


def test_training_gets_a_gold_document_with_its_labels_in_the_view():
    whole, head = span_of("<b>Barack</b> Obama"), span_of("Obama")
    label = Label(whole.start, whole.end, head=(head.start, head.end))
    gold = gold_in_view(Labelled("", PAGE, "en", (label,), (0, PAGE.index("</p>"))))
    (moved,) = gold.mentions
    assert gold.text[moved.start : moved.end] == "Barack Obama"
    assert gold.text[slice(*moved.span)] == "Obama"
    assert gold.text[slice(*gold.eval_span)].endswith("to Germany.")
