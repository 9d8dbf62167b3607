"""A wiki that is searched on a thread of its own, so that a worker can go on meanwhile."""

import hashlib
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import msgspec
import regex

from enlaza.document import Language
from enlaza.errors import SettingError
from enlaza.kb.sources.wikimedia.etiquette import BUSY, explanation, retry_after, user_agent
from enlaza.steps import Steps, awaited
from enlaza.websearch.cache import HitCache
from enlaza.websearch.hits import Hit, Reply, hits_in, search_form
from enlaza.websearch.turns import Turns

log = logging.getLogger(__name__)

WIKIPEDIA = "https://{lang}.wikipedia.org/w/api.php"

_WIKIMEDIA = regex.compile(r"(?:.*\.)?(?:wik[a-z]+|mediawiki)\.org")
_LOOPBACK = regex.compile(r"localhost|::1|127(?:\.\d+){3}")
_TIMEOUT = 10
_REST = 30
"""Seconds for which a wiki that has failed is left alone, so that no document waits for it."""
_LARGEST_REPLY = 5_000_000


class SearchError(Exception):
    """The message never quotes the name."""


class Wiki:
    def __init__(self, url: str | None, contact: str | None, cache: Path) -> None:
        """`url` is that of api.php or of its folder. "{lang}" in it stands for the language."""
        url = url or WIKIPEDIA
        self._url = url if ".php" in url else f"{url.rstrip('/')}/api.php"
        host = _host(self._address(Language.EN))
        is_wikimedia = bool(_WIKIMEDIA.fullmatch(host))
        self.name = "Wikipedia" if url == WIKIPEDIA else host
        headers = {
            "User-Agent": user_agent(contact, needs_contact=is_wikimedia),
            # A POST keeps names out of logs. This lets Wikimedia answer it as the read that it is.
            "Promise-Non-Write-API-Action": "true",
        }
        self._client = httpx.Client(
            headers=headers, timeout=_TIMEOUT, trust_env=not _LOOPBACK.fullmatch(host)
        )
        # All of Wikimedia's wikis have one limit.
        site = "wikimedia" if is_wikimedia else hashlib.sha256(url.encode()).hexdigest()[:16]
        (folder := cache / "web-search" / site).mkdir(parents=True, exist_ok=True)
        self._cache, self._turns = HitCache(folder), Turns(folder)
        self._thread = ThreadPoolExecutor(1, "web-search")
        self._resting_until, self._failure = 0.0, ""

    def search(self, name: str, lang: Language) -> Steps[list[Hit]]:
        url = self._address(lang)
        if (hits := self._cache.get(url, name)) is not None:
            return hits
        self._check_it_is_up()
        return (yield from awaited(self._thread.submit(self._search_in_turn, url, name)))

    def _address(self, lang: Language) -> str:
        return self._url.replace("{lang}", lang)

    def _check_it_is_up(self) -> None:
        if time.monotonic() < self._resting_until:
            raise SearchError(self._failure)

    def _search_in_turn(self, url: str, name: str) -> list[Hit]:
        self._check_it_is_up()
        try:
            with self._turns.turn():
                # Another document, or another worker, may have asked meanwhile.
                if (hits := self._cache.get(url, name)) is None:
                    hits = self._ask(url, name)
                    self._cache.put(url, name, hits)
                return hits
        except msgspec.DecodeError as error:
            raise self._rest("the reply is not that of MediaWiki's API") from error
        except (httpx.HTTPError, OSError) as error:
            raise self._rest(f"{type(error).__name__}: {error}") from error

    def _ask(self, url: str, name: str) -> list[Hit]:
        if (delay := self._turns.delay()) > _TIMEOUT:
            raise self._rest("the wiki has asked for a pause", delay)
        time.sleep(delay)
        self._turns.postpone()
        response = self._post(url, search_form(name))
        reply = msgspec.json.decode(response.content, type=Reply) if response.is_success else None
        if reply and reply.query:
            return hits_in(reply)
        code = reply.error.code if reply and reply.error else None
        if code in BUSY or response.status_code == 429 or "Retry-After" in response.headers:
            self._turns.postpone(seconds := retry_after(response, _REST))
            raise self._rest("the wiki has asked for a pause", seconds)
        if code:  # It may be about this name alone.
            raise SearchError(f"the wiki answered {code[:60]!r}")
        raise self._rest(explanation(response).replace(name, "…"))

    def _post(self, url: str, form: dict[str, str]) -> httpx.Response:
        """The client's timeout is for each read, which a trickle never reaches."""
        deadline, body = time.monotonic() + _TIMEOUT, bytearray()
        with self._client.stream("POST", url, data=form) as response:
            for block in response.iter_raw():
                body += block
                if time.monotonic() > deadline or len(body) > _LARGEST_REPLY:
                    raise httpx.ReadTimeout("the reply does not end")
        return httpx.Response(response.status_code, headers=response.headers, content=bytes(body))

    def _rest(self, why: str, seconds: float = _REST) -> SearchError:
        self._resting_until, self._failure = time.monotonic() + seconds, why
        log.warning("The search of %s failed (%s). Not asking for %.0f s.", self.name, why, seconds)
        return SearchError(why)


def _host(url: str) -> str:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise SettingError(f"--wiki-url {url!r} is not a web address such as {WIKIPEDIA}")
    return parsed.host
