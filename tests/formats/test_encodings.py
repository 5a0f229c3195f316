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
