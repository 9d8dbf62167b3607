import bz2
import gzip
import hashlib
import json
import subprocess
from xml.sax.saxutils import escape

import pytest

from benchmarks.generated import write_dump
from enlaza.cli.wikimedia import wikipedia
from enlaza.document import Language
from enlaza.errors import KnowledgeBaseError
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.sources.wikimedia.infoboxes import infobox_type
from support import CONTACT, command, enlaza, eventually


def pages(texts):
    def page(number, title, text):
        redirect = f'<redirect title="{text[12:-2].partition("#")[0]}"/>' * text.startswith("#RE")
        head = f"<title>{title}</title><ns>{4 * ('Help:' in title)}</ns><id>{number}</id>{redirect}"
        return f"<page>{head}<revision><id>9</id><text>{escape(text)}</text></revision></page>\n"

    body = "".join(page(number, *pair) for number, pair in enumerate(texts.items(), 1))
    return bz2.compress(f"<mediawiki><siteinfo/>\n{body}</mediawiki>".encode())


def table(name, columns, *rows):
    layout = "".join(f"  `{column}` blob NOT NULL,\n" for column in columns.split())
    values = ",".join(map(repr, rows))
    return gzip.compress(
        f"CREATE TABLE `{name}` (\n{layout});\nINSERT INTO `{name}` VALUES {values};\n".encode()
    )


FILES = {
    "enwiki-20261201-pages-articles.xml.bz2": pages(
        {
            "Taiwan": "{{Infobox country}}\n'''Taiwan''' is an island country. [[Taipei]] [[No]]",
            "Taipei": "Of [[Formosa|the island]] [[taiwan]] [[Taiwan]] [[es:Taipéi]]",
            "Formosa": "#REDIRECT [[Taiwan]]",
            "Taiwanese food": "#REDIRECT [[Taiwan#Food]]",
            "Ann Lee (painter)": "Born in [[Taiwan]]. [[Category:1950 births]]",
            "Lee": "[[Ann Lee (painter)]], of [[Taipei]]\n{{disambiguation}}",
            "Help:Links": "[[Taiwan]]",
        }
    ),
    "enwiki-20261201-page_props.sql.gz": table(
        "page_props", "pp_page pp_propname pp_value", (1, "wikibase_item", "Q865")
    ),
    "eswiki-20261201-pages-articles.xml.bz2": pages(
        {"Taiwán": "Un país.", "Taipéi": "Una ciudad."}
    ),
    "eswiki-20261201-langlinks.sql.gz": table(
        "langlinks", "ll_lang ll_from ll_title", ("en", 1, "Formosa"), ("fr", 2, "Taïpei")
    ),
    "zhwiki-20261201-pages-articles.xml.bz2": pages(
        {"臺灣": "岛屿。", "王伟": "生于[[台湾]]。[[Category:1960年出生]]"}
    ),
    "wikidatawiki-20261201-wb_items_per_site.sql.gz": table(
        "wb_items_per_site", "ips_item_id ips_site_id ips_site_page", (865, "zhwiki", "臺灣")
    ),
}


