import os

import pytest
from hypothesis import settings as hypothesis_settings

from benchmarks.corpora import Corpora
from enlaza.kb.build import build_kb
from enlaza.kb.index import KnowledgeBase
from enlaza.loading import load_pipeline
from enlaza.settings import Settings
from enlaza_client import Client
from support import ENTITIES, ROOT, served

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def kb_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kb")
    build_kb(ENTITIES, ["tests"], folder)
    return folder


@pytest.fixture(scope="session")
def kb(kb_folder):
    return KnowledgeBase(kb_folder)


@pytest.fixture(scope="session")
def pipeline(kb_folder):
    return load_pipeline(Settings(kb=kb_folder))


@pytest.fixture(scope="session")
def address(kb_folder):
    """A real server with the real models and the small KB."""
    with served("--kb", kb_folder) as (_, address):
        yield address


@pytest.fixture
def client(address):
    with Client(address) as client:
        yield client


@pytest.fixture(scope="session")
def data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("needs the development corpora in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def development_kb(data):
    return Corpora(data).kb()


@pytest.fixture(scope="session")
def development_server(development_kb):
    with served("--kb", development_kb) as (_, address):
        yield address
