import gzip
from datetime import datetime

import pytest
from openpyxl import Workbook

from enlaza.errors import KnowledgeBaseError
from enlaza.kb.sources.files import read_files
from support import entity

CLEAN = """id,name,type,aliases,name_zh,popularity
007,"Acme, Inc.",ORG,Acme|ACME Co,艾克美,1200
2,=SUM(A1),,,,
"""
EXPECTED = [
    entity("007", "ORG", 1200, "Acme, Inc.", zh="艾克美", aliases={"en": ["Acme", "ACME Co"]}),
    entity("2", None, 0, "=SUM(A1)"),
]
SEMICOLONS = """id;name;type;aliases;name_zh;popularity
007;Acme, Inc.;ORG;"Acme; ACME Co";艾克美;1.200
2;=SUM(A1);;;;
"""


def read(tmp_path, content, name="list.csv", columns=(), **more):
    content = content.encode() if isinstance(content, str) else content
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    return list(read_files([tmp_path / name], columns, **more))


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,,,,\n"),
        "Our customers, 2026\n\n" + CLEAN,
        CLEAN.replace("id,name,type,aliases,name_zh", "ID, Name ,Type,Alias,Name (ZH-cn)").replace(
            "ORG", "company"
        ),
        CLEAN.replace("\n", ",,\n").replace("1200", '"1,200"'),
        CLEAN.replace("Acme|ACME Co", '"Acme\nACME Co"').removesuffix(",,,,\n"),
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
    ],
)
@pytest.mark.parametrize("name", ["list.csv", "LIST.CSV.gz"])
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, saved, name):
    assert read(tmp_path, saved, name) == EXPECTED


def test_tabs_separate_too_and_a_chinese_name_needs_no_column_of_its_own(tmp_path):
    (found,) = read(tmp_path, 'id\tname\taliases\n1\t艾克美\tThe "Acme" Co\n', "list.tsv")
    assert (found.labels, found.aliases) == ({"zh": "艾克美"}, {"en": ['The "Acme" Co']})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Banks\n_id,name\n1,Acme\n", "line 2: .* with --column id=HEADER. The row has '_id'"),
        ("id;firm\n1;Acme\n", "line 1: .* with --column name=HEADER. The row has 'id', 'firm'"),
        ("Title\nid,name,Label\n1,a,b\n", "line 2: the columns 'name' and 'Label' mean the same"),
        ('id,name\n1,"two\nlines"\n\n2,Acme, Inc.\n', "line 5: it has more cells"),
        ("id,name\n,Acme\n", "line 2: it has no id"),
        ("id,name\n1,\n", "line 2: '1' has no name"),
        ("id,name\n1,Acme\n1,Other\n", "line 3: the id '1' is on line 2 too"),
        ("id,name\n1.23E+11,Acme\n", "line 2: the spreadsheet has rounded the id"),
        ("id,name,popularity\n1,Acme,high\n", "line 2: the popularity 'high'"),
        ("id,name,popularity\n1,Acme,inf\n", "line 2: the popularity inf"),
        ("id,name,popularity\n1,Acme,nan\n", "line 2: .*popularity"),
        ('id,name\n1,"Acme\n2,Other\n', "line 2: its quotation marks do not pair up"),
        ("id,name\n1,Peña\n".encode("cp1252"), "is not UTF-8.*--encoding"),
        ("id\tname\n1\tAcme\n".encode("utf-16"), "is not UTF-8"),
    ],
)
def test_a_bad_row_is_named_by_file_and_line(tmp_path, content, message):
    with pytest.raises(KnowledgeBaseError, match=f"list.csv,? {message}"):
        read(tmp_path, content)


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16", "UTF8"])
def test_another_encoding_is_read_when_it_is_named(tmp_path, encoding):
    assert read(tmp_path, CLEAN.encode(encoding), encoding=encoding) == EXPECTED


