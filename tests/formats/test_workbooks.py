"""Spreadsheets keep the structure that they show."""

import io
import re
import zipfile

import openpyxl
import pytest
from openpyxl.styles import Alignment

from legalindex.formats.codes import read_codes
from legalindex.formats.filings import read_filings
from legalindex.formats.trees import read_tree
from tests.formats.samples import zipped

TREE = ["Land", "Land/Soil", "Land/Soil/Clay", "Sea"]


def workbook(*, merge=(), indent=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([cell or None for cell in row.split("|")])
    for cells in merge:
        book.worksheets[0].merge_cells(cells)
    for cell, steps in (indent or {}).items():
        book.worksheets[0][cell].alignment = Alignment(indent=steps)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def strict(data):
    usual = rb"http://schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/"
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return zipped({name: re.sub(usual, rb"http://purl.oclc.org/ooxml/\1/", part) for name, part in members.items()})


def paths(tree):
    topics = {topic.key: topic for topic in tree.topics}

    def path(topic):
        return f"{path(topics[topic.parent])}/{topic.label}" if topic.parent else topic.label

    return [path(topic) for topic in tree.topics]


@pytest.mark.parametrize(
    "sheets",
    [
        {"A": ["Nr|Topic", "1.|Land", "1.1.|Soil", "1.1.1.|Clay", "2.|Sea"]},
        {"A": ["Nr|Topic", "1.0|Land", "1.1|Soil", "1.1.0.4|Clay", "2.0|Sea"]},
        {"A": ["1.|Land", "1.1.|Soil", "1.1.1.|Clay", "2.|Sea"]},
        {"A": ["Land", "Soil", "Clay", "Sea"], "indent": {"A2": 1, "A3": 2}},
        {"A": ["Topic", "Land", "  Soil", "    Clay", "Sea"]},
        {"A": ["Id|Topic", "a|Land", "b|Soil", "c|Clay", "d|Sea"], "indent": {"B3": 1, "B4": 2}},
        {"A": ["id|parent|label", "1||Land", "2|1.0|Soil"], "B": ["label|id|parent", "Clay|3|2", "Sea|4"]},
        {"A": ["Level 1|Level 2|Level 3", "Land|Soil|Clay"], "B": ["Level 1|Level 2", "Sea"]},
        {"A": ["Land", "|Soil", "||Clay", "Sea"], "merge": ["A1:A3"]},
    ],
)
def test_each_way_of_showing_levels_gives_the_same_tree(sheets):
    tree = read_tree(workbook(**sheets), "tree.xlsx")
    assert (paths(tree), tree.warnings) == (TREE, [])


def test_strict_open_xml_is_read():
    assert paths(read_tree(strict(workbook(A=["Land", "|Soil", "||Clay", "Sea"])), "tree.xlsx")) == TREE


@pytest.mark.parametrize(
    ("sheets", "warning"),
    [
        ({"A": ["path", "Land > Soil > Clay||ask Mia", "Sea"]}, 'line 2: "ask Mia" stands beside'),
        ({"A": ["path", "Land > Soil > Clay", "||ask Mia", "Sea"]}, 'line 3: "ask Mia" stands beside'),
        ({"A": ["Land|||ask Mia", "|Soil", "||Clay", "Sea"]}, 'line 1: "ask Mia" stands beside'),
        ({"Notes": ["Made in May"], "A": ["path", "Land > Soil > Clay", "Sea"]}, 'sheets were not read.*"Notes"'),
        ({"A": ["Land", "|Soil", "||Clay", "Sea"], "Notes": ["Made in May"]}, 'sheets were not read.*"Notes"'),
    ],
)
def test_notes_are_passed_over_and_named(sheets, warning):
    tree = read_tree(workbook(**sheets), "tree.xlsx")
    assert paths(tree) == TREE
    assert re.search(warning, tree.warnings[0])


def filings(data):
    return [(each.code, each.article, each.topics) for each in read_filings(data, "filings.xlsx")]


def test_a_merged_cell_holds_for_each_of_its_rows():
    rows = ["Act|Article|Topics", "Inns|1|Drink||check", "|2", "|3", "|4|Beds", "||Fire"]
    assert filings(workbook(A=rows, merge=["A2:A6", "C2:C4"])) == [
        *(("Inns", number, "Drink") for number in "123"),
        ("Inns", "4", "Beds"),
        ("Inns", "4", "Fire"),
    ]


def test_a_sheet_for_each_act():
    assert filings(workbook(Inns=["Article|Topics", "1|Drink"], Dams=["Article|Topics", "1|Water"])) == [
        ("Inns", "1", "Drink"),
        ("Dams", "1", "Water"),
    ]
    codes = read_codes(workbook(Inns=["No|Text", "1|Inns close."], Dams=["No|Text", "1|Dams hold."]), "acts.xlsx")
    assert [(code.title, len(code.provisions)) for code in codes] == [("Inns", 1), ("Dams", 1)]


def test_an_article_over_several_rows_and_a_row_for_each_chapter():
    rows = ["No|Heading|Text|Topics", "Chapter 1|Inns", "1|Hours|Inns close.|a", "||Bars too.|b||check"]
    rows += ["Chapter 2|Dams", "2||Dams hold.|c", "3||Weirs too."]
    [code] = read_codes(workbook(A=rows, merge=["A3:A4", "D6:D7"]), "act.xlsx")
    assert [(each.number, each.path, each.text, each.topics) for each in code.provisions] == [
        ("1", ("Chapter 1 Inns",), "Inns close.\nBars too.", ("a", "b")),
        ("2", ("Chapter 2 Dams",), "Dams hold.", ("c",)),
        ("3", ("Chapter 2 Dams",), "Weirs too.", ("c",)),
    ]
    assert '"check" stands beside' in code.warnings[0]


def test_a_column_of_articles_that_is_not_understood_is_named():
    [code] = read_codes(workbook(A=["No|Chapter|Uwagi|Text", "1|One|Psy|Dogs bark."]), "act.xlsx")
    assert code.warnings[0] == 'These columns were not read, as their names are not known: "Uwagi".'
