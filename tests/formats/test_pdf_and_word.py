import io

import docx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from matplotlib import rc_context
from matplotlib.figure import Figure

from benchmarks.files import pdf_of

IMAGE = b"q 500 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q"


def page(*lines):
    return b"BT /F 9 Tf 12 TL 40 800 Td %s ET" % b" ".join(b"(%s) '" % line for line in lines)


def test_a_pdf_from_another_program_keeps_its_accents(texts):
    figure = Figure()
    figure.text(0.1, 0.5, "José viajó a Pekín.")
    with rc_context({"pdf.fonttype": 42}):
        figure.savefig(out := io.BytesIO(), format="pdf")
    assert texts("a.pdf", out.getvalue()) == texts("download", out.getvalue())
    assert texts("a.pdf", out.getvalue()) == ["José viajó a Pekín."]


def test_only_a_hyphen_that_broke_a_word_goes(texts):
    content = pdf_of([page(b"In Bar-", b"celona and Baden-", b"Baden."), page(b"The end.")])
    assert texts("a.pdf", content) == ["In Barcelona and Baden-Baden.\nThe end."]


def test_scanned_pages_are_said_to_need_ocr(texts, refusal, caplog):
    assert "scanned PDF" in refusal("a.pdf", pdf_of([IMAGE]))
    assert texts("a.pdf", pdf_of([page(b"In Lima."), IMAGE, b""])) == ["In Lima."]
    assert "need OCR: 2." in caplog.text


def test_too_many_pages_are_refused(refusal):
    assert "the limit is 5,000" in refusal("a.pdf", pdf_of([b""] * 5_001))


def test_word_gives_its_tables_its_notes_and_its_accepted_changes(texts):
    document = docx.Document()
    paragraph = document.add_paragraph("Viajó a Pe")
    paragraph.add_run("kín").bold = True
    for change in (
        "<w:del {}><w:r><w:delText> y Roma</w:delText></w:r></w:del>",
        "<w:moveFrom {}><w:r><w:t> y Oslo</w:t></w:r></w:moveFrom>",
        "<w:ins {}><w:r><w:t> y Quito</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["Lima", "北京"], strict=True):
        cell.text = text
    document.add_paragraph("Fin")
    note = "<w:footnote><w:p><w:r><w:t>Nota</w:t></w:r></w:p></w:footnote>"
    notes = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode())
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(out := io.BytesIO())
    assert texts("a.docx", out.getvalue()) == [
        "Viajó a Pekín y Quito\n\nLima\n\n北京\n\nFin\n\nNota"
    ]
