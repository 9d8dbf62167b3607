import pytest

from enlaza_client.formats.documents import read_documents
from enlaza_client.formats.readers.reading import Reading


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Save a file and read its documents."""
    folder = tmp_path_factory.mktemp("files")

    def read(name, content, **options):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_documents(folder / name, Reading(**options)))

    return read


@pytest.fixture(scope="module")
def texts(read):
    return lambda *file, **options: [one.text for one in read(*file, **options)]


@pytest.fixture(scope="module")
def refusal(read):
    """The message for a file that gives nothing but one failure."""

    def refusal(*file, **options):
        (failed,) = read(*file, **options)
        return failed.error.message

    return refusal
