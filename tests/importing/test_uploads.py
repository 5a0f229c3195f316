from functools import partial

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from legalindex.formats.codes import read_codes
from legalindex.importing import uploads
from legalindex.importing.models import Draft, Upload
from legalindex.indexing.filing.tree_edits import edit_tree
from legalindex.jobs.queries import claimable_jobs
from legalindex.jobs.running import perform
from legalindex.legislation.models import Code, Import
from legalindex.legislation.queries import as_parsed
from legalindex.topics import edits
from tests.library import TOPICS, add_codes, article, code, filed_under, jsonl, unit
from tests.reviewing import compact

MANAGE = "/indexes/environment/manage"


def work():
    """Only the upload's own jobs, which spares these tests a training."""
    for job in claimable_jobs().filter(kind__in=["read-upload", "import-upload", "reverse-import"]):
        perform(job.pk)


def send(client, page, **files):
    address = client.post(page, {"chosen": [SimpleUploadedFile(name, data) for name, data in files.items()]}).url
    assert "<progress" in client.get(address).text
    work()
    return address


def test_a_batch_is_previewed_corrected_imported_once_and_reversed(index, admin, client_of):
    client = client_of(admin)
    zoos = code("zoos", [article(1, "Zebras.\nArticle 2\nLions."), article(7, "of the Farms Act applies.")])
    address = send(client, f"{MANAGE}/import-codes/", good=jsonl(zoos), bad=b"%PDF-1.4 cut short")
    assert "This file cannot be imported" in client.get(address).text
    assert default_storage.exists(kept := f"uploads/{Upload.objects.get().folder.hex}-0")
    draft = f"{address}acts/0/"
    assert "Zebras" in client.get(draft).text and "Split it" in client.get(f"{draft}art-1/").text
    client.post(f"{draft}art-7/", {"action": "join"})
    client.post(f"{draft}art-1/", {"action": "split", "line": 1, "number": "2"})
    client.post(draft, {"title": "Zoo Act", "key": "zoos", "language": "en", "date": "2020-01-01"})
    assert not Code.objects.filter(key="zoos").exists()
    client.post(address)
    client.post(address)
    job = Upload.objects.get().job
    work()
    uploads.import_upload(lambda share: None, **job.arguments)
    stored = as_parsed(Code.objects.get(key="zoos"))
    assert (stored.title, str(stored.date), Draft.objects.count()) == ("Zoo Act", "2020-01-01", 0)
    assert [(p.number, p.text) for p in stored.provisions] == [
        ("1", "Zebras."),
        ("2", "Lions.\n7\nof the Farms Act applies."),
    ]
    source = Import.objects.get(created_by=admin)
    assert "Left out: bad" in client.get(address, follow=True).text
    assert "Zoo Act" in client.get(f"/imports/{source.pk}/reverse/").text
    client.post(f"/imports/{source.pk}/reverse/")
    work()
    assert not Code.objects.filter(key="zoos").exists()
    assert not default_storage.exists(kept)


def test_a_held_edition_is_rematched_and_its_repeals_confirmed(index, admin, api_of, client_of):
    api = api_of(admin)
    edition = code("rivers", [article(9, "Whoever objects goes to the tribunal.")])
    upload = uploads.hold_codes(codes=read_codes(jsonl(edition), "rivers"), name="Rivers Act")
    address = f"/api/uploads/{upload.pk}/"
    answer = api.post(f"{address}codes/0/", {"correction": "match", "provision": "art-9", "continues": "art-4"})
    assert answer.json()["provisions"][0]["fate"] == "changed"
    assert "was Article 4" in client_of(admin).get(f"/uploads/{upload.pk}/acts/0/").text
    assert "repeal 3 of the 4" in api.post(f"{address}confirm/").text
    assert api.post(f"{address}confirm/", {"repeals": True}).status_code == 202
    work()
    assert (filed_under(unit(index, "rivers", 9)), api.get(address).json()["state"]) == ({"appeals"}, "done")
    assert api.get(f"/api/imports/{api.get(address).json()['imported']}/reversal/").json()["editions"] == ["rivers"]


