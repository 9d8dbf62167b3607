import os

import pytest
from hypothesis import settings as hypothesis_settings

from benchmarks.corpora import Corpora
from enlaza.kb.build import build_kb
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.manifest import Provenance
from enlaza.library import Enlaza
from enlaza.loading import load_pipeline
from enlaza.settings import Settings
from enlaza_client import Client
from support import ENTITIES, ROOT, http_address, needs, served

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    """No test touches the user's collections, or takes the user's settings."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("ENLAZA_")]:
            patch.delenv(name)
        patch.setenv("ENLAZA_COLLECTIONS", str(tmp_path_factory.mktemp("collections")))
        yield


@pytest.fixture(scope="session")
def kb_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kb")
    build_kb(ENTITIES, [Provenance("tests")], folder)
    return folder


@pytest.fixture(scope="session")
def kb(kb_folder):
    return KnowledgeBase(kb_folder)


@pytest.fixture(scope="session")
def pipeline(kb_folder):
    return load_pipeline(Settings(kb=kb_folder))


@pytest.fixture
def local(pipeline, tmp_path):
    """The service in process, with collections of its own."""
    return Enlaza(pipeline, Settings(collections=tmp_path / "collections"))


@pytest.fixture(scope="session")
def _addresses(kb_folder):
    """A real server with the real models and the small KB."""
    options = "--http-port", 0, "--http-host-name", "enlaza.test"
    with served("--kb", kb_folder, *options, workers=2) as (process, address):
        yield address, http_address(process)


@pytest.fixture(scope="session")
def address(_addresses):
    return _addresses[0]


@pytest.fixture(scope="session")
def url(_addresses):
    return _addresses[1]


@pytest.fixture
def client(address):
    with Client(address) as client:
        yield client


@pytest.fixture(scope="session")
def data():
    folder = ROOT.parent / "shared" / "data"
    needs(folder.is_dir(), "the development corpora in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def development_kb(data):
    return Corpora(data).kb()


@pytest.fixture(scope="session")
def development_server(development_kb):
    with served("--kb", development_kb, workers=2) as (_, address):
        yield address
