import io
from datetime import datetime

import pytest
from msgspec.structs import astuple
from openpyxl import Workbook

from benchmarks.files import WITH_ROWS, as_csv, as_parquet
from enlaza_client.inputs import id_of_text

ROWS = [
    {
        "id": "1",
        "text": 'Viajó a Pekín; "ayer",\nsí.',
        "lang": "es",
        "date": "2026-03-14",
        "by": "Ann",
    },
    {"id": "2", "text": "他住在北京。", "lang": "", "date": "", "by": ""},
]
EXPECTED = [
    ("1", ROWS[0]["text"], "es", None, "2026-03-14", {"by": "Ann"}),
    ("2", "他住在北京。", None, None, None, None),
]


def fields(documents):
    return [astuple(document)[:6] for document in documents]


@pytest.mark.parametrize("suffix", WITH_ROWS)
def test_a_row_is_a_document(read, suffix):
    assert fields(read(f"a{suffix}", WITH_ROWS[suffix](ROWS))) == EXPECTED


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    "above", ["", "\ufeff", "sep={0}\r\n", "Summary\r\n\r\nDate{0}today\r\n{0}{0}\r\n"]
)
def test_a_csv_reads_the_same_however_it_was_saved(read, separator, above):
    content = above.format(separator).encode() + as_csv(ROWS, separator) + b"\r\n\r\n"
    assert fields(read("a.csv", content)) == EXPECTED


@pytest.mark.parametrize(
    "header",
    ["ID,TEXT,Lang,Date", "doc_id, Full Text ,Language,published_at", "编号,正文,Idioma,Fecha"],
)
def test_fields_are_found_by_their_usual_names(read, header):
    documents = read("a.csv", f"{header}\n7,En Lima.,Español,14/03/2026")
    assert fields(documents) == [("7", "En Lima.", "es", None, "2026-03-14", None)]


def test_options_name_fields_and_join_texts(read):
    content = "id,ref,Head,blurb,lang\n1,r7,Talks,In Lima.,xx"
    options = {"text_fields": ["head", "blurb"], "id_field": "REF", "lang_field": ""}
    assert fields(read("a.csv", content, **options)) == [
        ("r7", "Talks\n\nIn Lima.", None, None, None, {"id": "1", "lang": "xx"})
    ]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (
            "id,kind,blurb\n1,comment,a",
            {},
            "The fields are 'id', 'kind', 'blurb'; name one with --text-field",
        ),
        ("body,content\na,b", {}, "could be in 'body' or 'content'"),
        ("text,doc_id,uuid\na,b,c", {}, "--id-field"),
        ("text\na", {"text_fields": ["story"]}, "no field 'story'"),
        ("text\na", {"id_field": "ref"}, "no field 'ref'"),
        ("They flew to Lima.\nThey left.", {}, "--text-field"),
    ],
)
def test_unclear_fields_are_listed(refusal, content, options, cause):
    assert cause in refusal("a.csv", content, **options)


def test_one_column_keeps_its_commas_and_gets_ids_from_the_texts(read):
    documents = read("a.csv", 'Text\nLima, Peru; a|b\n"Yes," she said\n"Two\nlines"\n')
    texts = ["Lima, Peru; a|b", '"Yes," she said', "Two\nlines"]
    assert [(one.id, one.text) for one in documents] == [(id_of_text(t), t) for t in texts]


def test_a_tsv_with_no_quoting_keeps_its_quotes(texts):
    content = 'id\ttext\n1\t"Never, she said\n2\tIn Lima.\n3\t"Yes" is all\n'
    assert texts("a.tsv", content) == ['"Never, she said', "In Lima.", '"Yes" is all']


@pytest.mark.parametrize(
    ("bad", "cause"),
    [(b"2,Lima, Peru", "more cells"), (b'2,"Yes" is all', "quotes"), (b"2,Pek\xedn", "--encoding")],
)
def test_a_bad_row_is_named_and_the_rest_go_on(read, bad, cause):
    first, failed, last = read("a.csv", b'id,text\n1,"a\nb"\n' + bad + b"\n3,c")
    assert (first.id, last.id) == ("1", "3")
    assert "a.csv, line 4" in failed.error.message
    assert cause in failed.error.message


def test_a_long_cell_is_read(texts):
    assert texts("a.csv", "id,text\n1," + "a" * 200_000) == ["a" * 200_000]


def test_a_workbook_gives_its_visible_sheets_that_have_texts(read, caplog):
    workbook = Workbook()
    workbook.active.append(["Exported on Monday"])
    for name, state in ("March", "visible"), ("Drafts", "hidden"):
        sheet = workbook.create_sheet(name)
        sheet.sheet_state = state
        for row in ["Press"], [], ["Id", "Body", "Date"], [42, "In Lima.", datetime(2026, 3, 14)]:
            sheet.append(row)
        sheet["A4"].number_format = "0000"
    workbook.save(out := io.BytesIO())
    assert fields(read("a.xlsx", out.getvalue())) == [
        ("0042", "In Lima.", None, None, "2026-03-14", None)
    ]
    assert "in the sheet 'Sheet'" in caplog.text


def test_parquets_own_types_become_text(read):
    row = {"id": 7.0, "text": "a", "date": datetime(2026, 3, 14, 9), "n": [1], "image": b"\xff"}
    assert fields(read("a.parquet", as_parquet([row]))) == [
        ("7", "a", None, None, "2026-03-14T09:00:00", {"n": "[1]"})
    ]