def test_a_tree_shows_its_changes_first(index, admin, client_of):
    client = client_of(admin)
    address = send(client, f"{MANAGE}/import-topics/", tree=TOPICS.replace(",Air,", ",Clean air,").encode())
    assert "<del>Air</del> → <ins>Clean air</ins>" in compact(client.get(address).text)
    assert index.topics.get(key="air").label == "Air"
    client.post(address)
    work()
    assert index.topics.get(key="air").label == "Clean air"
    reverse = f"/imports/{Import.objects.latest('pk').pk}/reverse/"
    assert "The change to 1 topic is undone" in client.get(reverse).text
    edit_tree(index=index, plan=partial(edits.change, key="air", label="Sky"), by=admin)
    assert "The tree was edited after this import." in client.get(reverse, follow=True).text


def test_pasted_text_and_filings_in_a_browser(index, admin, page_of):
    page = page_of(admin)
    page.goto(f"{MANAGE}/import-codes/")
    page.get_by_label("Or paste").fill("Article 1\nZebras are fed daily.\n\nArticle 2\nLions drink clean water.")
    page.get_by_label("Title of the pasted act").fill("Zoo Act")
    page.get_by_role("button", name="Show the preview").click()
    page.locator("progress").wait_for()
    work()
    page.get_by_role("button", name="Import 1 act").click()
    page.locator("progress").wait_for()
    work()
    page.get_by_text("Codes read: 1").wait_for()
    page.goto(f"{MANAGE}/import-filings/")
    page.get_by_label("Or paste").fill("act\tarticle\ttopics\nZoo Act\t2\tWaters")
    page.get_by_role("button", name="Import").click()
    page.locator("progress").wait_for()
    work()
    page.get_by_role("link", name="Line 2").click()
    page.get_by_role("link", name="Environmental media › Water").click()
    page.wait_for_url("**/?topics=*")
    page.get_by_role("button", name="File this row").click()
    page.get_by_text("1 row is filed.").wait_for()
    assert filed_under(unit(index, Code.objects.get(title="Zoo Act").key, 2)) == {"water"}


def test_repeals_between_two_editions_of_one_upload_can_be_confirmed(index, admin, client_of):
    client, rules = client_of(admin), [article(n, f"Rule {'x' * n}.") for n in range(1, 5)]
    both = jsonl(code("zoos", rules, date="2020-01-01"), code("zoos", rules[:1], date="2021-01-01"))
    address = send(client, f"{MANAGE}/import-codes/", both=both)
    client.post(address)
    work()
    assert 'name="repeals"' in client.get(address).text and not Code.objects.filter(key="zoos").exists()
    client.post(address, {"repeals": "on"})
    work()
    assert Code.objects.get(key="zoos").editions.count() == 2


def test_a_chapter_under_another_name_is_recognised_and_needs_its_repeals_confirmed(index, admin, client_of):
    client, texts = client_of(admin), [f"Rule {number}. " + "No dog shall swim here. " * 6 for number in range(6)]
    add_codes(code("lakes", [article(number, text) for number, text in enumerate(texts, 1)]), index=index)
    chapter = code("chapter", [article(1, texts[0]), article(2, texts[1])])
    address = send(client, f"{MANAGE}/import-codes/", chapter=jsonl(chapter))
    assert "This looks like “Lakes Act”" in client.get(address).text
    page = client.post(f"{address}acts/0/", {"as-edition": ""}, follow=True).text
    assert "would repeal 4 of the 6" in page and "This looks like" not in page


@pytest.mark.parametrize("private", [False, True])
def test_a_coming_edition_of_a_published_act_is_private_unless_published(index, admin, client_of, private):
    client = client_of(admin)
    add_codes(code("lakes", [article(1, "No dog shall swim in a lake.")]), index=index)
    Code.objects.update(published=True)
    coming = code("lakes", [article(1, "No dog shall swim in a deep lake.")], date="2999-01-01")
    address = send(client, f"{MANAGE}/import-codes/", coming=jsonl(coming))
    page = client.get(address).text
    assert "visitors can read this edition" not in page and 'name="publish"' in page
    client.post(address, {} if private else {"publish": "on"})
    work()
    editions = Code.objects.get(key="lakes").editions.order_by("pk")
    assert [edition.published for edition in editions] == [True, not private]


def test_a_file_that_cannot_be_read_leads_back_to_the_form(index, admin, client_of):
    client = client_of(admin)
    address = send(client, f"{MANAGE}/import-topics/", loop=b"id,parent,label\na,b,A\nb,a,B")
    assert "Choose another file" in client.get(address).text
    assert client.post(f"{address}discard/", {"again": ""}).url == f"{MANAGE}/import-topics/"
    assert not Upload.objects.exists()
