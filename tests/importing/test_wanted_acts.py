import pytest

from legalindex.administration.indexes import start_residual_index
from legalindex.importing.fetching.services import fetch_codes
from legalindex.importing.judgments import correct_judgment
from legalindex.importing.models import Upload
from legalindex.importing.reversals import reverse_import
from legalindex.indexing.filing.texts import text_of
from legalindex.indexing.queue.next_unit import open_units
from legalindex.indexing.reading.comparison import Choice, Comparison
from legalindex.judgments.extraction import provisions_typed
from legalindex.judgments.queries import missing_acts, missing_objects
from legalindex.legislation.models import Change, Code
from legalindex.legislation.queries import placements_in
from legalindex.topics.tree import tree_of
from tests.judgments.rulings import STATE_LAW, STATE_VERSIONS, add_judgments, line
from tests.library import decide, run_jobs
from tests.reviewing import compact

pytestmark = pytest.mark.django_db
VENETO = "della legge della Regione Veneto 10 agosto 2012, n. 901"
WANTED = "/admin/judgments/wanted/"


@pytest.fixture
def residual(admin):
    return start_residual_index(by=admin)


def strike_down(cited, index, number=900, on="2013-07-03"):
    add_judgments(line(number, f"dichiara l'illegittimità costituzionale {cited}.", decided=on), index=index)


def paste(pages, text, on="2013-07-03"):
    return pages.post(f"{WANTED}{missing_objects().first().pk}/", {"text": text, "on": on}, follow=True)


def counted(index, admin):
    return [text_of(unit) for unit in index.units.filter(pk__in=Comparison(admin, tree_of(index), Choice()).units())]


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


def test_a_judged_paragraph_that_a_whole_act_lacks_is_pointed_out(residual, admin, client_of):
    pages = client_of(admin)
    strike_down(f"dell'art. 1, commi 1 e 117, {VENETO}", residual)
    paste(pages, "Art. 1\n1. La pesca nelle acque interne è libera.\n\nArt. 2\n1. La caccia è vietata.")
    confirm(pages)
    assert pages.get(residual.judgments.get().get_absolute_url()).text.count("Paragraph not found") == 1


def test_one_pasted_paragraph_serves_only_the_judgments_on_it(residual, admin, client_of):
    pages = client_of(admin)
    strike_down(f"dell'art. 1, comma 117, {VENETO}", residual)
    paste(pages, "La pesca nelle acque interne è libera.")
    confirm(pages)
    fishing = decide(open_units(residual).get(), admin, "hunting").unit
    strike_down(f"dell'art. 1, commi 1 e 116, {VENETO}", residual, 901)
    assert [row.paragraph for row in missing_objects()] == ["1", "116"] and not open_units(residual)
    assert "with its number" in paste(pages, "Gli alberghi sono aperti.").text
    assert "stay on the list: 1, comma 1." in paste(pages, "116. Gli alberghi sono aperti.").text
    confirm(pages)
    assert [text_of(unit) for unit in open_units(residual)] == ["116. Gli alberghi sono aperti."]
    assert counted(residual, admin) == ["117. La pesca nelle acque interne è libera."]
    assert residual.units.exclude(decision=None).get(live=True) == fishing and missing_objects().count() == 1


def test_a_mended_article_is_checked_again_and_counted_once(residual, admin, client_of):
    pages, article = client_of(admin), "Art. 2\n1. La caccia è {}.\n2. La Giunta vigila."
    strike_down(f"dell'art. 2, comma 1, e dell'art. 9 {VENETO}", residual)
    paste(pages, article.format("libra"))
    confirm(pages)
    filed = decide(open_units(residual).get(), admin, "hunting").unit
    paste(pages, article.format("libera"))
    confirm(pages)
    assert [(unit, unit.recheck) for unit in residual.units.filter(live=True)] == [(filed, "amended")]
    assert counted(residual, admin) == ["1. La caccia è libera."]
    reverse_import(source=Upload.objects.latest("pk").source, by=admin)
    assert counted(residual, admin) == ["1. La caccia è libra."] and not open_units(residual)


@pytest.mark.parametrize("day", ["2012-09-01", "2013-07-03", "2014-01-01"])
def test_a_second_batch_leaves_the_first_in_force(residual, admin, client_of, api_of, day):
    pages = client_of(admin)
    strike_down(f"dell'art. 2 {VENETO}", residual)
    paste(pages, "1. La caccia è libera.")
    confirm(pages)
    decide(open_units(residual).get(), admin, "hunting")
    strike_down(f"dell'art. 9 {VENETO}", residual, 901, day)
    paste(pages, "1. La pesca è vietata.", day)
    confirm(pages)
    decide(open_units(residual).get(), admin, "hunting")
    for unit, word in zip(residual.units.order_by("pk"), ["caccia", "pesca"], strict=True):
        page = pages.get(unit.get_absolute_url(), follow=True).text
        assert unit.placement.current and "replaced" not in page and "is repealed" not in page
        assert api_of(admin).get(f"/api/search/?q={word}&index={residual.slug}&topic=hunting").json()["results"]
    assert not Change.objects.exists()
    reverse_import(source=Upload.objects.latest("pk").source, by=admin)
    assert counted(residual, admin) == ["1. La caccia è libera."] and residual.units.get(live=True).placement.current


def test_a_day_after_the_judgment_is_refused_or_pointed_out(residual, admin, client_of):
    strike_down(f"dell'art. 2 {VENETO}", residual)
    assert "That day is after the judgment" in paste(client_of(admin), "1. La caccia è libera.", "2013-10-01").text
    strike_down(f"dell'art. 2 {VENETO}", residual, 901, "2013-12-01")
    page = paste(client_of(admin), "1. La caccia è libera.", "2013-10-01").text
    assert "still need their text: Constitutional Court, no. 900 of 2013." in page


def test_an_excerpt_is_counted_only_while_its_judgment_rules_on_it(residual, admin, client_of):
    strike_down(f"dell'art. 2 {VENETO}", residual)
    paste(client_of(admin), "1. La caccia è libera.")
    confirm(client_of(admin))
    decide(open_units(residual).get(), admin, "hunting")
    for revision, (article, count) in enumerate([(3, 0), (2, 1)]):
        ruling = f"dichiara l'illegittimità costituzionale dell'art. {article} {VENETO}."
        correct_judgment(judgment=residual.judgments.get(), revision=revision, by=admin, ruling=ruling)
        assert len(counted(residual, admin)) == count


def test_one_judgment_under_two_ids_is_listed_once(residual):
    add_judgments(line(), line(id="sent-900"), index=residual)
    add_judgments(line(id="900/2013"), line(901), index=residual)
    assert [judgment.key[-8:] for judgment in residual.judgments.order_by("pk")] == ["2013:900", "2013:901"]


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
