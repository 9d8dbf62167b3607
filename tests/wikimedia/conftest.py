import pytest

from enlaza.kb.sources.wikimedia import web
from loopback import serving


@pytest.fixture
def site(monkeypatch):
    with serving() as site:
        site.pauses = []
        monkeypatch.setattr(web, "sleep", site.pauses.append)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield site
