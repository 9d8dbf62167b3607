import pytest

from enlaza.errors import UnsupportedLanguageError
from enlaza.text.language import identify_language, parse_language


@pytest.mark.parametrize(
    ("code", "expected"),
    [("zh-TW", "zh"), ("es-MX", "es"), ("EN", "en"), ("spa", "es"), ("cmn", "zh"), ("en_GB", "en")],
)
def test_language_tags_and_codes_are_understood(code, expected):
    assert parse_language(code) == expected


@pytest.mark.parametrize(("code", "name"), [("fr", "French"), ("jpn", "Japanese"), ("qq", "'qq'")])
def test_another_given_language_is_named(code, name):
    with pytest.raises(UnsupportedLanguageError, match=name):
        parse_language(code)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The minister met her counterpart in the capital on Monday.", "en"),
        ("JAPAN AND CHINA SIGN A NEW TRADE DEAL", "en"),
        ("Xi Jinping (习近平) met Joe Biden.", "en"),
        ("They saw François Hollande, Jean-Luc Mélenchon and Ségolène Royal.", "en"),
        ("Fue al Museo del Prado", "es"),
        ("¿Cuál es el estilo arquitectónico de la Mezquita de Mihrimah?", "es"),
        ("苹果CEO库克在北京", "zh"),
        ("苹果 iPhone 17 Pro Max", "zh"),
        ("歐巴馬訪問臺灣", "zh"),
        ("", "en"),
        ("\n\n\x00\x07", "en"),
    ],
)
def test_our_languages_are_identified(text, expected):
    assert identify_language(text) == expected


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Le président a rencontré la chancelière à Berlin pour discuter de la crise.", "French"),
        ("O presidente do Brasil visitou ontem a cidade para uma reunião.", "Portuguese"),
        ("東京都は日本の首都である。", "Japanese"),
        ("서울은 대한민국의 수도이다", "Korean"),
        ("Президент России вчера посетил столицу, чтобы обсудить торговлю.", "Russian"),
    ],
)
def test_other_languages_are_refused_by_name(text, name):
    with pytest.raises(UnsupportedLanguageError, match=name):
        identify_language(text)


def test_a_languages_name_is_answered_with_the_codes():
    with pytest.raises(
        UnsupportedLanguageError, match=r"'spanish' is not a language code.* es for"
    ):
        parse_language("spanish")
