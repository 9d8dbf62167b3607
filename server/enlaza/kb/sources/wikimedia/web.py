"""Asking Wikimedia's servers as they want to be asked: named, one at a time, and backing off."""

import hashlib
import logging
import time
from collections.abc import Callable
from pathlib import Path
from time import sleep
from typing import Any, Self, TypeVar

import httpx
import msgspec
from tqdm import tqdm

from enlaza.errors import KnowledgeBaseError
from enlaza.kb.sources.wikimedia.etiquette import (
    BUSY,
    INTERVAL,
    explanation,
    retry_after,
    user_agent,
)

log = logging.getLogger(__name__)

T = TypeVar("T")

_PAUSES = (1, 2, 5, 15, 30, 60)
_AFTER_429, _AFTER_LAG = 60, 5
_LONGEST_WAIT = 15 * 60
"""Seconds, for all the attempts at one request."""
_TIMEOUT_STATUSES = (429, 500, 504)
"""QLever answers a query that takes too long with the first, and Blazegraph with the others."""


class TooHardError(Exception):
    """A query took the service too long, so it would again."""


class QueryServiceLagError(Exception):
    """The API refuses a request with `maxlag` only because the query service is behind."""


class _Later(Exception):
    """The server has said how many seconds to wait."""

    def __init__(self, why: str, response: httpx.Response, usual: float) -> None:
        super().__init__(why)
        self.seconds = max(retry_after(response, usual), 1)


class Web:
    def __init__(self, contact: str | None) -> None:
        self._client = httpx.Client(
            headers={"User-Agent": user_agent(contact)}, timeout=90, follow_redirects=True
        )
        self._next_turn = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def text(self, url: str) -> str | None:
        """None if there is no such page."""

        def attempt() -> str | None:
            response = self._client.get(url)
            return (
                None if response.status_code == httpx.codes.NOT_FOUND else _checked(response).text
            )

        return self._patiently(url, attempt)

    def api(self, url: str, form: dict[str, str]) -> bytes:
        def attempt() -> bytes:
            response = self._client.get(url, params=form)
            reply: dict[str, Any] = msgspec.json.decode(_checked(response).content, type=dict)
            if not (error := reply.get("error")):
                return response.content
            if error.get("type") == "wikibase-queryservice" and "maxlag" in form:
                raise QueryServiceLagError
            if error.get("code") in BUSY:
                raise _Later(error["code"], response, _AFTER_LAG)
            raise KnowledgeBaseError(f"{url} refused a request: {error.get('info', error)}")

        return self._patiently(url, attempt)

    def sparql(self, url: str, query: str, reply: type[T], can_shrink: bool) -> T:
        """A query that can shrink is not repeated after what looks like a timeout."""

        def attempt() -> T:
            try:
                headers = {"Accept": "application/sparql-results+json"}
                response = self._client.post(url, data={"query": query}, headers=headers)
                is_a_limit = "Retry-After" in response.headers and "timed out" not in response.text
                if can_shrink and response.status_code in _TIMEOUT_STATUSES and not is_a_limit:
                    raise TooHardError(f"HTTP {response.status_code}")
                return msgspec.json.decode(_checked(response).content, type=reply)
            except (httpx.ReadTimeout, httpx.RemoteProtocolError, msgspec.DecodeError) as error:
                if can_shrink:
                    raise TooHardError("no whole reply") from error
                raise

        return self._patiently(url, attempt)

    def download(self, url: str, path: Path, checksum: str | None = None) -> None:
        """Go on from what an earlier attempt or run got. `path` appears only once it is right.

        A checksum starts with its algorithm, as in "sha1:…".
        """
        if path.exists():
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{path.name}.partial")
        algorithm = (checksum or "sha1").partition(":")[0]
        for _ in range(2):
            while not self._patiently(url, lambda: self._fetch_more(url, partial)):
                log.warning("The connection was cut. Going on with %s.", path.name)
            with partial.open("rb") as file:
                found = f"{algorithm}:{hashlib.file_digest(file, algorithm).hexdigest()}"
            if checksum in (None, found):
                partial.replace(path)
                return
            partial.unlink()
        raise KnowledgeBaseError(
            f"{url} has the checksum {found}, twice, and should have {checksum}; try another mirror"
        )

    def _fetch_more(self, url: str, partial: Path) -> bool:
        """Whether the file is now whole. A cut connection that brought nothing is an error."""
        tag = partial.with_suffix(".version")
        have = partial.stat().st_size if partial.exists() else 0
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
        headers |= {"If-Range": tag.read_text()} if have and tag.exists() else {}
        with self._client.stream("GET", url, headers=headers) as response:
            if response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
                return True
            start = have if _checked(response).status_code == httpx.codes.PARTIAL_CONTENT else 0
            if known := response.headers.get("ETag") or response.headers.get("Last-Modified"):
                tag.write_text(known)
            total = start + int(response.headers.get("Content-Length", 0))
            bar = tqdm(
                desc=partial.stem,
                total=total,
                initial=start,
                unit="B",
                unit_scale=True,
                leave=False,
                disable=None,
            )
            with bar, partial.open("ab" if start else "wb") as file:
                try:
                    for block in response.iter_raw():
                        bar.update(file.write(block))
                except httpx.TransportError:
                    if file.tell() <= have:
                        raise
                    return False
        return True

    def _patiently(self, url: str, attempt: Callable[[], T]) -> T:
        pauses, waited = iter(_PAUSES), 0.0
        while True:
            sleep(max(self._next_turn - time.monotonic(), 0))
            self._next_turn = time.monotonic() + INTERVAL
            pause: float | None
            try:
                return attempt()
            except _Later as later:
                why, pause = str(later), later.seconds
            except (httpx.UnsupportedProtocol, httpx.InvalidURL) as error:
                raise KnowledgeBaseError(f"{url!r} is not a web address ({error})") from error
            except (httpx.HTTPError, msgspec.DecodeError) as error:
                why, pause = (
                    str(error).partition("\n")[0] or type(error).__name__,
                    next(pauses, None),
                )
            if pause is None or (waited := waited + pause) > _LONGEST_WAIT:
                raise KnowledgeBaseError(
                    f"{url} keeps failing ({why}); run the same command later, and it will resume"
                )
            log.warning("%s: %s. Waiting %.0f s.", httpx.URL(url).host, why, pause)
            sleep(pause)


def _checked(response: httpx.Response) -> httpx.Response:
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS or (
        response.is_error and "Retry-After" in response.headers
    ):
        raise _Later(f"HTTP {response.status_code}", response, _AFTER_429)
    if response.is_client_error:
        raise KnowledgeBaseError(
            f"{response.url.copy_with(query=None)} answered {explanation(response)}"
        )
    return response.raise_for_status()
