"""The same records saved in each format that `annotate` reads, for timing and for tests."""

import csv
import io
import json
from collections.abc import Callable, Sequence
from html import escape

import docx
import pyarrow
import pyarrow.parquet
from openpyxl import Workbook

Rows = Sequence[dict[str, str]]
"""Each has an "id" and a "text", and all have the same fields."""


def as_csv(rows: Rows, separator: str = ",") -> bytes:
    writer = csv.DictWriter(out := io.StringIO(), [*rows[0]], delimiter=separator)
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue().encode()


def as_jsonl(rows: Rows) -> bytes:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def as_json(rows: Rows) -> bytes:
    return json.dumps({"status": "ok", "articles": rows}, indent=1).encode()


def as_xlsx(rows: Rows) -> bytes:
    workbook = Workbook()
    for cells in (rows[0], *(row.values() for row in rows)):
        workbook.worksheets[0].append([*cells])
    workbook.save(out := io.BytesIO())
    return out.getvalue()


def as_parquet(rows: Rows) -> bytes:
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), out := io.BytesIO())
    return out.getvalue()


def as_rss(rows: Rows) -> bytes:
    items = "".join(
        f'<item><guid isPermaLink="false">{escape(row["id"])}</guid>'
        f"<description><![CDATA[<p>{escape(row['text'])}</p>]]></description></item>"
        for row in rows
    )
    return f'<rss version="2.0"><channel>{items}</channel></rss>'.encode()


def as_html(rows: Rows) -> bytes:
    return f"<!doctype html><body>{_elements('p', rows)}</body>".encode()


def as_xml(rows: Rows) -> bytes:
    return f"<report>{_elements('quote', rows)}</report>".encode()


def _elements(name: str, rows: Rows) -> str:
    return "".join(f"<{name}>{escape(row['text'])}</{name}>\n" for row in rows)


def as_docx(rows: Rows) -> bytes:
    document = docx.Document()
    end = document.add_paragraph()  # Adding before it takes constant time, and appending does not.
    for row in rows:
        end.insert_paragraph_before(row["text"])
    document.save(out := io.BytesIO())
    return out.getvalue()


def as_pdf(rows: Rows) -> bytes:
    """Forty texts a page, in Helvetica, which has no Chinese."""
    lines = [b"<%s> '" % row["text"].encode("cp1252").hex().encode() for row in rows]
    pages = (b"\n".join(lines[at : at + 40]) for at in range(0, len(lines), 40))
    return pdf_of([b"BT /F 9 Tf 14 TL 40 800 Td %s ET" % page for page in pages])


def pdf_of(pages: Sequence[bytes]) -> bytes:
    """A PDF with these content streams."""
    font = b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"
    kids = b" ".join(b"%d 0 R" % (3 + 2 * number) for number in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [%s] /Count %d /MediaBox [0 0 595 842] "
        b"/Resources << /Font << /F %s >> >> >>" % (kids, len(pages), font),
    ]
    for page in pages:
        objects.append(b"<< /Type /Page /Parent 2 0 R /Contents %d 0 R >>" % (len(objects) + 2))
        objects.append(b"<< /Length %d >>\nstream\n%s\nendstream" % (len(page), page))
    pdf, index = bytearray(b"%PDF-1.4\n"), [b"0000000000 65535 f \n"]
    for number, content in enumerate(objects, 1):
        index.append(b"%010d 00000 n \n" % len(pdf))
        pdf += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    trailer = b"trailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n"
    table = b"xref\n0 %d\n%s" % (len(index), b"".join(index))
    return bytes(pdf) + table + trailer % (len(index), len(pdf))


WITH_ROWS: dict[str, Callable[[Rows], bytes]] = {
    ".jsonl": as_jsonl,
    ".json": as_json,
    ".csv": as_csv,
    ".tsv": lambda rows: as_csv(rows, "\t"),
    ".xlsx": as_xlsx,
    ".parquet": as_parquet,
}
WRITERS = WITH_ROWS | {
    ".rss": as_rss,
    ".html": as_html,
    ".xml": as_xml,
    ".docx": as_docx,
    ".pdf": as_pdf,
}
