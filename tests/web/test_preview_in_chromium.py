from playwright.sync_api import expect

from legalindex.legislation.models import Code
from tests.amending import edition_of_rivers, published_index
from tests.importing.test_questions import send
from tests.importing.test_uploads import work
from tests.library import jsonl

TEXT = "Bells Act\nArticle 1\nA heading only.\nRule 1 Bells\nBells ring.\nRule 2 Hours\nAt noon.\nArticle 1\nAnother."


def test_a_misread_text_is_divided_again_and_keeps_its_typed_title(admin, page_of):
    page = page_of(admin)
    page.goto("/admin/import-codes/")
    page.get_by_label("Or paste the text of one act").fill(TEXT)
    page.get_by_role("button", name="preview").click()
    page.wait_for_url("**/uploads/**")
    work()
    expect(page.get_by_text("This file was probably misread.")).to_be_visible()
    page.get_by_role("link", name="Show how its articles begin").click()
    page.get_by_role("listitem").filter(has_text="Rule 2").get_by_role("button").click()
    page.get_by_role("link", name="Article 2 Hours").click()
    page.get_by_label("Heading", exact=False).first.fill("Times")
    page.get_by_role("button", name="Save them").click()
    page.get_by_label("Title").fill("Chimes Act")
    page.get_by_role("button", name="Go on to confirm the import").click()
    with page.expect_navigation():
        page.get_by_role("button", name="Import 1 act").click()
    work()
    assert Code.objects.get().title == "Chimes Act"


def test_a_day_that_was_typed_but_not_saved_is_not_dropped(admin, page_of):
    published_index(admin)
    page = page_of(admin, java_script_enabled=False)
    page.goto(send(jsonl(edition_of_rivers(date=None)), "rivers.jsonl", admin).get_absolute_url())
    page.get_by_label("From which day").fill("2099-01-01")
    page.get_by_role("button", name="Import 1 act").click()
    expect(page.get_by_label("Publish editions that are not yet in force now")).to_be_visible()
