"""What Wikimedia asks of every client: to name its operator, and to wait when it is told to."""

import html
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from importlib.metadata import version

import httpx
import regex

from enlaza.errors import SettingError

INTERVAL = 60 / 190
"""Seconds between requests. The limit is about 200 a minute, for all who give one contact."""
BUSY = ("maxlag", "ratelimited", "readonly")
"""The API's errors that mean "later"."""

_CONTACT = regex.compile(r"[ -~]*(?:[!-~]@[!-~]+\.[!-~]|https?://[!-~])[ -~]*")
# The domains that RFC 2606 reserves.
_EXAMPLE = regex.compile(
    r"(?i)(?:@|://)(?:[\w-]+\.)*(?:example(?:\.(?:com|org|net|edu))?|invalid|localhost|test)"
    r"(?![\w-]|\.\w)"
)
_MARKUP = regex.compile(r"(?is)<(style|script|title)\b.*?</\1>|<[^>]*>|\p{C}")
_EXPLANATION = 400


def user_agent(contact: str | None, needs_contact: bool = True) -> str:
    if (contact or needs_contact) and not _CONTACT.fullmatch(contact or ""):
        raise SettingError(
            "Wikimedia asks every client to name its operator; give your email address or web "
            "page as --contact"
        )
    if contact and needs_contact and _EXAMPLE.search(contact):
        raise SettingError(
            f"--contact {contact} is only an example, and all who give it share one rate limit; "
            "give your own email address or web page"
        )
    operator = f" ({contact})" if contact else ""
    return f"Enlaza/{version('enlaza')}{operator} httpx/{httpx.__version__}"


def retry_after(response: httpx.Response, usual: float) -> float:
    """The seconds that the server has asked us to wait, as a number or as a date."""
    told = response.headers.get("Retry-After", "")
    with suppress(ValueError):
        at = int(told) if told.isdigit() else parsedate_to_datetime(told).timestamp() - time.time()
        return max(at, 0)
    return usual


def explanation(response: httpx.Response) -> str:
    """A refusal's status, with the reason that its body gives."""
    response.read()
    words = _MARKUP.sub(" ", html.unescape(response.text[:20_000])).split()
    return f"HTTP {response.status_code}: {' '.join(words)[:_EXPLANATION]}".removesuffix(": ")
