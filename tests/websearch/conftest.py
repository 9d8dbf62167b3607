"""Debian's MediaWiki on loopback, loaded with real articles."""

import bz2
import os
import re
import shutil
import socket
import sqlite3
import subprocess
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

import httpx
import pytest

from enlaza.websearch.hits import search_form
from support import eventually, needs

HOME = Path("/usr/share/mediawiki")
ARTICLES = ("Alain Connes", "Actrius", "Aa River", "Austin (disambiguation)")
MADE_UP = {
    "Norvexa Turbines": "{{Infobox company}}\n'''Norvexa Turbines''' ('''NVT''') is a Swedish "
    "company that makes wind turbines on [[Aa River|the Aa]].\n[[es:Turbinas Norvexa]]",
    "Norvexa": "#REDIRECT [[Norvexa Turbines]]",
    "Tarnwick": "Either of two firms, such as [[Norvexa Turbines]].\n{{disambiguation}}",
}
SETTINGS = """
$wgUseDatabaseMessages = false;
$wgCacheDirectory = '{folder}/cache';
"""


@dataclass
class MediaWiki:
    folder: Path
    url: str = ""

    @property
    def env(self):
        return os.environ | {"MW_CONFIG_FILE": str(self.folder / "LocalSettings.php")}

    def write(self, statement):
        with closing(sqlite3.connect(self.folder / "enwiki.sqlite")) as database, database:
            database.execute(statement)

    def maintain(self, script, *arguments, **more):
        command = ["php", HOME / "maintenance" / script, *arguments]
        return subprocess.run(
            command, env=self.env, check=True, stdout=subprocess.PIPE, **more
        ).stdout


def _export(data):
    dump = bz2.decompress(
        (data / "wikimedia/xml/enwiki-pages-articles-shortened.xml.bz2").read_bytes()
    ).decode()
    pages = re.findall(r"(?s)<page>.*?</page>", dump)
    real = [page for page in pages if re.search("<title>(.*)</title>", page)[1] in ARTICLES]
    ours = [
        f"<page><title>{title}</title><revision><text>{escape(text)}</text></revision></page>"
        for title, text in MADE_UP.items()
    ]
    return "\n".join([dump[: dump.index("<page>")], *real, *ours, "</mediawiki>"]).encode()


@pytest.fixture(scope="session")
def mediawiki(tmp_path_factory, data):
    needs(HOME.is_dir() and shutil.which("php"), "Debian's mediawiki, php-cli and php-sqlite3")
    wiki = MediaWiki(folder := tmp_path_factory.mktemp("mediawiki"))
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    options = f"--dbtype=sqlite --dbname=enwiki --server=http://{address} --scriptpath= --skins="
    paths = f"--dbpath={folder}", f"--confpath={folder}"
    wiki.maintain(
        "install.php", *options.split(), *paths, f"--pass={os.urandom(9).hex()}", "Test", "Admin"
    )
    with (folder / "LocalSettings.php").open("a") as file:
        file.write(SETTINGS.format(folder=folder))
    wiki.write("INSERT INTO interwiki VALUES ('es', 'http://127.0.0.1/es/$1', '', '', 1, 0)")
    wiki.maintain("importDump.php", input=_export(data))
    wiki.maintain("rebuildtextindex.php")
    # As Wikidata's extension would.
    wiki.write(
        "INSERT INTO page_props SELECT page_id, 'wikibase_item', 'Q900000001', NULL FROM page "
        "WHERE page_title = 'Norvexa_Turbines'"
    )

    def answers():
        """The first request compiles MediaWiki, which may take longer than a search waits."""
        with suppress(httpx.ConnectError):
            return httpx.post(wiki.url, data=search_form("Aa"), timeout=300, trust_env=False)

    wiki.url = f"http://{address}/api.php"
    with subprocess.Popen(["php", "-q", "-S", address, "-t", HOME], env=wiki.env) as server:
        try:
            eventually(answers)
            yield wiki
        finally:
            server.terminate()
