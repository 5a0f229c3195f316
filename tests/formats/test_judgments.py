import io
import json
import unicodedata
import zipfile
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from legalindex.formats.judgments import read_judgments
from legalindex.formats.parsed import FormatError
from tests.judgments.rulings import RULING, WHOLE, line
from tests.library import jsonl

COURT = {"numero_pronuncia": "900", "anno_pronuncia": "2013", "data_decisione": "03/07/2013"}


def zipped(name, content):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return file.getvalue()


def elements(fields):
    return "".join(f"<{name}>{value}</{name}>" for name, value in fields.items())


OPEN_DATA = {"elenco_pronunce": [COURT | {"dispositivo": RULING.replace("\n", "&#13;\r\n"), "testo": "Motivi."}]}
FILES = {
    "lines": jsonl(line(decided="2013-07-03")),
    "lines without a date": jsonl(line()),
    "open data": zipped("2013.zip", zipped("2013.json", json.dumps(OPEN_DATA, ensure_ascii=False).encode("latin-1"))),
    "xml": f"<e><pronuncia><pronuncia_testata>{elements(COURT)}</pronuncia_testata><pronuncia_testo>"
    f"<dispositivo>{RULING}</dispositivo></pronuncia_testo></pronuncia></e>".encode(),
    "text": WHOLE.replace("\n", "\r\n").encode("cp1252"),
    "word": zipped(
        "word/document.xml", f"<document>{''.join(f'<p><t>{p}</t></p>' for p in WHOLE.splitlines())}</document>"
    ),
}


@pytest.mark.parametrize("form", FILES)
def test_every_form_gives_the_same_judgment(form):
    (judgment,) = read_judgments(FILES[form], "file")
    assert (judgment.key, judgment.decided) == ("ECLI:IT:COST:2013:900", date(2013, 7, 3))
    assert (judgment.ruling or judgment.text).endswith(RULING)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (jsonl(line(), {"year": "?", "number": 1, "ruling": "x"}), 'line 2: the judgment needs a "year"'),
        (jsonl(line(ruling="")), 'neither a "ruling" nor a "text"'),
        (jsonl(line(decided="03/07/2013")), "unclear"),
        (RULING.encode(), "does not begin with its number"),
        (FILES["open data"][:200], "damaged"),
        (b'{"corte_costituzionale_archiviomassime": []}', "headnotes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_fault(content, cause):
    with pytest.raises(FormatError, match=cause):
        read_judgments(content, "file")


@settings(max_examples=60)
@given(st.sampled_from(list(FILES.values())), st.integers(0, 900), st.binary(max_size=6))
def test_damage_never_crashes(content, at, junk):
    with suppress(FormatError):
        assert all(
            found.ruling or found.text for found in read_judgments(content[:at] + junk + content[at + 3 :], "file")
        )


def test_accents_that_were_saved_apart_read_as_whole_letters():
    text = "Sentenza 900/2013\ndichiara l'illegittimità. Così deciso in Roma, il 3 luglio 2013."
    assert read_judgments(unicodedata.normalize("NFD", text).encode(), "a") == read_judgments(text.encode(), "a")


def test_lines_under_a_stray_heading_are_not_taken_for_one_judgment():
    with pytest.raises(FormatError, match="line 1"):
        read_judgments(b'# mine\n{"id": "ECLI:IT:COST:2013:900", "ruling": "dichiara"}\n', "a")


@pytest.mark.parametrize(
    ("given", "kind"),
    [
        ({"tipologia_pronuncia": "O"}, "order"),
        ({"kind": "judgment"}, "judgment"),
        ({"text": WHOLE}, "judgment"),
        ({"text": WHOLE.replace("SENTENZA", "ORDINANZA")}, "order"),
        ({"text": "LA CORTE COSTITUZIONALE\nha pronunciato la seguente\nORDINANZA\nnel giudizio"}, "order"),
        ({"text": "ha pronunciato la seguente\nnel giudizio promosso con ordinanza n. 4 del 2012"}, ""),
        ({}, ""),
    ],
)
def test_an_order_is_told_from_a_judgment_only_where_the_file_says_so(given, kind):
    assert read_judgments(jsonl(line(**given)), "rulings.jsonl")[0].kind == kind
