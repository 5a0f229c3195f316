import io

import openpyxl
import pytest

from legalindex.formats.codes import read_codes
from legalindex.formats.filings import read_filings
from legalindex.formats.parsed import FormatError
from legalindex.formats.tables import find_table, read_sheets, set_notes_aside
from legalindex.formats.trees import read_tree

COLUMNS = {"id": ("code",), "label": ()}
RECORDS = [{"id": "01.10", "label": "Città, società"}, {"id": "02", "label": "Behörden"}]


def records(data):
    table = find_table(read_sheets(data, "table"), COLUMNS, required=COLUMNS)
    set_notes_aside(table, "table")
    return [table.record(row) for row in table.rows]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('id,label\n01.10,"Città, società"\n02,Behörden', "utf-8"),
        ("ID; Label \r\n01.10;Città, società\r\n;\r\n02;Behörden;;\r\n", "cp1252"),
        ("label\tcode\r\nCittà, società\t01.10\r\nBehörden\t02\r\n", "utf-16"),
        ("Topics, 2024\n\nid;label\n01.10;Città,\xa0società\n02;Behörden", "utf-8-sig"),
        ("sep=|\rid|label\r01.10|Città, società\rid|label\r02|Behörden", "utf-8"),
    ],
)
def test_every_way_of_saving_gives_the_same_rows(text, encoding):
    assert records(text.encode(encoding)) == RECORDS


def test_a_workbook_is_read_as_it_is_shown():
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me first"])
    sheet = workbook.create_sheet()
    for row in (["Topics"], [], ["id", "label"], [1.1, "Città, società"], [2, "Behörden"]):
        sheet.append(row)
    sheet["A4"].number_format, sheet["A5"].number_format = "00.00", "00"
    workbook.save(saved := io.BytesIO())
    assert records(saved.getvalue()) == RECORDS


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'id,label\n1,"two\nlines"\n2,"open\n3,c', "line 4: a double quote"),
        (b"id,label\n1,a\n2,Land, water", "line 3: this row has 3 cells"),
        (b" \n", "is empty"),
        (b"PK\x03\x04cut", "cut short"),
        (b"\xd0\xcf\x11\xe0....", "password"),
    ],
)
def test_names_the_cause(data, cause):
    with pytest.raises(FormatError, match=cause):
        records(data)


ARTICLES = "act,number,text\nInns Act,1.0,Inns close.\nInns Act,2.0,Bars too.\n"


def test_whole_numbers_with_a_point_are_whole_numbers():
    (code,) = read_codes(ARTICLES.encode(), "acts.csv")
    assert [each.number for each in code.provisions] == ["1", "2"]
    (code,) = read_codes(ARTICLES.replace("2.0", "1.1").encode(), "acts.csv")
    assert [each.number for each in code.provisions] == ["1.0", "1.1"]


@pytest.mark.parametrize(
    ("row", "cause"), [("Total,3,", "an act that has no text"), (",#REF!,Text.", "not the number")]
)
def test_a_row_that_is_no_article_is_refused(row, cause):
    with pytest.raises(FormatError, match=f"line 4: .*{cause}"):
        read_codes((ARTICLES + row).encode(), "acts.csv")


def test_a_padded_origin_is_still_the_machine():
    (filing,) = read_filings(b'{"code": "inns", "topics": ["air"], "origin": " machine "}', "index.jsonl")
    assert filing.origin == "machine"


@pytest.mark.parametrize("read", [read_codes, read_filings, read_tree])
def test_a_stray_first_line_of_json_lines_is_named(read):
    with pytest.raises(FormatError, match="line 1: this is not valid JSON"):
        read(b'# exported today\n{"id": "a"}', "sent.jsonl")


def test_a_date_that_has_lost_its_format_is_a_count_of_days():
    (code,) = read_codes(b"number,text,date\n1,Inns close.,43904", "act.csv")
    (filing,) = read_filings(b"act,topics,date\nInns,Drink,43904", "index.csv")
    assert str(code.date) == filing.date[:10] == "2020-03-14"
