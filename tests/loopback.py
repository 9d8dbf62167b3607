"""A web site on loopback, with faults on request."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


class Site:
    """Wikimedia on loopback. A page is bytes, or a function of the request's form."""

    def __init__(self):
        self.pages, self.requests = {}, []
        self.faults = {}
        """By path, what to do to its next requests: "cut", None, or a status, headers and body."""

    def answer(self, handler):
        url = urlsplit(handler.path)
        posted = handler.rfile.read(int(handler.headers.get("Content-Length", 0))).decode()
        form = dict(parse_qsl(url.query or posted))
        self.requests.append((url.path, form, handler.headers))
        fault = (self.faults.get(url.path) or [None]).pop(0)
        page = self.pages.get(url.path)
        status, headers, body = (
            200 if page else 404,
            {},
            page(form) if callable(page) else page or b"",
        )
        if wanted := handler.headers.get("Range"):
            status, body = 206, body[int(wanted.removeprefix("bytes=").removesuffix("-")) :]
        if isinstance(fault, tuple):
            status, headers, body = fault
        handler.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(body[: len(body) // 2] if fault == "cut" else body)


@contextmanager
def serving():
    site = Site()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.answer(self)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        site.url = f"http://127.0.0.1:{server.server_port}"
        yield site
        server.shutdown()
