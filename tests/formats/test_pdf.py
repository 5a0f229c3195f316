"""Page layouts, right-to-left text, and scans through the real Tesseract."""

import shutil

import pytest

from benchmarks.scans import scanned
from legalindex.formats.codes import read_codes
from legalindex.formats.parsed import FormatError
from tests.formats.samples import pdf_file

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")


def articles(code):
    return [(each.number, each.heading, each.text) for each in code.provisions if each.kind == "article"]


@pytest.mark.parametrize(("margin", "size"), [(30, 8), (450, 8), (450, 10)], ids=["left", "right", "same type"])
def test_a_note_in_the_margin_is_its_sections_heading(margin, size):
    first, second = "The keeper of a lock shall open it for any boat that", "has paid the toll which the Board has set."
    page = []
    for number, (top, note) in enumerate([(700, ["Opening of", "locks."]), (640, ["Tolls."]), (580, ["Appeals."])], 1):
        page += [(130, top, 10, f"{number}. {first}"), (130, top - 12, 10, second)]
        page += [(margin, top - (size + 1) * row, size, words) for row, words in enumerate(note)]
    [code] = read_codes(pdf_file(page), "locks.pdf")
    headings = ("Opening of locks", "Tolls", "Appeals")
    assert articles(code) == [(str(n), heading, f"{first} {second}") for n, heading in enumerate(headings, 1)]


@pytest.mark.parametrize(
    ("left", "right", "rows"), [(20, 275, 9), (100, 336, 9), (50, 320, 2)], ids=["off centre", "close", "short"]
)
def test_columns_are_found_wherever_they_stand(left, right, rows):
    words = "the owner of a dam must keep it in good repair and"
    page = [
        (x, 700 - 12 * row, 10, words if row else f"Article {number}")
        for row in range(10)
        for number, x in [(1, left), (2, right)]
        if number == 1 or row <= rows
    ]
    [code] = read_codes(pdf_file(page), "dams.pdf")
    assert articles(code) == [("1", "", " ".join([words] * 9)), ("2", "", " ".join([words] * rows))]


def test_right_to_left_text_is_read_in_its_own_order(new_page):
    texts = ["لا يجوز الصيد في الميناء (إلا بإذن) بعد 15 مايو 2020.", "אסור לדוג בנמל לפי תקן ISO 9001 בלבד."]
    page = new_page()
    page.set_content("".join(f"<h3>Article {n}</h3><p dir=rtl>{text}</p>" for n, text in enumerate(texts, 1)))
    [code] = read_codes(page.pdf(), "harbour.pdf")
    assert [text for _number, _heading, text in articles(code)] == texts


ENGLISH = ["Article 1", "The keeper of a lock shall open it for any boat.", "Article 2", "The toll is 25 pence."]


def page_with(lines):
    return [(60, 700 - 20 * row, 12, text) for row, text in enumerate(lines)]


@needs_tesseract
def test_a_scan_is_recognised_in_its_own_language(new_page):
    texts = ["Die Gebühr für die Nutzung der Straße ist von dem Eigentümer zu zahlen.", "Das gilt nicht für Fußgänger."]
    page = new_page()
    page.set_content("".join(f"<h3>Artikel {n}</h3><p>{text}</p>" for n, text in enumerate(texts, 1)))
    steps = []
    scan = scanned(page.pdf(width="16cm", height="6cm"))
    [code] = read_codes(scan, "scan.pdf", progress=lambda done, total: steps.append(done / total))
    assert articles(code) == [("1", "", texts[0]), ("2", "", texts[1])]
    assert (code.recognised, code.language, steps[:2]) == (True, "de", [0, 1])


@needs_tesseract
def test_missing_language_data_is_named():
    [code] = read_codes(scanned(pdf_file(page_with(ENGLISH))), "scan.pdf", language="zu")
    assert articles(code) == [("1", "", ENGLISH[1]), ("2", "", ENGLISH[3])]
    assert any("tesseract-ocr-zul" in warning for warning in code.warnings)


def test_without_tesseract_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(FormatError, match=r"scan\.pdf has no text.*apt install tesseract-ocr"):
        read_codes(scanned(pdf_file(page_with(ENGLISH))), "scan.pdf")
