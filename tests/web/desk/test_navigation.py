import pytest
from lxml import html
from playwright.sync_api import expect

from legalindex.indexing.models import Doubt
from legalindex.publishing.identity import change_identity
from tests.library import FILED, UNFILED, add_codes, article, code, decide, make_user, run_jobs, unit
from tests.reviewing import set_review

DESK = "/indexes/environment/review/"
RARE = {"Adjudication", "Doubts", "Amendments"}


def test_rare_tabs_show_only_while_they_have_something(index, expert, client_of):
    client = client_of(expert)

    def tabs(page="mine/"):
        return RARE & set(html.fromstring(client.get(DESK + page).text).xpath("//nav[@aria-label='Review']/a/text()"))

    assert tabs() == set()
    assert tabs("doubts/") == {"Doubts"}
    citing = unit(index, "chimneys", 3)
    Doubt.objects.create(decision=decide(citing, expert, "penalties"), index=index, strength=1, suggestions=[])
    assert tabs() == {"Doubts"}
    add_codes(UNFILED | {"provisions": [article(1, "No chimney shall emit any smoke."), *UNFILED["provisions"][1:]]})
    assert tabs() == {"Doubts", "Amendments"}
    decide(citing, expert, "penalties", "air")
    assert tabs() == set()
    set_review(index, double_percent=100)
    for person in (expert, make_user()):
        decide(unit(index, "chimneys", 2), person, "permits")
        assert tabs() == {"Adjudication"}


@pytest.mark.django_db(transaction=True)
def test_a_phone_shows_the_article_with_its_shortlist_and_the_whole_status(index, admin, expert, page_of):
    change_identity(by=admin, name="Office of the Parliamentary Counsel for Environmental and Planning Law")
    heading = "Discharges of sewage into rivers, lakes and canals"
    add_codes(code("long", [article(n, "No sewage in a river.\n" * 60, heading=heading) for n in (1, 2)]), index=index)
    set_review(index, audit_percent=0)
    assert not run_jobs()
    page = page_of(expert, viewport={"width": 360, "height": 740})
    page.goto(f"{DESK}?code=long")
    assert page.locator("main").bounding_box()["y"] < 740 / 6
    for part in ("#desk h1", "#shortlist .offer >> nth=4", "#accept"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.9)
    page.locator("#shortlist input").first.check()
    page.locator("#accept").click()
    assert page.locator("#status .said").evaluate("(said) => said.scrollWidth <= said.clientWidth")

    page.set_viewport_size({"width": 1000, "height": 740})
    assert page.locator(".masthead").bounding_box()["height"] < 60
    page.set_viewport_size({"width": 360, "height": 740})
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    page.get_by_role("button", name="Menu").click()
    expect(page.get_by_role("button", name="Search", exact=True)).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(("heading", "shown"), [("Discharges", False), ("Discharges of sewage", True)])
def test_a_recheck_repeats_the_heading_only_if_it_changed(index, expert, client_of, heading, shown):
    amended = article(1, "No person shall discharge sewage into a river, canal or lake.", heading=heading)
    add_codes(FILED | {"provisions": [amended, *FILED["provisions"][1:]]})
    page = html.fromstring(client_of(expert).get(f"{DESK}units/{unit(index, 'rivers', 1).pk}/").text)
    assert ("Discharges" in page.find_class("difference")[0].text_content()) == shown
