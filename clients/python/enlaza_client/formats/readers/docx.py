"""Word: the paragraphs of the body, tables and text boxes too, and then those of the notes."""

from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from enlaza_client.formats.files import File
from enlaza_client.formats.readers.office import checked_archive
from enlaza_client.formats.readers.paragraphs import joined
from enlaza_client.formats.readers.reading import Reading, damaged, whole_file
from enlaza_client.inputs import Input

_KIND = "a .docx file"
_PARAGRAPH, _TEXT = qn("w:p"), qn("w:t")
_SIGNS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
# Each holds a second copy of some text: where it was moved from, or for older programs.
_COPIES = qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"


def read(file: File, reading: Reading) -> Iterator[Input]:
    archive = checked_archive(file, _KIND)
    with damaged(_KIND):
        document = docx.Document(archive)
        notes = [
            parse_xml(relation.target_part.blob)
            for relation in document.part.rels.values()
            if relation.reltype.endswith(("/footnotes", "/endnotes"))
        ]
        text = joined(line for part in (document.element, *notes) for line in _lines(part))
    if not text:
        raise ValueError("it has no text; if it holds scanned pages, run OCR on them first")
    yield whole_file(file, reading, text)


def _lines(part: Any) -> Iterator[str]:
    """The text as it is with all tracked changes accepted, which `Paragraph.text` is not."""
    for copy in [*part.iter(*_COPIES)]:
        copy.clear()
    paragraphs: dict[Any, list[str]] = {}
    for piece in part.iter(_TEXT, *_SIGNS):
        written = (piece.text or "").replace("\n", " ") if piece.tag == _TEXT else _SIGNS[piece.tag]
        paragraphs.setdefault(next(piece.iterancestors(_PARAGRAPH), None), []).append(written)
    for pieces in paragraphs.values():
        yield from "".join(pieces).split("\n")
