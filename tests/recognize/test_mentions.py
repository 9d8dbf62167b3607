"""What happens to a recogniser's findings, with a recogniser that finds what it is told to."""

import pytest

from enlaza.document import Document, EntityType, Language, Span
from enlaza.recognize.mentions import find_mentions
from enlaza.recognize.recognizer import Found
from enlaza.steps import finish
from support import mentions_in


def settled(text, *found, given=(), lang=Language.EN):
    class Told:
        def recognize(self, window, lang, given):
            yield
            return Found(list(mentions_in(text, *found)))

    document = finish(find_mentions(Told(), Document("", text, lang), given))
    return [(mention.text, mention.type) for mention in document.mentions]


@pytest.mark.parametrize(
    ("found", "kept"),
    [
        ('"Lima",', "Lima"),
        ("Lima.", "Lima"),
        ("U.S.", "U.S."),
        ("Acme Inc.", "Acme Inc."),
        ("Bank of China (Hong Kong)", "Bank of China (Hong Kong)"),
        ("Bank of China (Hong Kong", "Bank of China"),
        ("Hong Kong)", "Hong Kong"),
        ("（北京）", "北京"),
    ],
)
def test_a_span_holds_no_stray_punctuation(found, kept):
    assert settled(found, (found, "ORG")) == [(kept, "ORG")]


def test_an_article_joins_a_name_only_if_its_capital_is_the_names():
    assert settled("She flew to The Hague.", ("Hague", "GPE")) == [("The Hague", "GPE")]
    assert settled("It rose. The Senate met.", ("Senate", "ORG")) == [("Senate", "ORG")]


@pytest.mark.parametrize(
    ("text", "found", "kept"),
    [
        ("In Reno, Nev., it rained.", ("Reno, Nev", "PER"), [("Reno", "GPE"), ("Nev.", "GPE")]),
        ("MACON, Ga. - It rained.", ("Ga", "PER"), [("Ga.", "GPE")]),
        ("Rain in Vt. today", ("Vt", "GPE"), [("Vt.", "GPE")]),
        ("I spoke to Del.", ("Del", "PER"), [("Del", "PER")]),
        ("It is in Lima, Peru.", ("Lima, Peru", "GPE"), [("Lima, Peru", "GPE")]),
        (
            "Bolt Works Inc of Erie, Pa., grew.",
            ("Bolt Works Inc of Erie, Pa.", "ORG"),
            [("Bolt Works Inc of Erie", "ORG"), ("Pa.", "GPE")],
        ),
    ],
)
def test_a_shortened_state_after_a_town_is_a_place_of_its_own(text, found, kept):
    assert settled(text, found) == kept


def test_a_spanish_adverb_that_opens_a_sentence_is_nobody():
    assert settled("Llovió. Mañana vuelve.", ("Mañana", "PER"), lang=Language.ES) == []
    assert settled("Lo refutó Ayer.", ("Ayer", "PER"), lang=Language.ES) == [("Ayer", "PER")]
    assert settled("Hoy cerró su edición.", ("Hoy", "ORG"), lang=Language.ES) == [("Hoy", "ORG")]


def test_other_occurrences_of_a_name_become_mentions():
    assert settled("Ruto spoke. Ruto's aide left.", ("Ruto", "PER")) == [("Ruto", "PER")] * 2
    assert settled("去北京，爱北京", ("北京", "GPE")) == [("北京", "GPE")] * 2


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Iran, Iranian, iran and #Iran", [("Iran", "GPE")]),
        ("Nobel won the Nobel Prize", [("Nobel", "PER")]),
        ("May spoke. May we? In May.", [("May", "PER")]),
        ("York and New York", [("York", "GPE"), ("New York", "GPE")]),
        ("中美关系，其中很美丽", [("中", "GPE"), ("美", "GPE")]),
        ("the firm and the firm", [("firm", "ORG", "NOM")]),
    ],
)
def test_nothing_spreads_into_other_words_or_names(text, found):
    assert settled(text, *found) == [one[:2] for one in found]


def test_equal_names_take_the_majority_type():
    found = ("Acme", "ORG"), ("Acme", "GPE"), ("Acme", "ORG")
    assert settled("Acme Acme Acme", *found) == [("Acme", "ORG")] * 3


def test_a_full_name_makes_its_surname_a_person():
    found = ("Ann Paris", "PER"), ("Paris", "GPE")
    assert settled("Ann Paris, or Paris", *found) == [("Ann Paris", "PER"), ("Paris", "PER")]


def test_a_callers_type_is_not_outvoted():
    given = [Span(10, 14, EntityType.FAC)]
    assert settled("Acme Acme Acme", ("Acme", "ORG"), ("Acme", "ORG"), given=given)[0][1] == "FAC"
