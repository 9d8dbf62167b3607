import unicodedata

import pytest

from enlaza.document import Document, Kind, Language, Span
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