def test_columns_are_explained_and_the_others_become_attributes(tmp_path):
    sheet = "_id,Razón social,name,AKA,Old name,Owner,Owner\nNILE-2,Ñandú SA,nandu,Ñ,Rhea,Ann,Bo\n"
    columns = ["id=_ID", "name=razón social", "aliases_es=AKA", "aliases=Old name"]
    (found,) = read(tmp_path, sheet, columns=columns)
    assert (found.id, found.labels) == ("NILE-2", {"en": "Ñandú SA"})
    assert found.aliases == {"es": ["Ñ"], "en": ["Rhea"]}
    assert found.attributes == {"name": "nandu", "Owner": "Ann", "column 7": "Bo"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": ["id"]}, "is not FIELD=HEADER"),
        ({"columns": ["colour=type"]}, "is not FIELD=HEADER.*the fields are id, name"),
        ({"columns": ["country=Contry"]}, "'Contry', which no spreadsheet has"),
        ({"encoding": "hex"}, "there is no encoding 'hex'"),
    ],
)
def test_a_wrong_option_is_an_error(tmp_path, options, message):
    with pytest.raises(KnowledgeBaseError, match=message):
        read(tmp_path, CLEAN, **options)


def test_types_are_read_from_everyday_words_and_unknown_ones_are_counted(tmp_path, caplog):
    words = "Individual Entity University empresa 個人 widget widget gadget".split()
    found = read(tmp_path, "id,name,type\n" + "".join(f"{n},A,{w}\n" for n, w in enumerate(words)))
    assert [one.type for one in found] == ["PER", "ORG", "ORG", "ORG", "PER", None, None, None]
    assert (found[2].category, found[5].attributes) == ("university", {"type": "widget"})
    (warning,) = caplog.messages
    assert "3 rows get no type" in warning and "'widget' (2), 'gadget' (1)" in warning


@pytest.mark.parametrize(
    ("cell", "codes", "left"),
    [
        ("na", ["NA"], None),
        ("DEU|UK|U.S.A.", ["DE", "GB", "US"], None),
        ("Países Bajos; 日本; 紐西蘭", ["NL", "JP", "NZ"], None),
        ("Korea, Republic of", ["KR"], None),
        ("Peru, Chile", ["PE", "CL"], None),
        ("Spain|EMEA", ["ES"], "EMEA"),
    ],
)
def test_countries_are_read_from_codes_and_names(tmp_path, cell, codes, left):
    (found,) = read(tmp_path, f'id,name,Country\n1,A,"{cell}"\n')
    assert (found.countries, found.attributes.get("country")) == (codes, left)


def test_only_one_of_our_categories_that_fits_the_type_is_a_category(tmp_path):
    found = read(tmp_path, "id,name,type,category\n1,A,,Party\n2,B,ORG,Tier 1\n3,C,PER,media\n")
    assert [(one.type, one.category, one.attributes) for one in found] == [
        ("ORG", "party", {}),
        ("ORG", None, {"category": "Tier 1"}),
        ("PER", None, {"category": "media"}),
    ]


def test_a_persons_post_is_not_taken_for_a_wikipedia_title(tmp_path):
    sheet = "id,name,type,title\n1,Ana Ruiz,PER,Treasurer\n2,Bo Lee,PER,Bo Lee (poet)\n"
    post, article = read(tmp_path, sheet)
    assert (post.address, post.attributes) == (None, {"title": "Treasurer"})
    assert article.titles == {"en": "Bo Lee (poet)"}


def test_only_several_bare_commas_separate_aliases(tmp_path):
    found = read(tmp_path, 'id,name,aliases\n1,A,"Lisboa,Lisbonne,Olisipo"\n2,B,"Bo Co.,Ltd"\n')
    assert [one.aliases["en"] for one in found] == [
        ["Lisboa", "Lisbonne", "Olisipo"],
        ["Bo Co.,Ltd"],
    ]


def workbook(path, **sheets):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        sheet["A3"].number_format = "000"
    book.save(path)
    return path


