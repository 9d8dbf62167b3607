"""PDF: the lines of its pages. The pipeline tells which of them were only wrapped."""

import re
from collections.abc import Iterator
from contextlib import closing

from pypdfium2 import PdfDocument
from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

from enlaza_client.formats import limits
from enlaza_client.formats.files import File
from enlaza_client.formats.readers.paragraphs import one_line
from enlaza_client.formats.readers.reading import Reading, damaged, log, whole_file
from enlaza_client.inputs import Input

_KIND = "a PDF"
# What PDFium writes for a hyphen at the end of a line.
_HYPHEN = re.compile("[\x02\ufffe][\r\n]*(?=(.?))")


def read(file: File, reading: Reading) -> Iterator[Input]:
    content = file.content()
    with damaged(_KIND):
        pdf = PdfDocument(content)
    with closing(pdf):
        if len(pdf) > limits.PAGES:
            raise ValueError(f"it has {len(pdf):,} pages, and the limit is {limits.PAGES:,}")
        pages, scanned, size = [], [], 0
        for number in range(len(pdf)):
            with damaged(_KIND), closing(pdf[number]) as page:
                pages.append(page.get_textpage().get_text_range())
                if not pages[-1].strip() and any(page.get_objects([FPDF_PAGEOBJ_IMAGE])):
                    scanned.append(str(number + 1))
            limits.check_size(size := size + len(pages[-1]), limits.DOCUMENT_BYTES, "its text")
        with damaged(_KIND):
            metadata = {name.lower(): pdf.get_metadata_value(name) for name in ("Title", "Author")}
    if not (text := "\n".join(map(_text, pages)).strip()):
        raise ValueError("it has no text, so it may be a scanned PDF; run OCR on it first")
    if scanned:
        log.warning("%s has scanned pages, which need OCR: %s.", file.name, ", ".join(scanned))
    yield whole_file(file, reading, text, metadata=metadata)


def _text(page: str) -> str:
    page = _HYPHEN.sub(lambda found: "" if found[1].islower() else "-", page)
    return "\n".join(map(one_line, page.splitlines()))
