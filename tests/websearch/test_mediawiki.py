"""The search, and `kb wikipedia`, against the real software."""

import json
from dataclasses import replace

import pytest

from enlaza.cli.wikimedia import wikipedia
from enlaza.document import Language
from enlaza.kb.index import KnowledgeBase
from enlaza.steps import finish
from enlaza.websearch.wiki import Wiki
from support import ENTITIES, compiled, enlaza, entity, link, linked_id, with_kb

CONNES = "The French mathematician Alain Connes is a professor at the Collège de France."


@pytest.fixture(scope="module")
def wiki(mediawiki, tmp_path_factory):
    return Wiki(mediawiki.url.removesuffix("api.php"), None, tmp_path_factory.mktemp("cache"))


def found(wiki, name):
    return [hit.entity for hit in finish(wiki.search(name, Language.EN))]


def test_a_hit_has_its_titles_names_text_and_qid(wiki):
    (firm,) = found(wiki, "Norvexa")
    assert (firm.id, firm.type) == ("Q900000001", "ORG")
    assert firm.titles == {"en": "Norvexa Turbines", "es": "Turbinas Norvexa"}
    assert {"Norvexa", "NVT"} <= {*firm.names()}
    assert firm.text["en"].endswith("makes wind turbines on the Aa.")


def test_films_and_disambiguation_pages_are_no_hits_and_a_name_is_no_query_syntax(wiki):
    assert not any(found(wiki, name) for name in ("Actrius", "Tarnwick", "Austin", "王伟"))
    assert [one.id for one in found(wiki, '"Alain -Connes*')] == ["enwiki:Alain Connes"]


def test_a_name_that_the_kb_lacks_is_linked_to_its_article(pipeline, wiki):
    assert linked_id(pipeline, CONNES, "Alain Connes") is None
    mention = link(replace(pipeline, wiki=wiki), CONNES, "Alain Connes")
    assert (mention.link.kb_id, mention.link.label) == ("enwiki:Alain Connes", "Alain Connes")
    assert mention.link.url.endswith("/Alain_Connes")


def test_a_hit_that_the_kb_has_under_another_name_keeps_the_kbs_id(pipeline, wiki, tmp_path):
    ours = entity("c-1", "ORG", 20000, "Supplier 17", same_as=["Q900000001"], attributes={"a": "b"})
    searching = replace(with_kb(pipeline, compiled(tmp_path, [*ENTITIES, ours])), wiki=wiki)
    text = "The Swedish company Norvexa Turbines makes wind turbines."
    found = link(searching, text, "Norvexa Turbines").link
    assert (found.kb_id, found.label, found.attributes) == ("c-1", "Supplier 17", {"a": "b"})


def test_annotate_searches_and_clusters(mediawiki, kb_folder, tmp_path):
    line = json.dumps({"id": "d", "text": CONNES, "mentions": [{"start": 25, "end": 37}]})
    options = "--kb", kb_folder, "--given-mentions", "--web-search", "--wiki-url", mediawiki.url
    run = enlaza("annotate", "-", *options, "--collection", "news", stdin=line)
    (mention,) = json.loads(run.stdout)["mentions"]
    assert mention["kb_id"] == mention["cluster_id"] == "enwiki:Alain Connes"


def test_a_dump_that_the_wiki_writes_becomes_a_kb(mediawiki, tmp_path):
    (dump := tmp_path / "dump.xml").write_bytes(
        mediawiki.maintain("dumpBackup.php", "--full", "--quiet")
    )
    wikipedia(tmp_path / "kb", [dump], workers=1)
    kb = KnowledgeBase(tmp_path / "kb")
    firm, connes = kb.by_id("enwiki:Norvexa Turbines"), kb.by_id("enwiki:Alain Connes")
    assert (firm.type, firm.redirects) == ("ORG", {"en": ["Norvexa"]})
    assert (connes.type, kb.by_id("enwiki:Actrius").type) == ("PER", "OTHER")
    assert "French mathematician" in connes.text["en"]
    assert kb.by_id("enwiki:Tarnwick") is None
