import pytest

from enlaza_client import Mention, Result
from enlaza_client.formats import nif, tac, tac_sources
from enlaza_client.formats.files import FormatError
from enlaza_client.formats.html import results_page
from enlaza_client.formats.labelled import read_labelled

POST = """<?xml version="1.0"?>
<doc id="ENG_DF_1">
<post author="Ann Lee" id="p1">
<quote orig_author="Bo"><quote>Paris</quote> Rome</quote>
AT&amp;T opened in <a href="x">Lima</a>.
</post>
</doc>
"""
NASTY = '<script>alert("x")</script>\t=SUM(A1)\r\n"""\\'


def read(tmp_path, name, content, sources=None):
    (tmp_path / name).write_bytes(content.encode())
    return read_labelled(tmp_path / name, sources)


def found(documents):
    return [(d.text[m.start : m.end], m.type) for d in documents for m in d.mentions]


def tab_line(name, written=None):
    start = POST.index(name)
    return (
        f"run\tm1\t{written or name}\tENG_DF_1:{start}-{start + len(name) - 1}\tQ1\tGPE\tNAM\t1.0\n"
    )


def test_tags_and_quoted_posts_are_blanked_and_offsets_stay():
    text = tac_sources.without_markup(POST)
    assert (len(text), text.index("Lima")) == (len(POST), POST.index("Lima"))
    assert text.split() == ["AT&amp;T", "opened", "in", "Lima", "."]


def test_a_tab_file_is_read_with_its_sources(tmp_path):
    (tmp_path / "ENG_DF_1.df.xml").write_text(POST)
    lines = "\ufeff" + tab_line("Lima") + "\n" + tab_line("AT&amp;T", "AT&T")
    (document,) = read(tmp_path, "gold.tab", lines.replace("\n", "\r\n"), tmp_path)
    assert (document.id, document.lang, found([document])[0]) == ("ENG_DF_1", "en", ("Lima", "GPE"))


@pytest.mark.parametrize(
    "line", ["d1\t1\t5\tQ1\t1.0\tGPE/NOM", "run\tm1\tstate\td1: 1 - 5\tQ1\tGPE\tNOM\t1.0"]
)
def test_nelevals_spellings_are_read(tmp_path, line):
    ((label,),) = (document.mentions for document in read(tmp_path, "a.tsv", line))
    assert (*label.span, label.type, label.kind) == (1, 6, "GPE", "NOM")


def test_a_full_string_can_have_its_heads_offsets(tmp_path):
    (tmp_path / "ENG_DF_1.xml").write_text(POST)
    documents = read(tmp_path, "a.tab", tab_line("opened", "AT&T opened in"), tmp_path)
    assert found(documents) == [("opened", "GPE")]
    with pytest.raises(FormatError, match="at the offsets of 'Bo opened'"):
        read(tmp_path, "a.tab", tab_line("opened", "Bo opened"), tmp_path)


def test_a_tab_file_reads_the_same_with_every_cell_quoted(tmp_path):
    line = tab_line("Lima", '"Lima')
    quoted = "\t".join('"' + cell.replace('"', '""') + '"' for cell in line.split())
    assert read(tmp_path, "a.tab", quoted) == read(tmp_path, "a.tab", line)


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        (POST.replace("\n", "\r\n"), tab_line("Lima"), "line ends"),
        (POST, tab_line("Lima").replace("DF_1", "DF_2"), "no source document 'ENG_DF_2'"),
        (POST, tab_line("Lima").replace("\t", ";"), "separated by tabs"),
        (POST, tab_line("Lima").replace("GPE", "CITY"), "'CITY'"),
    ],
    ids=["shifted", "no source", "semicolons", "type"],
)
def test_a_bad_tab_line_is_named(tmp_path, source, line, cause):
    (tmp_path / "ENG_DF_1.xml").write_bytes(source.encode())
    with pytest.raises(FormatError, match=f"gold.tab, line 1: .*{cause}"):
        read(tmp_path, "gold.tab", line, tmp_path)


