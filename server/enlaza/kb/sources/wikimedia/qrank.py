"""QRank, which ranks Wikidata's items by their page views."""

import csv
import gzip
import logging
import zlib
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urljoin

import msgspec
import regex

from enlaza.errors import KnowledgeBaseError
from enlaza.kb.sources.wikimedia.web import Web

log = logging.getLogger(__name__)

_QID = regex.compile(r"Q[1-9]\d*")
_SHA_256 = regex.compile(r"sha256:[0-9a-f]{64}")


class _Resource(msgspec.Struct):
    name: str = ""
    path: str = ""
    hash: str = ""


class _Package(msgspec.Struct):
    resources: list[_Resource]


def download_ranking(web: Web, url: str, path: Path) -> None:
    """The `datapackage.json` beside it names the dated file, which no update changes midway."""
    if path.exists():
        return
    try:
        listing = web.text(urljoin(url, "datapackage.json")) or ""
        resources = msgspec.json.decode(listing, type=_Package).resources
    except msgspec.DecodeError:
        resources = []
    for resource in resources:
        if resource.name == "qrank" and _SHA_256.fullmatch(resource.hash):
            web.download(urljoin(url, resource.path), path, resource.hash)
            return
    log.warning("No datapackage.json beside %s gives its checksum, so it is not checked.", url)
    web.download(url, path)


def ranked(path: Path) -> Iterator[tuple[str, int]]:
    """Each QID with its views, the most viewed first."""
    try:
        with gzip.open(path, "rt", encoding="utf-8") as file:
            for row in csv.DictReader(file):
                if _QID.fullmatch(row["Entity"]):
                    yield row["Entity"], int(row["QRank"])
    except (OSError, EOFError, zlib.error, KeyError, ValueError, TypeError) as error:
        path.unlink()
        raise KnowledgeBaseError(
            f"the ranking that was downloaded is damaged ({error!r}); run the command again"
        ) from error
