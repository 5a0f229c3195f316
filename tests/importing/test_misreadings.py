"""A likely misread is never imported by default, and the preview can mend it."""

from types import SimpleNamespace

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command

from legalindex.formats.codes import read_codes
from legalindex.importing.fetching import services as fetching
from legalindex.importing.models import Upload
from legalindex.legislation.models import Code
from legalindex.legislation.queries import as_parsed
from tests.formats.samples import zipped
from tests.importing.test_uploads import send, work

pytestmark = pytest.mark.django_db
PAGE = "/admin/import-codes/"
GOOD = b"Horns Act\nArticle 1\nHorns blow."
DOUBLED = b"Bells Act\nArticle 1\nBells ring.\nArticle 2\nAt noon.\nArticle 1\nA copy.\nArticle 2\nMore of it."
UNDIVIDED = b"Bells Act\n#1# Bells ring.\n#2# They ring at noon.\n#3# Never at night.".replace(b"#", b"/")


def stored(key="bells-act"):
    return [(each.number, each.heading, each.text) for each in as_parsed(Code.objects.get(key=key)).provisions]


def test_the_command_refuses_with_the_suspect_lines_until_told_to_go_on(tmp_path):
    (file := tmp_path / "acts.zip").write_bytes(zipped({"bells.txt": DOUBLED, "horns.txt": GOOD}))
    with pytest.raises(CommandError, match=r"(?s)bells.txt was probably misread.*1 A copy.*--accept-misreading"):
        call_command("import_codes", file)
    assert not Code.objects.exists()
    call_command("import_codes", file, "--skip-bad")
    assert [code.key for code in Code.objects.all()] == ["horns-act"]
    call_command("import_codes", file, "--accept-misreading")
    assert len(stored()) == 4


def test_the_page_imports_a_misread_only_when_that_is_ticked(admin, client_of):
    client = client_of(admin)
    address = send(client, PAGE, bells=DOUBLED)
    assert "1 A copy." in client.get(address).text
    assert "Correct it, leave it out" in client.post(address).text
    client.post(address, {"accept_misreading": "on"})
    work()
    assert len(stored()) == 4


def test_corrections_settle_the_doubt_and_details_are_saved_on_going_on(admin, client_of):
    client = client_of(admin)
    address = send(client, PAGE, bells=DOUBLED)
    draft = f"{address}acts/0/"
    client.post(f"{draft}art-1_2/", {"action": "remove", "seen": "as in an old tab"})
    assert client.get(f"{draft}art-1_2/").status_code == 200
    client.post(f"{draft}art-1_2/", {"action": "remove"})
    client.post(f"{draft}art-2_2/", {"action": "edit", "own-number": "3", "own-heading": "More"})
    assert client.post(draft, {"title": "Chimes Act", "key": "chimes", "go-on": ""}).url == address
    client.post(address)
    work()
    assert stored("chimes") == [("1", "", "Bells ring."), ("2", "", "At noon."), ("3", "More", "More of it.")]


def test_pointing_at_a_line_divides_a_text_in_which_no_articles_were_found(admin, client_of):
    client = client_of(admin)
    address = send(client, PAGE, bells=UNDIVIDED)
    assert "Show how its articles begin" in client.get(address).text
    lines = f"{address}acts/0/?show=lines"
    assert "/2/ They ring" in client.get(f"{lines}&find=noon").text
    assert "That gives no articles" in client.post(lines, {"like": 0}, follow=True).text
    client.post(lines, {"like": 2})
    assert Upload.objects.get().faults == []
    client.post(address)
    work()
    assert stored() == [("1", "", "Bells ring."), ("2", "", "They ring at noon."), ("3", "", "Never at night.")]


def test_the_api_keeps_edits_through_a_new_division_and_can_undo_them(admin, client_of, api_of):
    api, address = api_of(admin), "/api" + send(client_of(admin), PAGE, bells=DOUBLED)
    draft = f"{address}codes/0/"

    def correct(correction, **body):
        answer = api.post(draft, {"correction": correction, **body}).json()
        return [(each["number"], each.get("heading", "")) for each in answer["provisions"]]

    assert api.get(address).json()["preview"][0]["misread"][0]["lines"][0]["provision"] == "art-1_2"
    assert api.post(f"{address}confirm/").status_code == 400
    correct("edit", provision="art-1", heading="Bels")
    correct("edit", provision="art-1", heading="Bells")
    correct("remove", provision="art-2_2")
    line = api.get(draft).json()["lines"].index("Article 2")
    assert (
        correct("begin-like", line=line) == correct("begin-like", line=line) == [("1", "Bells"), ("2", ""), ("1", "")]
    )
    assert correct("undo-all") == [("1", ""), ("2", ""), ("1", ""), ("2", "")]
    assert api.post(draft, {"correction": "begin-like", "line": 99}).status_code == 400
    assert api.post(f"{address}confirm/", {"accept_misreading": True}).status_code == 202


def test_a_fetched_misread_waits_in_a_preview(admin, monkeypatch):
    [code] = read_codes(DOUBLED, "bells")
    found = SimpleNamespace(code=code, source=SimpleNamespace(name="Gazette"), identifier="bells", notes=[])
    monkeypatch.setattr(fetching, "_fetch", lambda *asked: found)
    with pytest.raises(ValidationError, match="waits in a preview"):
        fetching.fetch_codes(asked=["bells"], days=[], language="", index=None, by=None)
    assert Upload.objects.get().awaits_confirmation and not Code.objects.exists()