@pytest.mark.parametrize(
    "tags", ["B-PER I-PER O B-LOC B-LOC", "I-PER I-PER O I-LOC B-LOC", "b-per e-per o s-loc u-loc"]
)
@pytest.mark.parametrize("between", [" ", "\tNN\t"])
def test_conll_tag_schemes_read_alike(tmp_path, tags, between):
    rows = zip(["Ann", "Lee", "#", "Lima", "Peru"], tags.split(), strict=True)
    content = "# a comment\r\n" + "".join(f"{word}{between}{tag}\r\n" for word, tag in rows)
    assert found(read(tmp_path, "a.conll", content)) == [
        ("Ann Lee", "PER"),
        ("Lima", "PLACE"),
        ("Peru", "PLACE"),
    ]


def test_aidas_own_file_gives_accented_titles(tmp_path):
    content = (
        "-DOCSTART- (1 EU)\nIn\n"
        "Bogota\tB\tBogota\tBogot\\u00e1\thttp://en.wikipedia.org/wiki/Bogotá\t211271\t/m/01dzyc\n"
        "Merida\tB\tMerida\tM\\u00e9rida\nAnn\tB\tAnn\t--NME--\n"
    )
    (document,) = read(tmp_path, "AIDA-YAGO2-dataset.tsv", content)
    assert [m.kb_id for m in document.mentions] == ["enwiki:Bogotá", "enwiki:Mérida", "NIL"]


def test_a_tsv_of_tokens_and_tags_is_conll(tmp_path):
    assert found(read(tmp_path, "a.tsv", "In\tO\nLima\tB-GPE\n")) == [("Lima", "GPE")]


def test_a_conll_line_with_no_tag_is_named(tmp_path):
    with pytest.raises(FormatError, match="line 2: expected a token and then a tag"):
        read(tmp_path, "a.conll", "Ann B-PER\nLee\n")


@pytest.mark.parametrize(
    ("name", "documents", "sample"),
    [
        ("conll/wnut17.dev.conll", 1009, ("Redondo Beach Blvd", "PLACE")),
        ("conll/weibo.dev.conll", 270, ("北京", "GPE")),
        ("conll/GUM_news_crane.conllu", 1, ("Saudi Arabia", "PLACE")),
        ("nif/oke-task1.ttl", 3, ("Florence May Harding", "PER")),
        ("nif/oke-task1.dbpedia-spotlight.ttl", 3, ("Columbia University", "ORG")),
        ("nif/kore50.aida.ttl", 50, ("David", None)),
    ],
)
def test_published_files_are_read(data, name, documents, sample):
    labelled = read_labelled(data / "formats" / name)
    assert len(labelled) == documents
    assert sample in found(labelled)


@pytest.mark.parametrize("name", ["a.tab", "a.ttl"])
def test_what_we_write_reads_back_whatever_a_name_holds(tmp_path, name):
    text = f"😀 {NASTY} firm"
    mentions = (
        Mention(2, 2 + len(NASTY), NASTY, "PER", "NAM", "my id/1", "L", None, 0.5, "native"),
        Mention(len(text) - 4, len(text), "firm", "ORG", "NOM", cluster_id="NILa1"),
    )
    result = Result("dir/a: b#1", "en", mentions)
    written = (
        "".join(tac.result_lines([result])) if name == "a.tab" else nif.result_turtle(text, result)
    )
    (document,) = read(tmp_path, name, written)
    assert (document.id, document.text or text) == (result.id, text)
    assert [(*m.span, m.type, m.kind, m.kb_id) for m in document.mentions] == [
        (m.start, m.end, m.type, m.kind, m.kb_id or m.cluster_id) for m in mentions
    ]


def test_users_text_stays_text_in_a_page():
    mention = Mention(0, len(NASTY), NASTY, "PER", "NAM", NASTY, NASTY, NASTY, 0.5, "native")
    page = results_page([(NASTY, Result(NASTY, '"><script>', (mention,)))])
    assert "<script>" not in page
    assert page.count("</script>") == 2  # The page's data, and its code.
    assert "&lt;script&gt;alert(&#34;x&#34;)" in page


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ttl", "<a> <b", "not NIF"),
        ("a.csv", "a,b", "cannot tell the format"),
        ("a.jsonl", '{"id": "a", "text": "b", "mentions": [{"start": 0, "end": 9}]}', "outside"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, cause):
    with pytest.raises(FormatError, match=cause):
        read(tmp_path, name, content)
