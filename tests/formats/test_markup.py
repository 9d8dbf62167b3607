import pytest

PAGE = """<!DOCTYPE html><html><head><meta charset="iso-8859-1"><title>Cumbre</title>
<meta property="article:published_time" content="2026-03-14T09:30:00Z">
<style>p { font-family: Georgia }</style><script>var city = "<p>Paris</p>";</script></head>
<body><nav><a href="/">Chile</a></nav><!-- Cuba --><h1>En Pek&iacute;n</h1>
<p>Jos&#233; <b>M</b>uñoz,
   de AT&amp;T.<span hidden>Japón</span><br>他住在<a href="x">北京</a>
市。<table><tr><td>Lima<td>Quito</table><footer>Acme Inc.</footer></body></html><p>Fin"""
RSS = """<?xml version="1.0" encoding="ISO-8859-1"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">
<channel><title>Diario</title>
<item><title>Cumbre en Pekín</title><link>https://example.org/1?a&b</link>
<pubDate>Sat, 14 Mar 2026 23:30:00 -0500</pubDate>
<description>Jos...</description>
<content:encoded><![CDATA[<p>Jos&eacute; lleg&oacute;.</p><p>Y se fue.</p>]]></content:encoded>
</item>
<item><guid isPermaLink="false">n2</guid><description>&lt;b&gt;Lima&lt;/b&gt;</description></item>
</channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>urn:1</id><title>a &lt; b</title>
<updated>2026-03-14T09:30:00Z</updated><content type="xhtml">
<div xmlns="http://www.w3.org/1999/xhtml"><p>他住在<b>北京</b>。</p></div></content></entry></feed>"""


@pytest.mark.parametrize("name", ["a.html", "a.HTM", "a.php"])
def test_a_page_gives_what_its_reader_sees(read, name):
    (document,) = read(name, PAGE)
    assert document.text.split("\n\n") == [
        *("Cumbre", "En Pekín", "José Muñoz, de AT&T.", "他住在北京市。", "Lima", "Quito", "Fin")
    ]
    assert (document.date, document.metadata) == ("2026-03-14T09:30:00+00:00", {"title": "Cumbre"})


@pytest.mark.parametrize("name", ["a.rss", "a.xml"])
def test_each_entry_of_a_feed_is_a_document(read, name):
    first, second = read(name, RSS)
    assert first.text == "Cumbre en Pekín\n\nJosé llegó.\n\nY se fue."
    assert (first.id, first.date) == ("https://example.org/1?a&b", "2026-03-14T23:30:00-05:00")
    assert (second.id, second.text, second.metadata) == ("n2", "Lima", {"feed": "Diario"})


def test_an_old_pages_open_fonts_are_not_deep_nesting(texts):
    assert texts("a.html", "<font size=2>Lima " * 400) == [" ".join(["Lima"] * 400)]


def test_atom_is_a_feed_too(read):
    (entry,) = read("a.atom", ATOM)
    assert (entry.id, entry.text) == ("urn:1", "a < b\n\n他住在北京。")
    assert entry.date == "2026-03-14T09:30:00+00:00"


def test_a_feed_that_is_cut_off_says_so(read):
    first, *_, failed = read("a.rss", RSS[:-60])
    assert first.text.startswith("Cumbre")
    assert "cut off" in failed.error.message


def test_ordinary_xml_keeps_its_quotations_and_its_sentences(texts):
    content = """\n<?xml version="1.0"?><doc id="7"><head>Talks</head>
    <quote>AT&amp;T left Lima.</quote>
    <para>By <who><first>Ann</first><last>Lee</last></who>
    in<lb/><![CDATA[Q&A]]><!-- x -->.</para></doc>"""
    assert texts("a.xml", content) == ["Talks\n\nAT&T left Lima.\n\nBy Ann Lee in Q&A."]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("n1.xml", '<DOC id="n1"><TEXT><quote>Rome</quote>Q&A in Lima</TEXT></DOC>'),
        ("n1.df.xml", '<doc id="n1"><post author="Bo"><quote>Rome</quote>Q&A in Lima</post></doc>'),
        ("n1.sgm", "<BODY><P><quote>Rome</quote>Q&A in Lima"),
    ],
)
def test_tacs_documents_keep_their_offsets(read, name, source):
    (document,) = read(name, source)
    assert (document.id, document.text.split()) == ("n1", ["Q&A", "in", "Lima"])
    assert document.text.index("Lima") == source.index("Lima")


def test_broken_xml_is_named_by_its_line(refusal):
    assert "line 2" in refusal("a.xml", "<a>\n<b></a>")


def test_an_entity_does_not_bring_in_another_file(read, tmp_path):
    (tmp_path / "private").write_text("Kept apart")
    doctype = f'<!DOCTYPE a [<!ENTITY x SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    for body in "<a>&x;</a>", "<rss><channel><item><title>&x;</title></item></channel></rss>":
        assert "Kept apart" not in repr(read("a.xml", doctype + body))


def test_entities_that_multiply_are_refused(refusal):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    assert "limit" in refusal("a.xml", f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a>&e10;</a>')


@pytest.mark.parametrize("start", ["<html>", "<a>", "<rss><channel>"])
def test_deep_nesting_is_refused_and_not_cut_short(refusal, start):
    assert "nested more than 256" in refusal("a.xml", start + "<div>" * 100_000)
