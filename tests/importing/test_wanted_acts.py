import pytest

from legalindex.administration.indexes import start_residual_index
from legalindex.importing.fetching.services import fetch_codes
from legalindex.importing.models import Upload
from legalindex.indexing.filing.texts import text_of
from legalindex.indexing.queue.next_unit import open_units
from legalindex.judgments.extraction import provisions_typed
from legalindex.judgments.queries import missing_acts, missing_objects
from legalindex.legislation.models import Code
from legalindex.legislation.queries import placements_in
from tests.judgments.rulings import STATE_LAW, STATE_VERSIONS, add_judgments, line
from tests.library import decide, run_jobs
from tests.reviewing import compact

pytestmark = pytest.mark.django_db
VENETO = "della legge della Regione Veneto 10 agosto 2012, n. 901"
WANTED = "/admin/judgments/wanted/"


@pytest.fixture
def residual(admin):
    return start_residual_index(by=admin)


def strike_down(cited, index):
    add_judgments(line(ruling=f"dichiara l'illegittimità costituzionale {cited}.", decided="2013-07-03"), index=index)


def paste(pages, text):
    return pages.post(f"{WANTED}{missing_objects().first().pk}/", {"text": text, "on": "2013-07-03"}, follow=True)


def confirm(pages):
    preview = Upload.objects.latest("pk").get_absolute_url()
    pages.post(preview)
    assert not run_jobs()
    return pages.get(preview, follow=True)


def test_an_act_is_wanted_until_its_last_judged_article_has_come(residual, admin, client_of):
    pages = client_of(admin)
    strike_down(f"degli artt. 2, 4-bis e 9 {VENETO}", residual)
    assert WANTED in pages.get("/").text
    preview = paste(pages, "Art. 2\n1. La caccia è libera.\n\nArt. 9\n1. La pesca è vietata.").text
    assert "stay on the list: 4-bis." in preview and "Check the numbering" not in preview
    assert WANTED in confirm(pages).text
    assert [row["places"] for row in pages.get(WANTED).context["rows"]] == [["art. 4-bis"]]
    filed = decide(open_units(residual).get(placement__number="2"), admin, "hunting").unit

    paste(pages, "1. Gli alberghi sono aperti.\n2. I campeggi anche.")
    confirm(pages)
    assert [each.number for each in placements_in(Code.objects.get().edition_id)] == ["2", "4-bis", "9"]
    assert sorted(text_of(unit)[:12] for unit in open_units(residual)) == ["1. Gli alber", "1. La pesca "]
    assert list(residual.units.filter(live=True).exclude(decision=None)) == [filed]
    assert not missing_acts() and WANTED not in pages.get("/").text


def test_paragraphs_without_a_heading_are_not_taken_for_articles(residual, admin, client_of):
    strike_down(f"degli artt. 1 e 2 {VENETO}", residual)
    page = paste(client_of(admin), "1. La caccia è libera.\n2. La pesca è vietata.").text
    assert "Begin each article with its heading" in page and "La pesca è vietata" in page
    assert not Upload.objects.exists()


@pytest.mark.parametrize(
    ("history", "filed"),
    [
        ("convertito, con modificazioni, dalla", False),
        ("nel testo anteriore alla sua abrogazione ad opera della", False),
        ("come modificato, e della", True),
        ("nonché della", True),
    ],
)
def test_a_law_that_only_changed_the_object_is_not_filed(residual, sources, history, filed):
    strike_down(f"dell'art. 6 del decreto-legge 2 marzo 2001, n. 899, {history} legge 29 marzo 2001, n. 900", residual)
    assert ("legge n. 900 del 2001" in [act["act_name"] for act in missing_acts()]) == filed
    sources.italian[STATE_LAW] = STATE_VERSIONS
    fetch_codes([STATE_LAW], days=[residual.judgments.get().day])
    assert open_units(residual).exists() == filed


def test_inserted_numbers_are_shown_as_they_are_written():
    cited = "art. 1-bis, comma 237-vicies-quater, legge n. 4 del 2011"
    assert [str(row) for row in provisions_typed(cited, "object")] == [cited]


def test_a_judged_paragraph_that_the_text_lacks_is_pointed_out(residual, admin, client_of):
    pages = client_of(admin)
    strike_down(f"dell'art. 1, commi 116 e 117, {VENETO}", residual)
    paste(pages, "116. La pesca nelle acque interne è libera.")
    confirm(pages)
    assert pages.get(residual.judgments.get().get_absolute_url()).text.count("Paragraph not found") == 1


@pytest.mark.parametrize(("numbers", "partial"), [([2], True), ([2, 3], True), ([1, 2, 3], False)])
def test_readers_are_told_of_an_act_that_is_only_partly_here(residual, admin, client_of, numbers, partial):
    pages = client_of(admin)
    strike_down(f"dell'art. 2 {VENETO}", residual)
    paste(pages, "\n\n".join(f"Art. {number}\n1. La caccia è libera." for number in numbers))
    confirm(pages)
    for page in (Code.objects.get(), open_units(residual).get()):
        assert ("Only a part of this act" in pages.get(page.get_absolute_url(), follow=True).text) == partial


def test_the_desk_names_the_order_behind_an_excerpt(residual, admin, client_of):
    pages, ruling = client_of(admin), f"dichiara l'illegittimità costituzionale dell'art. 2 {VENETO}."
    strike_down(f"dell'art. 2 {VENETO}", residual)
    paste(pages, "1. La caccia è libera.")
    confirm(pages)
    desk = f"/indexes/{residual.slug}/review/"
    assert "Constitutional Court, no. 900 of 2013</a> (Unconstitutional)" in compact(pages.get(desk).text)
    add_judgments(line(ruling=ruling, decided="2013-07-03", kind="order"))
    assert "Order 900 of 2013</a> (Unconstitutional)" in compact(pages.get(desk).text)


def test_an_empty_desk_leads_to_the_acts_that_judgments_need(residual, admin, client_of):
    strike_down(f"degli artt. 1 e 2 {VENETO}", residual)
    page = client_of(admin).get(f"/indexes/{residual.slug}/review/").text
    assert "Supply the acts that its judgments rule on" in page and "nothing to file" not in page
