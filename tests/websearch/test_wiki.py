"""What is sent, how often, and what a failing wiki costs."""

import json
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import enlaza
from enlaza.document import Language
from enlaza.errors import SettingError
from enlaza.kb.sources.wikimedia.etiquette import INTERVAL
from enlaza.library import Enlaza
from enlaza.settings import Settings
from enlaza.steps import finish
from enlaza.websearch.wiki import SearchError, Wiki
from enlaza_client import Client, Document, Span
from loopback import serving
from support import CONTACT, eventually, served

TEXT = "Quillfeather Rockets has a secret office in Beijing, said Ottoline Brackwater."
DOCUMENT = Document("d", TEXT, "en", [Span(0, 20), Span(44, 51)])


def reply(*pages, wikiid="eswiki", lang="es"):
    return json.dumps(
        {"query": {"general": {"wikiid": wikiid, "lang": lang}, "pages": pages}}
    ).encode()


@pytest.fixture
def site():
    with serving() as site:
        site.pages = {"/en/api.php": reply(), "/es/api.php": reply()}
        site.address = f"{site.url}/{{lang}}/api.php"
        yield site


def asked(site):
    return [form["gsrsearch"] for _, form, _ in site.requests]


def search(site, cache, name, lang=Language.EN):
    return finish(Wiki(site.address, None, cache).search(name, lang))


def linked(pipeline, site, cache):
    searching = replace(pipeline, wiki=Wiki(site.address, CONTACT, cache))
    (result,) = Enlaza(searching, Settings()).link([DOCUMENT])
    return result


def test_only_nil_names_that_were_asked_about_are_sent_and_only_once(pipeline, site, tmp_path):
    assert linked(pipeline, site, tmp_path) == linked(pipeline, site, tmp_path)
    ((path, form, headers),) = site.requests
    assert (path, form["gsrsearch"]) == ("/en/api.php", "Quillfeather Rockets")
    assert "secret" not in str(form)
    assert CONTACT in headers["User-Agent"]


def test_the_cache_expires(site, tmp_path):
    search(site, tmp_path, "Ann Lee")
    for path in tmp_path.rglob("*"):
        os.utime(path, (0, 0))
    search(site, tmp_path, "Ann Lee")
    assert asked(site) == ["Ann Lee", "Ann Lee"]


@pytest.mark.parametrize(
    ("wikiid", "id_", "url"),
    [
        ("eswiki", "enwiki:Phoenix (firm)", "https://en.wikipedia.org/wiki/Phoenix_(firm)"),
        ("intranet", "intranet:Fénix", None),
    ],
)
def test_only_wikipedias_titles_are_wikipedia_titles(site, tmp_path, wikiid, id_, url):
    others = [{"lang": "en", "title": "Phoenix (firm)"}, {"lang": "fr", "title": "Phénix"}]
    page = {"title": "Fénix", "description": "empresa", "langlinks": others}
    site.pages["/es/api.php"] = reply(page, wikiid=wikiid)
    (hit,) = search(site, tmp_path, "Fénix", Language.ES)
    assert (hit.entity.id, hit.entity.address, hit.languages) == (id_, url, 2)
    assert hit.entity.labels == {"en": "Phoenix", "es": "Fénix"}
    assert hit.entity.descriptions == {"es": "empresa"}


@pytest.mark.parametrize(
    ("fault", "why"),
    [
        ((403, {}, b"<p>No robots</p>"), "HTTP 403: No robots"),
        ((302, {"Location": "/es/api.php"}, b""), "HTTP 302"),
        ((200, {}, b"<html>"), "not that of MediaWiki's API"),
        ((200, {}, b'{"error": {"code": "search-text-disabled"}}'), "search-text-disabled"),
        ("cut", "RemoteProtocolError"),
    ],
)
def test_a_failure_costs_a_warning_and_is_not_cached(pipeline, site, tmp_path, fault, why):
    site.faults["/en/api.php"] = [fault]
    failed, again = linked(pipeline, site, tmp_path), linked(pipeline, site, tmp_path)
    (warning,) = failed.warnings
    assert warning.startswith("1 of the names were not searched for") and why in warning
    assert (failed.mentions, again.warnings) == (again.mentions, ())
    assert len(site.requests) == 2


def test_a_pause_that_one_worker_is_told_holds_for_all(site, tmp_path):
    site.faults["/en/api.php"] = [(429, {"Retry-After": "600"}, b"")]
    for name in ("Ann Lee", "Bo Lee"):
        with pytest.raises(SearchError, match="asked for a pause"):
            search(site, tmp_path, name)
    assert asked(site) == ["Ann Lee"]


def test_workers_share_one_rate_limit(site, tmp_path):
    start = time.time()
    with ThreadPoolExecutor(4) as workers:
        [*workers.map(lambda name: search(site, tmp_path, name), ["Ann", "Bo", "Cy", "Ann"])]
    assert sorted(asked(site)) == ["Ann", "Bo", "Cy"]
    assert time.time() - start > 2 * INTERVAL


def test_a_document_that_waits_for_the_wiki_does_not_hold_up_the_next(site, kb_folder):
    may_answer = threading.Event()
    site.pages["/en/api.php"] = lambda form: may_answer.wait(60) and reply()
    # The cache is the user's, so the address must be new to it.
    options = (
        "--kb",
        kb_folder,
        "--web-search",
        "--wiki-url",
        f"{site.address}#{os.urandom(8).hex()}",
    )
    with served(*options) as (_, address), Client(address) as client, ThreadPoolExecutor() as pool:
        assert not site.requests
        waiting = pool.submit(lambda: [*client.link([DOCUMENT])])
        eventually(lambda: site.requests)
        (other,) = client.link([Document("e", "In Beijing.", "en", [Span(3, 10)])])
        assert (other.mentions[0].kb_id, waiting.done()) == ("Q956", False)
        may_answer.set()
        assert waiting.result()[0].warnings == ()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"web_search": True}, "--contact"),
        ({"web_search": True, "contact": "you@example.org"}, "only an example"),
        ({"web_search": True, "wiki_url": "wiki/api.php"}, "not a web address"),
        ({"web_search": "no"}, "True or False"),
        ({"wiki_url": "http://127.0.0.1/api.php"}, "add --web-search"),
    ],
)
def test_wrong_settings_are_refused_at_the_start(kb_folder, settings, message):
    with pytest.raises(SettingError, match=message):
        enlaza.load(kb_folder, **settings)
