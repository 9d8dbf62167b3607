"""The zip archive that holds a Word or an Excel file."""

from io import BytesIO
from zipfile import ZipFile

from enlaza_client.formats import limits
from enlaza_client.formats.files import File
from enlaza_client.formats.readers.reading import damaged


def checked_archive(file: File, kind: str) -> BytesIO:
    """The file, if the sizes that it declares are within the limits. `zipfile` reads no more."""
    content = file.content()
    with damaged(kind), ZipFile(BytesIO(content)) as archive:
        size = sum(member.file_size for member in archive.infolist())
    limits.check_expansion(size, len(content))
    limits.check_size(size, limits.FILE_BYTES, "unpacked, it")
    return BytesIO(content)
