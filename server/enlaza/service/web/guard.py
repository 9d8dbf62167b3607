"""Keeping other sites' pages out, since a browser lets any page send requests to this port."""

import ipaddress
from collections.abc import Collection

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from grpc import StatusCode
from yarl import URL

from enlaza.service.web.failures import failure

_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # Or an upgrade could leave a browser with a mix of old and new.
    "Server": "Enlaza",
}


def guard(host_names: Collection[str]) -> Middleware:
    """`host_names` are what this server goes by, besides localhost and its addresses."""
    known = {"localhost", *map(_name_in, host_names)} - {None}

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        name = _name_in(request.host)
        # A site can point its own name at this port. It cannot do that with an address, nor over
        # TLS, where the browser would find another name on the certificate.
        if not (request.secure or name in known or _is_address(name)):
            return failure(
                StatusCode.PERMISSION_DENIED,
                f"this server does not go by the name {name or request.host!r}; use its address, "
                "or start it with --http-host-name for that name",
            )
        if _is_from_another_site(request):
            return failure(StatusCode.PERMISSION_DENIED, "another site's page cannot call Enlaza")
        return await handler(request)

    return check


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


def _is_from_another_site(request: web.Request) -> bool:
    """A browser names the origin of every POST. Other programs send neither header."""
    if request.method in ("GET", "HEAD"):  # These change nothing, and links to the page must work.
        return False
    own = {f"{scheme}://{request.host}".lower() for scheme in (request.scheme, "https")}
    origin, site = request.headers.get("Origin"), request.headers.get("Sec-Fetch-Site")
    return not (origin is None or origin.lower() in own) or site in ("same-site", "cross-site")


def _name_in(authority: str) -> str | None:
    """The host without its port, in lower case."""
    try:
        return URL(authority if "://" in authority else f"//{authority}").host
    except ValueError:
        return None


def _is_address(name: str | None) -> bool:
    try:
        ipaddress.ip_address(name or "")
    except ValueError:
        return False
    return True
