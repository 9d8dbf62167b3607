import unicodedata

import pytest

from enlaza.categories import CATEGORIES
from enlaza.document import Document, EntityType, Kind, Language, Span
from enlaza.recognize.mentions import find_mentions
from enlaza.steps import finish


@pytest.fixture
def names(pipeline):
    def recognize(text, lang="en"):
        mentions = finish(pipeline.recognize(Document("", text, Language(lang)))).mentions
        assert all(text[m.start : m.end] == m.text for m in mentions)
        return [(m.text, m.type) for m in mentions if m.kind is Kind.NAM]

    return recognize


def test_all_five_types_are_found(names):
    text = "Maria Lopez of Siemens flew from Heathrow Airport over the Atlantic Ocean to Peru."
    assert names(text) == [
        ("Maria Lopez", "PER"),
        ("Siemens", "ORG"),
        ("Heathrow Airport", "FAC"),
        ("Atlantic Ocean", "LOC"),
        ("Peru", "GPE"),
    ]


@pytest.mark.parametrize(
    ("lang", "text", "name"),
    [
        ("es", "Fue al Museo del Prado", "Museo del Prado"),
        ("en", "She moved to New\r\nYork last year.", "New\r\nYork"),
        ("en", "She moved to İzmir last year.", "İzmir"),
        ("en", "Talks at the ＷＴＯ ended on Friday.", "ＷＴＯ"),
        ("es", unicodedata.normalize("NFD", "Viajó a México ayer."), "Me\u0301xico"),
        ("en", "😀Madrid😀 is sunny.", "Madrid"),
        ("zh", "𠮷田在北京", "北京"),
        ("en", 'They met in "Lima", and left.', "Lima"),
        ("en", "Spain wins the cup\nMadrid celebrated all night.", "Madrid"),
    ],
)
def test_a_mention_is_the_text_as_it_was_sent(names, lang, text, name):
    assert name in [found for found, _ in names(text, lang)]


@pytest.mark.parametrize("text", ["", "\n\n\n", "\x00\x01\x1b\u200b", "... !!!"])
def test_a_text_with_no_words_has_no_mentions(names, text):
    assert names(text) == []


@pytest.mark.parametrize("filler", [5_000, *range(139, 146)])
def test_a_name_is_whole_wherever_a_long_sentence_is_cut(names, filler):
    text = "and " * filler + "then they all flew to Buenos Aires " + "and " * 200
    assert names(text) == [("Buenos Aires", "GPE")]


@pytest.mark.parametrize("dense", ["ﷺ㍿", "A-B-C-D\n", "A-B-C-D;"])
def test_text_that_makes_many_pieces_fits_the_encoder(names, dense):
    assert ("Lima", "GPE") in names(dense * 300 + "\n\nThey flew to Lima.")


def test_given_spans_come_first_typed_and_push_aside_what_they_overlap(pipeline):
    document = Document("", "Angela Merkel flew to New York with Tony Blair.", Language.EN)
    found = finish(find_mentions(pipeline.recognizer, document, [Span(22, 30), Span(7, 13)]))
    assert [(m.text, m.type) for m in found.mentions] == [
        ("New York", "GPE"),
        ("Merkel", "PER"),
        ("Tony Blair", "PER"),
    ]


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("zh", "会议在法国里昂举行。", ["法国", "里昂"]),
        ("zh", "德国调查比亚迪", ["德国", "比亚迪"]),
        ("zh", "甲方：岚松（上海）贸易有限公司", ["岚松（上海）贸易有限公司"]),
        ("es", "El buque cruzó el mar Báltico.", ["mar Báltico"]),
        ("es", "El tren Bilbao-Zaragoza sale tarde.", ["Bilbao", "Zaragoza"]),
        ("en", "Nokia Sues Intel Over Video Patents", ["Nokia", "Intel"]),
        ("en", "flights from oslo to nairobi", ["oslo", "nairobi"]),
    ],
)
def test_names_follow_one_convention_in_text_as_people_write_it(names, lang, text, expected):
    assert [name for name, _ in names(text, lang)] == expected


def test_no_name_crosses_a_line_break(pipeline):
    found = read(pipeline, "She moved to New\nYork last year, from the United\nStates.").mentions
    assert found
    assert not any("\n" in mention.text for mention in found)


def read(pipeline, text, given=()):
    return finish(find_mentions(pipeline.recognizer, Document("", text, Language.EN), given))


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("Senator Dario Quennell voted against the bill.", "politician"),
        ("Dario Quennell scored twice in the second half.", "athlete"),
        ("Tony Blair, a nurse at the clinic, said the ward was full.", "private"),
        ("Quennell raised its profit forecast, and its shares rose.", "company"),
    ],
)
def test_a_category_follows_the_sentence(pipeline, text, category):
    (reading,) = (m.reading for m in read(pipeline, text).mentions if m.kind is Kind.NAM)
    assert CATEGORIES[reading.categories.index(max(reading.categories))] == category


def test_names_and_given_spans_have_readings(pipeline):
    text = 'Ana Ruiz left "Quito" with a suitcase.'
    suitcase, *names = (
        m for m in read(pipeline, text, [Span(29, 37)]).mentions if m.kind is Kind.NAM
    )
    assert suitcase.reading.probability < 0.01
    assert [name.reading.probability > 0.5 for name in names] == [True, True]
    for mention in (suitcase, *names):
        reading = mention.reading
        assert (reading.start, reading.end) == (mention.start, mention.end)
        assert sum(reading.types) == pytest.approx(1) == sum(reading.categories)
        assert list(EntityType)[reading.types.index(max(reading.types))] is mention.type


def test_alternatives_are_other_plausible_spans_in_order(pipeline):
    document = read(pipeline, "Orange County Line Workers Join Delta Shell Union Talks")
    spans = [(one.start, one.end) for one in document.alternatives]
    assert spans
    assert spans == sorted(set(spans))
    assert not {*spans} & {(m.start, m.end) for m in document.mentions if m.kind is Kind.NAM}
    assert all(0.003 <= one.probability <= 0.5 for one in document.alternatives)


def test_a_sentences_readings_do_not_depend_on_the_others(pipeline):
    first = "Orange left Nice. "
    others = "So did Lyon and the others, a long time ago. It rained. " + "Then came more. " * 9
    alone, together = (read(pipeline, text).mentions[0].reading for text in (first, first + others))
    assert alone.categories == together.categories
    assert alone.probability == pytest.approx(together.probability, abs=1e-9)
