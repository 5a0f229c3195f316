"""Choosing an upload's encoding, sheet and columns."""

import datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from legalindex.importing import drafts
from legalindex.importing.models import Upload
from legalindex.importing.rereading import read_again
from legalindex.importing.uploads import start_upload
from legalindex.legislation.models import Code
from legalindex.topics.tree import tree_of
from tests.formats.test_workbooks import workbook
from tests.library import add_codes, article, code, filed_under, run_jobs, unit


def sent(index, admin, content, name, data):
    upload = start_upload(content=content, index=index, by=admin, files=[SimpleUploadedFile(name, data)])
    assert run_jobs() == []
    upload.refresh_from_db()
    return upload


def test_the_sheet_and_columns_of_articles_are_chosen_on_the_page(index, admin, expert, client_of):
    book = workbook(
        Info=["Z 2020"], Ustawa=["Psy", "Lp.|Uwagi|Dział|Treść", "1|x|Ogólne|Psy szczekają.", "2||Kary|Grzywna."]
    )
    upload, client = sent(index, admin, "codes", "psy.xlsx", book), client_of(admin)
    address = f"/uploads/{upload.pk}/reading/?sheet=1"
    assert "Choose the sheet, the columns" in client.get(upload.get_absolute_url()).text
    assert "Column D: Treść" in client.get(address).text
    assert client_of(expert).get(address).status_code == 404

    chosen = {"first_line": 3, "column_0": "number", "column_2": "chapter"}
    assert "Choose the column that holds" in client.post(address, chosen).text
    for _twice in range(2):
        client.post(address, chosen | {"column_3": "text"})
    run_jobs()
    client.post(upload.get_absolute_url())
    run_jobs()
    placements = Code.objects.get(title="psy").placements.order_by("position")
    assert [(each.number, each.path, each.wording.text) for each in placements] == [
        ("1", ["Ogólne"], "Psy szczekają."),
        ("2", ["Kary"], "Grzywna."),
    ]
    # From a tab that was left open.
    client.post(address, chosen | {"column_1": "text"})
    assert Upload.objects.get().state == Upload.State.DONE


def test_the_encoding_and_levels_of_a_tree_are_chosen_by_the_api(index, admin, api_of):
    upload, api = sent(index, admin, "topics", "konu.csv", "Ana;Alt\nSağlık;Aşı\n".encode("cp1254")), api_of(admin)
    address = f"/api/uploads/{upload.pk}/reading/"
    assert len(api.get(address).json()["sheets"][0]["rows"]) == 2
    chosen = {"encoding": "cp1254", "table": {"columns": ["level", "level"]}}
    assert api.post(address, chosen, content_type="application/json").status_code == 202
    run_jobs()
    api.post(f"/api/uploads/{upload.pk}/confirm/")
    run_jobs()
    index.refresh_from_db()
    assert {"Sağlık", "Aşı"} <= {topic.label for topic in tree_of(index).below()}
    assert api.post(address, chosen, content_type="application/json").status_code == 400


@pytest.mark.parametrize(
    ("table", "status"),
    [
        ({"columns": ["code", "article", "topics", "topics"], "first_line": 1}, 202),
        ({"columns": ["code", "code", "topics"]}, 400),
        ({"columns": ["code", "colour", "topics"]}, 400),
        ({"columns": ["code", "article", "topics"], "sheet": 1}, 400),
    ],
)
def test_filings_without_a_header_and_with_a_decimal_for_an_article(index, admin, api_of, table, status):
    upload = sent(index, admin, "filings", "old.csv", b"chimneys,1.0,air,penalties\n")
    answer = api_of(admin).post(f"/api/uploads/{upload.pk}/reading/", {"table": table}, content_type="application/json")
    run_jobs()
    filed = {"air", "penalties"} if status == 202 else set()
    assert (answer.status_code, filed_under(unit(index, "chimneys", 1))) == (status, filed)


def test_a_curly_apostrophe_names_the_same_act(index, admin):
    add_codes(code("eau", [article(1, "Water.")], title="Loi sur l'eau"), index=index)
    sent(index, admin, "filings", "old.csv", "act,article,topics\nLoi sur l’eau,1,water".encode())
    assert filed_under(unit(index, "eau", 1)) == {"water"}


POLISH = (
    "Ustawa o psach\nArt. 1. Właściciel psa płaci.\nOpłata rośnie co rok.\nArt. 2. Smycz jest obowiązkowa.\n"
    "Art. 3. Kaganiec też.\nArt. 4. Reklama.\nArt. 5. Ustawa wchodzi w życie."
)


def test_corrections_outlast_other_encodings_even_one_that_fails(index, admin):
    upload = sent(index, admin, "codes", "psy.txt", POLISH.encode("cp1250"))

    def read_as(encoding):
        read_again(upload=upload, by=admin, encoding=encoding)
        assert run_jobs() == []
        return upload.drafts.first()

    draft = read_as("cp1252")
    drafts.correct_details(draft=draft, title="Ustawa o zwierzętach", date=datetime.date(2020, 1, 2), left_out=True)
    drafts.split_provision(draft=draft, key="art-1", line=1, number="1a")
    drafts.edit_provision(draft=draft, key="art-1a", heading="Opłata")
    drafts.join_provision(draft=draft, key="art-3")
    drafts.remove_provision(draft=draft, key="art-4")
    assert read_as("utf-8") is None
    draft = read_as("cp1250")
    parsed = drafts.code_in(draft)
    assert (parsed.title, str(parsed.date), draft.left_out) == ("Ustawa o zwierzętach", "2020-01-02", True)
    assert [(each.number, each.heading, each.text) for each in parsed.provisions if each.kind == "article"] == [
        ("1", "", "Właściciel psa płaci."),
        ("1a", "Opłata", "Opłata rośnie co rok."),
        ("2", "", "Smycz jest obowiązkowa.\n3\nKaganiec też."),
        ("5", "", "Ustawa wchodzi w życie."),
    ]


def test_a_correction_that_does_not_fit_other_columns_is_named_and_comes_back(index, admin, client_of):
    upload = sent(index, admin, "codes", "dogs.csv", b"number,text,note\n1,Dogs bark.,Loud.\n2,Dogs bite.,Hard.\n")
    drafts.remove_provision(draft=upload.drafts.get(), key="art-2")
    for columns, articles in [(["number", "", "text"], 2), (["number", "text", ""], 1)]:
        read_again(upload=upload, by=admin, table={"sheet": 0, "first_line": 2, "columns": columns})
        run_jobs()
        page = client_of(admin).get(upload.get_absolute_url()).text
        assert (upload.drafts.get().summary["articles"], "do not fit" in page) == (articles, articles == 2)
