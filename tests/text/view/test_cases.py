"""The everyday cases that are about the form of a text. They are judged by spans, not links."""

import html
from itertools import groupby

import pytest

from benchmarks.cases import everyday_cases
from enlaza.document import Document, Kind, Language
from enlaza.names.keys import name_key
from enlaza.steps import finish
from enlaza.text.view import view_of

ONE_A_LINE = ["table", "one name a line", "Chinese names split by spaces"]
IN_RUNNING_TEXT = [
    "html",
    "html entities",
    "markdown",
    "hard wrap",
    "PDF hyphenation",
    "zero-width",
    "ligatures",
    "full-width",
    "middle dot",
    "spaces inside Chinese",
    "emoji offsets",
    "ampersand",
    "hashtag",
    "handle",
]


@pytest.fixture(scope="module")
def cases(data):
    by_kind = groupby(sorted(everyday_cases(data), key=lambda c: c.kind), key=lambda c: c.kind)
    return {kind: [*group] for kind, group in by_kind}


def span_of(case):
    return case.start, case.start + len(case.name)


def names_over(pipeline, case):
    start, end = span_of(case)
    found = finish(pipeline.recognize(Document("", case.text, Language(case.lang)))).mentions
    return [
        (m.start, m.end) for m in found if m.kind is Kind.NAM and m.start < end and start < m.end
    ]


@pytest.mark.parametrize("kind", ONE_A_LINE + IN_RUNNING_TEXT)
def test_the_view_has_each_name_whole_and_plain(cases, kind):
    for case in (case for case in cases[kind] if case.kb_ids):
        view = view_of(case.text)
        start, end = view.from_sent(*span_of(case))
        name = view.text[start:end]
        assert name.isprintable(), case
        assert name_key(name) == name_key(html.unescape(case.name))
        assert view.to_sent(start, end) == span_of(case)


@pytest.mark.parametrize("kind", ONE_A_LINE)
def test_a_cell_or_an_item_ends_its_line(cases, kind):
    for case in cases[kind]:
        view = view_of(case.text)
        _, end = view.from_sent(*span_of(case))
        assert view.text[end : end + 1] in ("\n", ""), case


def test_attributes_and_addresses_yield_no_names(cases, pipeline):
    hidden = [case for case in cases["html"] if not case.kb_ids]
    hidden += [case for case in cases["url and email"] if " " not in case.name]
    assert hidden
    assert [case for case in hidden if names_over(pipeline, case)] == []


@pytest.mark.parametrize(
    "kinds",
    [
        ["html", "html entities", "markdown"],
        ["table"],
        ["one name a line", "hard wrap"],
        ["PDF hyphenation", "hyphenated pair"],
        ["sentence-case headline", "title-case headline", "all-caps headline"],
        ["zero-width", "ligatures", "full-width", "emoji offsets"],
        ["middle dot", "spaces inside Chinese", "Chinese names split by spaces"],
    ],
    ids=", ".join,
)
def test_the_tagger_finds_the_exact_spans(cases, pipeline, kinds):
    """One in five may be missed, so that no single borderline name fails a retrained tagger."""
    named = [case for kind in kinds for case in cases[kind] if case.kb_ids]
    missed = [case.name for case in named if names_over(pipeline, case) != [span_of(case)]]
    assert len(missed) <= len(named) / 5, missed
