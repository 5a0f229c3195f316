import pytest

from legalindex.formats.batch import read_batch
from legalindex.formats.unpacking import decode
from tests.formats.samples import zipped


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("id,label\n1,Café", "cp1252"),
        ("Art. 1°\nLa legge è uguale. È così.", "cp1252"),
        ("§ 1\nDie Gebühr für 50 µg/m³ beträgt 5 €.", "cp1252"),
        ('<meta charset="windows-1252"><p>Città', "utf-8"),
        ("Art. 1. Właściciel psa płaci podatek od każdego zwierzęcia.", "cp1250"),
        ("§ 1 Vlastník pozemku je povinen udržovat příkopy.", "cp1250"),
        ("Стаття 1. Власник землі сплачує податок.", "cp1251"),
        ("Άρθρο 1. Ο ιδιοκτήτης πληρώνει τον φόρο.", "cp1253"),
        ("المادة 1 يمنع الصيد في الميناء", "cp1256"),
    ],
)
def test_windows_code_pages_are_told_apart(text, encoding):
    assert decode(text.encode(encoding), "act.txt") == text


ACT = "Article 1\nSağlık."


@pytest.mark.parametrize("data", [ACT.encode("cp1254"), zipped({"a.txt": ACT.encode("cp1254")}), ACT.encode("utf-16")])
def test_a_chosen_encoding_is_used_unless_the_file_states_its_own(data):
    assert read_batch([("act", data)], encoding="cp1254").codes[0].provisions[-1].text == "Sağlık."


@pytest.mark.parametrize(
    ("encoding", "cause"), [("utf-8", "line 2: this is not text in"), ("rot13", "not an encoding")]
)
def test_a_wrong_encoding_is_named(encoding, cause):
    assert cause in read_batch([("act", ACT.encode("cp1254"))], encoding=encoding).failures[0]


def test_a_page_saved_again_as_utf_8_is_not_read_as_what_it_declares():
    page = '<meta charset="windows-1250"><p>Članak 1.</p><p>Lučka uprava održava uređaje.</p>'
    for encoding in ("utf-8", "utf-8-sig", "cp1250"):
        [code] = read_batch([("act.html", page.encode(encoding))]).codes
        assert code.provisions[0].text == "Lučka uprava održava uređaje."


def test_many_accented_letters_outweigh_the_western_head_start():
    text = "<p class=MsoNormal>Uosto valdytojas privalo prižiūrėti įrenginius ir pranešti apie žalą.</p>" * 40
    assert decode(text.encode("cp1257"), "act.html") == text


def test_letters_that_do_not_fit_the_stated_language_are_doubted():
    table = [("act.csv", "number,text,language\n1,Opłata za 5 m,pl".encode("cp1250"))]
    [doubt] = read_batch(table).codes[0].doubts
    assert "cp1250" in doubt.message and doubt.lines[0].text == "Op³ata"
    assert not read_batch(table, encoding="cp1250").codes[0].doubts