def test_a_workbook_reads_as_its_sheets_would(tmp_path, caplog):
    header = ["id", "name", "type", "aliases", "name_zh", "popularity"]
    path = workbook(
        tmp_path / "list.xlsx",
        Notes=[["Ask Ann before you edit"]],
        Firms=[["Our firms"], header, [7, "Acme, Inc.", "ORG", "Acme|ACME Co", "艾克美", 1200.0]],
        People=[["ID", "Name", "Since"], [8.0, "Bo Lee", datetime(2024, 2, 1)]],
    )
    person = entity("8", None, 0, "Bo Lee", attributes={"Since": "2024-02-01"})
    assert [*read_files([path])] == [EXPECTED[0], person]
    assert "sheet 'Notes'" in caplog.text


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["code", "name"], [1, "A"]], "sheet 'Firms', row 1: .*--column id=HEADER"),
        ([["id", "name"], [], [1234567890123456789, "A"]], "sheet 'Firms', row 3: .*rounded"),
    ],
)
def test_a_workbooks_bad_row_is_named_by_sheet(tmp_path, rows, message):
    with pytest.raises(KnowledgeBaseError, match=message):
        [*read_files([workbook(tmp_path / "list.xlsx", Firms=rows)])]


def test_a_file_that_is_only_named_as_a_workbook_is_an_error(tmp_path):
    with pytest.raises(KnowledgeBaseError, match="is not an Excel workbook"):
        read(tmp_path, CLEAN, "list.xlsx")


@pytest.mark.parametrize(
    ("name", "title", "is_article"),
    [
        ("Bo Lind", "Sales Director", False),
        ("Ann Price", "Price Analyst", False),
        ("Bo Lind", "销售总监", False),
        ("Robert Lind", "Bob Lind (poet)", True),
        ("Korvath GmbH", "Korvath", True),
        ("", "Korvath", True),
    ],
)
def test_a_title_is_an_articles_only_if_it_resembles_the_name(tmp_path, name, title, is_article):
    (found,) = read(tmp_path, f"id,name,Title\n1,{name},{title}\n")
    expected = ({"en": title}, {}) if is_article else ({}, {"Title": title})
    assert (found.titles, found.attributes) == expected


def test_a_title_in_another_language_or_in_a_chosen_column_is_an_articles(tmp_path):
    sheet = "id,name,title_es,Article\n1,Holland,Países Bajos,Netherlands\n"
    (found,) = read(tmp_path, sheet, columns=["title=Article"])
    assert found.titles == {"es": "Países Bajos", "en": "Netherlands"}


@pytest.mark.parametrize("word", ["Employee", "contact", "STAFF", "empleada", "員工"])
def test_staff_and_contacts_are_people(tmp_path, word):
    assert read(tmp_path, f"id,name,type\n1,Bo Lind,{word}\n")[0].type == "PER"


def test_countries_that_cannot_be_read_are_counted(tmp_path, caplog):
    read(tmp_path, "id,name,country\n1,A,Korea\n2,B,Korea\n3,C,Peru\n4,D,EMEA\n")
    (warning,) = caplog.messages
    assert "3 rows have a country that" in warning and "'Korea' (2), 'EMEA' (1)" in warning


@pytest.mark.parametrize("nothing", ["N/A", "n/a", "#N/A", "-", "—", "None", "无"])
def test_a_mark_for_no_value_is_no_name_or_country(tmp_path, nothing):
    sheet = f"id,name,aliases,name_es,country\n1,Acme,{nothing},{nothing},{nothing}\n"
    assert read(tmp_path, sheet) == [entity("1", None, 0, "Acme")]


def test_an_update_needs_no_name_column_unless_an_id_is_new(tmp_path):
    known = {"2": EXPECTED[1]}.get
    path = workbook(tmp_path / "list.xlsx", Owners=[["id", "Owner"], [2, "Dee"]])
    for updates in (
        read(tmp_path, "id;Owner\n2;Dee\n", known=known),
        read_files([path], known=known),
    ):
        assert [(one.id, one.attributes) for one in updates] == [("2", {"Owner": "Dee"})]
    with pytest.raises(KnowledgeBaseError, match="line 2: '3' has no name and is not in the KB"):
        read(tmp_path, "id,Owner\n3,Dee\n", known=known)