def written(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return [folder / name for name in files]


def build(out, files, **options):
    wikipedia(out, files, workers=1, **options)
    return {entity.id: entity for entity in KnowledgeBase(out).entities()}


def test_three_wikipedias_become_one_kb(tmp_path):
    kb = build(tmp_path / "kb", written(tmp_path, FILES))
    assert kb.keys() == {"Q865", "enwiki:Taipei", "enwiki:Ann Lee (painter)", "zhwiki:王伟"}
    taiwan, painter = kb["Q865"], kb["enwiki:Ann Lee (painter)"]
    assert taiwan.titles == {"en": "Taiwan", "es": "Taiwán", "zh": "臺灣"}
    assert taiwan.anchors == {"en": {"Taiwan": 2, "taiwan": 1, "the island": 1}, "zh": {"台湾": 1}}
    assert (taiwan.type, taiwan.redirects, taiwan.links) == (
        "GPE",
        {"en": ["Formosa"]},
        ["enwiki:Taipei"],
    )
    assert taiwan.text["en"].startswith("Taiwan is an island country.")
    assert (painter.type, painter.label, painter.disambiguations) == (
        "PER",
        "Ann Lee",
        {"en": ["Lee"]},
    )
    assert (kb["enwiki:Taipei"].titles["es"], kb["enwiki:Taipei"].disambiguations) == ("Taipéi", {})
    assert (kb["zhwiki:王伟"].type, kb["zhwiki:王伟"].links) == ("PER", ["Q865"])
    info = enlaza("kb", "info", tmp_path / "kb").stdout
    assert all(part in info for part in ("zh.wikipedia.org", "2026-12-01", "CC BY-SA 4.0"))


@pytest.mark.parametrize(
    ("template", "type_"),
    [
        ("Infobox musical artist", "ORG"),
        ("Infobox artist", "PER"),
        ("Infobox factory", "FAC"),
        ("Infobox nuclear_reactor", "FAC"),
        ("Infobox radio station", "ORG"),
        ("Infobox power station", "FAC"),
        ("Infobox legislation", "OTHER"),
        ("Infobox U.S. county", "GPE"),
        ("Infobox islands", "LOC"),
        ("Infobox video game player", "PER"),
        ("Infobox football club season", "OTHER"),
        ("Infobox screwdriver", None),
        ("Ficha de temporada de equipo", "OTHER"),
        ("铁路车站信息框", "FAC"),
    ],
)
def test_an_infobox_is_typed_by_whole_words(template, type_):
    assert infobox_type(f"{{{{{template}\n| name = A}}}}") == type_


def test_top_keeps_the_most_linked_to(tmp_path):
    (taiwan,) = build(tmp_path / "kb", written(tmp_path, FILES), top=1).values()
    assert (taiwan.id, taiwan.links) == ("Q865", [])


def test_real_excerpts_join_the_wikidata_dump(tmp_path, data):
    real = [*(data / "wikimedia/xml").glob("[ez]*.bz2"), *(data / "wikimedia/wikidata").iterdir()]
    belgium = written(tmp_path, {"eswiki.xml.bz2": pages({"Bélgica": "Un país."})})
    kb = build(
        tmp_path / "kb", [*real, *belgium, data / "wikimedia/xml/pages/zhwiki-20150423-id13.xml"]
    )
    assert (kb["Q31"].type, kb["Q31"].labels["en"], kb["Q31"].text) == (
        "GPE",
        "Belgium",
        {"es": "Un país."},
    )
    by_title = {title: entity for entity in kb.values() for title in entity.titles.values()}
    assert [by_title[title].type for title in ("Aristotle", "Alabama", "数学")] == [
        "PER",
        "GPE",
        None,
    ]
    assert by_title["Abraham Lincoln"].text["en"].startswith("Abraham Lincoln")
    assert by_title["Aristotle"].anchors["en"]["Aristotle"] > 5
    assert by_title["Ayn Rand"].redirects["en"] == ["AynRand"]


@pytest.fixture
def mirror(site):
    name, content = next(iter(FILES.items()))
    done = {"status": "done", "files": {}}
    jobs = {"pagepropstable": done, "langlinkstable": done}
    articles = {"status": "done", "files": {name: {"sha1": hashlib.sha1(content).hexdigest()}}}
    site.dump = f"/enwiki/20261201/{name}"
    site.pages = {
        "/enwiki/": b'<a href="20261201/">a</a> <a href="20261220/">b</a> <a href="latest/">c</a>',
        "/enwiki/20261220/dumpstatus.json": json.dumps(
            {"jobs": jobs | {"articlesdump": {"status": "waiting"}}}
        ).encode(),
        "/enwiki/20261201/dumpstatus.json": json.dumps(
            {"jobs": jobs | {"articlesdump": articles}}
        ).encode(),
        site.dump: content,
    }
    return site


def download(mirror, out):
    return build(out, [], language=[Language.EN], contact=CONTACT, dumps_url=mirror.url)


def test_a_download_survives_a_429_a_wrong_checksum_and_a_cut(mirror, tmp_path):
    mirror.faults[mirror.dump] = [(429, {}, b""), (200, {}, b"other"), "cut"]
    assert "enwiki:Taiwan" in download(mirror, tmp_path / "kb")
    assert mirror.requests[-1][2]["Range"] == f"bytes={len(mirror.pages[mirror.dump]) // 2}-"
    assert 60 in mirror.pauses


def test_a_checksum_that_stays_wrong_builds_nothing(mirror, tmp_path):
    mirror.pages[mirror.dump] = b"other"
    with pytest.raises(KnowledgeBaseError, match="should have"):
        download(mirror, tmp_path / "kb")
    assert not (tmp_path / "kb").exists()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("enwiki.xml.bz2", next(iter(FILES.values()))[:-40], "cut short"),
        ("enwiki.xml", b"<mediawiki><page><title>A</title></page><page><ti", "cut short"),
        ("enwiki.xml", b"<mediawiki><page><title>A</page></mediawiki>", "damaged"),
        ("dump.xml", b"<mediawiki><siteinfo><dbname>frwiki</dbname>", "from frwiki"),
        ("enwiki.sql", b"CREATE TABLE `user` (\n  `id` int\n)", "not a dump that is used"),
    ],
    ids=range(5),
)
def test_a_bad_dump_is_named(tmp_path, name, content, message):
    with pytest.raises(KnowledgeBaseError, match=f"{name}.*{message}"):
        build(tmp_path / "kb", written(tmp_path, {name: content}))


def test_a_killed_build_resumes_where_it_was(tmp_path):
    articles = write_dump(dump := tmp_path / "enwiki.xml", 30e6)
    arguments = "kb", "wikipedia", dump, "--out", tmp_path / "kb", "--workers", 1
    with subprocess.Popen(command(*arguments)) as process:
        first = eventually(lambda: next(tmp_path.glob("kb.work/scanned/*/000000.jsonl.gz"), None))
        process.kill()
    assert not (tmp_path / "kb").exists()
    # A rerun that trusts the finished chunk loses what is taken out of it.
    lines = gzip.decompress(first.read_bytes()).splitlines(keepends=True)
    first.write_bytes(gzip.compress(b"".join(line for line in lines if b'"id":1,' not in line)))
    assert enlaza(*arguments).returncode == 0
    assert KnowledgeBase(tmp_path / "kb").manifest.counts.entities == articles - 1
