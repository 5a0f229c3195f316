import datetime
import io
import zipfile

import openpyxl
import pytest
from django.core.files.storage import default_storage
from lxml import etree
from PIL import Image

from legalindex.accounts.models import Role
from legalindex.exporting import downloads, outlines
from legalindex.exporting.excel import LONGEST_CELL, _pieces
from legalindex.legislation.models import Code, IndexedCode, Placement
from legalindex.publishing.following import VISITOR
from legalindex.publishing.models import PreparedDownload, SiteIdentity
from legalindex.publishing.selections import Target, create_selection
from legalindex.publishing.services import publish_index
from legalindex.topics.services import update_index
from tests.amending import SEWAGE, published_index
from tests.library import article, code, decide, make_index, make_user, run_jobs, unit

TOPIC = {"what": "topic", "index": "environment", "topic": "water"}


@pytest.fixture
def index(admin):
    logo = io.BytesIO()
    Image.new("RGB", (60, 20), "navy").save(logo, "png")
    SiteIdentity.objects.create(pk=1, name="Lex & Co", disclaimer="**Not** advice.", logo=logo.getvalue())
    index = published_index(admin)
    decide(unit(index, "rivers", 1), make_user(Role.EXPERT, "staffperson"), "water")
    return index


def text_in(answer):
    """All the text of a page, or of every part of an Office file."""
    content = answer.getvalue()
    if not content.startswith(b"PK"):
        return content.decode().replace("&amp;", "&")
    archive = zipfile.ZipFile(io.BytesIO(content))
    assert [name for name in archive.namelist() if name.endswith(".png")], "the logo is missing"
    parts = [etree.fromstring(archive.read(name)) for name in archive.namelist() if name.endswith(".xml")]
    return " ".join(text for part in parts for text in part.itertext())


@pytest.mark.parametrize("to", ["docx", "xlsx", "print"])
def test_everything_downloads_with_its_source(index, client, to):
    first = Placement.objects.get(number="1").article_id
    selection = create_selection(viewer=VISITOR, name="Acme", targets=[Target("article", first)])
    others = [{"what": "search", "q": "sewage"}, {"what": "selection", "selection": selection.token}]
    for wanted in [TOPIC, TOPIC | {"what": "comparison"}, *others]:
        text = text_in(client.get("/downloads/", wanted | {"to": to}))
        expected = [SEWAGE["text"], "Article 1, Rivers Act", f"http://testserver/articles/{first}/", "Lex & Co"]
        expected += [] if to == "xlsx" else ["Edition of 1 January 2020"]
        assert [each for each in [*expected, "advice."] if each not in text] == [], wanted
        assert "staffperson" not in text


def test_a_workbook_has_real_days_and_no_formulas(index, client):
    Code.objects.update(jurisdiction="=1+1")
    answer = client.get("/api/downloads/", TOPIC | {"to": "xlsx"})
    row = openpyxl.load_workbook(io.BytesIO(answer.getvalue()))["Provisions"][2]
    assert (row[0].value, row[0].data_type, row[4].value) == ("=1+1", "s", datetime.datetime(2020, 1, 1))


@pytest.mark.parametrize("text", ["word " * 10_000, "x" * 40_000], ids=["words", "no spaces"])
def test_a_long_text_runs_on_in_further_cells(text):
    assert "".join(_pieces(text)) == text and max(map(len, _pieces(text))) <= LONGEST_CELL


@pytest.mark.parametrize("to", ["docx", "xlsx"])
def test_the_table_of_a_comparison_downloads(index, client, to):
    assert "Environmental media" in text_in(client.get("/indexes/environment/compare/", {"format": to}))


def test_nothing_private_downloads(index, client):
    Code.objects.update(published=False)
    for wanted in (TOPIC, TOPIC | {"what": "comparison"}, {"what": "search", "q": "discharge"}):
        assert "sewage" not in text_in(client.get("/downloads/", wanted | {"to": "docx"}))
    update_index(index=index, published=False)
    assert client.get("/downloads/", TOPIC | {"to": "docx"}).status_code == 404


def test_a_large_download_is_a_job(index, client, monkeypatch):
    monkeypatch.setattr(downloads, "AT_ONCE", 0)
    assert "prepared in the background" in client.get("/downloads/", TOPIC | {"to": "docx"}).text
    address, again = (client.post("/downloads/", {"to": "docx"}, query_params=TOPIC).url for _ in range(2))
    assert address == again and "<progress" in client.get(address).text
    assert client.get(f"{address}file/").status_code == 404
    assert not run_jobs()
    assert "is ready" in client.get(address).text and "sewage" in text_in(client.get(f"{address}file/"))
    Code.objects.update(published=False)
    assert client.get(f"{address}file/").status_code == 404
    PreparedDownload.objects.update(created_at=datetime.datetime(2020, 1, 1, tzinfo=datetime.UTC))
    downloads.forget_old_downloads()
    assert default_storage.listdir("downloads") == ([], [])


def test_a_prepared_file_is_only_for_whoever_asked(index, client, api_of, admin):
    api = api_of(admin)
    address = api.post("/api/downloads/", TOPIC | {"to": "xlsx"})["Location"]
    assert not run_jobs() and api.get(address).json()["state"] == "done"
    assert "sewage" in text_in(api.get(f"{address}file/")) and client.get(f"{address}file/").status_code == 404


def test_past_the_limit_it_is_refused(index, client, monkeypatch):
    monkeypatch.setattr(outlines, "MOST_PROVISIONS", 0)
    assert "holds at most" in client.post("/downloads/", {"to": "docx"}, query_params=TOPIC).text
    assert not PreparedDownload.objects.exists()


@pytest.mark.parametrize("what", ["topic", "comparison", "selection"])
def test_a_prepared_file_is_not_handed_out_once_its_filings_are_private(index, client, what):
    water = Target("topic", index.topics.get(key="water").pk)
    token = create_selection(viewer=VISITOR, name="Acme", targets=[water]).token
    address = client.post("/downloads/", {"to": "docx"}, query_params=TOPIC | {"what": what, "selection": token}).url
    assert not run_jobs() and "sewage" in text_in(client.get(f"{address}file/"))
    IndexedCode.objects.update(withheld=True)
    assert client.get(f"{address}file/").status_code == 404


@pytest.mark.parametrize("to", ["docx", "xlsx", "print"])
def test_an_act_that_is_filed_whole_comes_in_full(index, client, admin, monkeypatch, to):
    lakes = code("lakes", [article(1, "No boat shall leak."), article(2, "No swan shall be fed.")], topics=["water"])
    acts = make_index("acts", codes=[lakes], unit="code")
    publish_index(index=acts, published=True, with_codes=True, by=admin)
    wanted = TOPIC | {"index": "acts", "to": to}
    text = text_in(client.get("/downloads/", wanted))
    assert text.index("No boat shall leak.") < text.index("No swan shall be fed.") and "Article 2, Lakes Act" in text
    monkeypatch.setattr(outlines, "MOST_PROVISIONS", 2)
    text = text_in(client.get("/downloads/", wanted))
    assert "Lakes Act" in text and "by their title and link" in text and "boat" not in text


def test_a_provision_without_a_number_is_cited_by_its_heading(index, client):
    Placement.objects.filter(number="1").update(number="")
    text = text_in(client.get("/downloads/", TOPIC | {"to": "docx"}))
    assert "Discharges, Rivers Act" in text and "Article" not in text.split("Taken from")[1].split("Edition of")[0]
