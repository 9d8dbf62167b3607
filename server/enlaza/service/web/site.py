"""The HTTP server, on the event loop of the gRPC one."""

import logging
import socket
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from pathlib import Path
from ssl import SSLContext

from aiohttp import web

from enlaza.errors import ServerError
from enlaza.service.web.api import Api
from enlaza.service.web.guard import add_headers, guard
from enlaza_client.formats import display

_PAGE = Path(__file__).parent / "page"
# aiohttp logs a malformed request with its bytes, which may be a document's. The gate logs calls.
_UNHEARD = logging.Logger(__name__, logging.CRITICAL)


def listen(host: str, port: int) -> socket.socket:
    """Take the port, which is best done before the models load."""
    host = host.strip("[]")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except OSError as error:
        raise ServerError(
            f"cannot serve HTTP on {host}:{port} ({error.strerror}); try another --http-port"
        ) from error


@asynccontextmanager
async def serving(
    listener: socket.socket, api: Api, tls: SSLContext | None, host_names: Collection[str]
) -> AsyncIterator[str]:
    """Serve for as long as the block runs, and yield the URL."""
    app = web.Application(middlewares=[guard(host_names)])
    app.on_response_prepare.append(add_headers)
    app.router.add_route("*", "/v1/{rpc:.*}", api.handle)
    app.router.add_get("/", _index)
    app.router.add_static("/page", _PAGE)
    app.router.add_static("/display", display.FOLDER)
    runner = web.AppRunner(
        app, handler_cancellation=True, shutdown_timeout=1, access_log=None, logger=_UNHEARD
    )
    await runner.setup()
    try:
        site = web.SockSite(runner, listener, ssl_context=tls)
        await site.start()
        yield site.name
    finally:
        await runner.cleanup()


async def _index(_: web.Request) -> web.FileResponse:
    """The page's files need no token, since they hold no data. The page asks its user for one."""
    return web.FileResponse(_PAGE / "index.html")
