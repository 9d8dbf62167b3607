import bz2
import gzip
import io
import lzma
import subprocess
import sys
import zipfile

import pytest

from benchmarks.files import WRITERS
from enlaza_client.formats import limits
from enlaza_client.formats.documents import find_files
from enlaza_client.formats.files import FormatError

TEXT = "Line one\r\nPekín"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_bom_outranks_the_option_and_line_ends_stay(texts, encoding):
    assert texts("a.txt", f"\ufeff{TEXT}".encode(encoding), encoding="cp1252") == [TEXT]
    assert texts("a.csv", f'\ufefftext\n"{TEXT}"'.encode(encoding)) == [TEXT]


@pytest.mark.parametrize(
    ("encoding", "line"), [("cp1252", 2), ("gb18030", 2), ("utf-16-le", 1), ("utf-16-be", 1)]
)
def test_another_encoding_takes_the_option_that_the_error_names(texts, refusal, encoding, line):
    message = refusal("a.txt", TEXT.encode(encoding))
    assert f"a.txt, line {line}" in message
    assert "--encoding" in message
    assert texts("a.txt", TEXT.encode(encoding), encoding=encoding) == [TEXT]


@pytest.mark.parametrize("encoding", [None, "latin-1"])
def test_an_unknown_binary_file_is_called_one(refusal, encoding):
    assert "binary file" in refusal("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", encoding=encoding)


@pytest.mark.parametrize("suffix", [".xlsx", ".docx", ".parquet", ".pdf"])
def test_a_file_that_is_not_what_its_name_says_is_refused(refusal, suffix):
    assert "is damaged, has a password, or is not" in refusal(f"a{suffix}", "id,text\n1,a")


@pytest.mark.parametrize("suffix", WRITERS)
def test_any_kind_can_be_compressed(texts, suffix):
    content = WRITERS[suffix]([{"id": "1", "text": "En Pekín."}])
    assert texts(f"a{suffix}.gz", gzip.compress(content)) == ["En Pekín."]


@pytest.fixture
def small_limit(monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 2**20)


@pytest.mark.parametrize(("suffix", "packer"), [(".gz", gzip), (".bz2", bz2), (".xz", lzma)])
def test_a_file_that_unpacks_too_far_is_refused(refusal, small_limit, suffix, packer):
    assert "200 times its size" in refusal(f"a.jsonl{suffix}", packer.compress(b"\n" * 2**22))


@pytest.mark.parametrize("name", ["a.xlsx", "a.docx"])
def test_an_archive_that_unpacks_too_far_is_refused(refusal, small_limit, name):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * 2**22)
    assert "200 times its size" in refusal(name, out.getvalue())


@pytest.mark.parametrize("name", ["a.txt", "a.html", "a.jsonl"])
def test_a_document_past_the_limit_is_refused(refusal, name):
    assert "limit of 32 MB" in refusal(name, b"a" * (32 * 2**20 + 1))


def test_a_folder_gives_its_documents_in_order_and_names_the_rest(tmp_path, caplog):
    for name in "b.TXT a/c.csv.gz a/~$c.xlsx .git/config .DS_Store logo.png".split():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert find_files([tmp_path]) == [tmp_path / "a/c.csv.gz", tmp_path / "b.TXT"]
    assert caplog.messages == [f"Files of unknown kinds are left out (1): {tmp_path / 'logo.png'}"]


def test_a_folder_with_nothing_to_read_is_an_error(tmp_path):
    with pytest.raises(FormatError, match="has no file"):
        find_files([tmp_path])


def test_a_missing_library_is_named(refusal, monkeypatch):
    monkeypatch.delitem(sys.modules, "enlaza_client.formats.readers.pdf", raising=False)
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    assert "needs pypdfium2" in refusal("a.pdf", "%PDF-")


def test_the_command_line_starts_without_the_readers_libraries():
    program = "import enlaza.cli, sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    heavy = "dateparser docx feedparser lxml openpyxl pyarrow pypdfium2".split()
    assert not {*loaded} & {*heavy}
