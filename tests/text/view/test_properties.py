"""What holds for any text. The profile in conftest.py seeds these."""

import html
import string
import textwrap

from hypothesis import given, settings
from hypothesis import strategies as st

from enlaza.document import Document, Language, Mention, Span
from enlaza.text.view import ViewedDocument, in_view, view_of

PIECES = [
    *"<b> </b> <p> </p> <li> </li> <br/> <script> </script> <!-- --> <![CDATA[ ]]> < >".split(),
    *'&amp; &eacute; &#10; &#0; &#xD800; &fjlig; & ; * ** _ ` ~~ [ ]( /x) # | - --- , "'.split(),
    *"http://a.example/ a@b.example Oslo of went 1. . 。 北京 的 卡尔 • ﬃ Ａ 😀".split(),
    *['<a x="', '">', " ", "   ", "\n", "\r\n", "\t", "-\n", "\n> ", "\n# ", "\n- "],
    *"\xad\xa0\u200b\u2028\u3000\f\0",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=30).map("".join)
words = st.text(string.ascii_lowercase + "áñ", min_size=2, max_size=9)
names = st.lists(words.map(str.capitalize), min_size=1, max_size=3).map(" ".join)


@st.composite
def texts_with_spans(draw):
    text = draw(texts.filter(bool))
    ends = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    return text, [Span(*span) for span in draw(st.lists(ends, max_size=6))]


@settings(max_examples=500)
@given(texts)
def test_characters_keep_their_order_and_map_both_ways(text):
    view = view_of(text)
    sources = [view.to_sent(at, at + 1) for at in range(len(view.text))]
    assert all(0 <= start < end <= len(text) for start, end in sources)
    assert all(list(column) == sorted(column) for column in zip(*sources, strict=True))
    for at, (character, source) in enumerate(zip(view.text, sources, strict=True)):
        if not character.isspace():
            start, end = view.from_sent(*source)
            assert start <= at < end


@settings(max_examples=300)
@given(texts)
def test_a_letter_comes_from_itself_or_from_another_way_to_write_it(text):
    view = view_of(text)
    for at, character in enumerate(view.text):
        source = text[slice(*view.to_sent(at, at + 1))]
        if character.isalnum() and source.isascii() and not source.startswith("&"):
            assert source == character


@settings(max_examples=300)
@given(texts)
def test_the_only_white_space_is_single_spaces_and_line_feeds(text):
    plain = view_of(text).text
    assert {character for character in plain if character.isspace()} <= {" ", "\n"}
    assert not any(odd in plain for odd in ("  ", " \n", "\n ", "\n\n\n", "\xad", "\u200b"))


@settings(max_examples=300)
@given(texts_with_spans())
def test_any_given_span_has_text_in_the_view_and_comes_back_as_given(drawn):
    text, spans = drawn
    mentions = tuple(Mention(s.start, s.end, text[s.start : s.end], None) for s in spans)
    sent = Document("", text, Language.EN, mentions)
    seen = in_view(sent)
    assert all(m.text and m.text == seen.text[m.start : m.end] for m in seen.mentions)
    assert ViewedDocument(sent, spans).as_sent(seen) == sent


@given(
    st.lists(names, min_size=2, max_size=5),
    st.sampled_from(["{}", "<b>{}</b>", "**{}**", "*{}*", "[{}](/a)", '<a href="/a">{}</a>']),
    st.sampled_from(["{}\n", "{}\t", "{}\r\n", "- {}\n", "> {}\n", "<li>{}</li>", "| {} "]),
)
def test_a_list_gives_its_names_however_it_is_marked_up(listed, inline, item):
    text = "".join(item.format(inline.format(name)) for name in listed)
    view, at = view_of(text), 0
    assert view.text.split("\n") == listed
    for name in listed:
        assert text[slice(*view.to_sent(at, at + len(name)))] == name
        at += len(name) + 1


@given(names)
def test_a_name_written_in_references_is_decoded_and_spans_them_all(name):
    text = "".join(f"&#{ord(character)};" for character in name)
    view = view_of(text)
    assert view.text == html.unescape(text) == name
    assert view.to_sent(0, len(name)) == (0, len(text))


@given(st.lists(st.tuples(words, names), min_size=5, max_size=30), st.integers(70, 120))
def test_a_wrapped_sentence_is_the_sentence(parts, width):
    sentence = " ".join(f"{word} {name}" for word, name in parts) + " left."
    assert view_of(textwrap.fill(sentence, width)).text == sentence
