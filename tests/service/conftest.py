import pytest

from support import eventually
from watched import running


@pytest.fixture(scope="session")
def _watched(tmp_path_factory):
    with running(tmp_path_factory.mktemp("server"), "--max-cluster-mentions", 6_000) as server:
        yield server


@pytest.fixture
def server(_watched):
    """An idle server with one worker, and room for four calls."""
    eventually(_watched.is_idle)
    return _watched
