import secrets

import psycopg
import pytest

from collection_support import Desk, postgresql_server
from enlaza.library import Enlaza
from enlaza.settings import Settings


@pytest.fixture(scope="session")
def postgresql():
    with postgresql_server() as url:
        yield url


@pytest.fixture
def database(postgresql):
    """The URL of an empty database."""
    name = f"test_{secrets.token_hex(4)}"
    with psycopg.connect(postgresql, autocommit=True) as db:
        db.execute(f"CREATE DATABASE {name}")
        yield f"{postgresql}&dbname={name}"
        db.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request, tmp_path):
    is_sqlite = request.param == "sqlite"
    return tmp_path / "collections" if is_sqlite else request.getfixturevalue("database")


@pytest.fixture
def nlp(pipeline, store):
    return Enlaza(pipeline, Settings(collections=store))


@pytest.fixture
def desk(pipeline, store):
    return Desk(pipeline, store)
