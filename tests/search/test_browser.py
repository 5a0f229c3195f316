from playwright.sync_api import expect

from legalindex.legislation.models import Code
from tests.library import add_codes, article, code, filed_under, unit


def test_an_expert_opens_a_passage_files_it_and_undoes_that(index, expert, page_of):
    filler = "The harbour master keeps a register of the ships that enter the port.\n" * 6
    text = f"{filler}A master who discharges oil in the port is punished by a fine of up to a year's dues."
    add_codes(code("ports", [article(1, text, heading="Duties")]), index=index)
    Code.objects.update(published=True)
    page = page_of(expert)
    page.goto("/search/?q=Who is punished for a dischrage?")
    found = page.locator(".found", has_text="Ports Act")
    expect(found.locator(".law")).to_be_hidden()
    found.get_by_text("Show in context").click()
    expect(found.locator(".law")).to_contain_text("keeps a register")

    page.get_by_role("navigation", name="Narrow down").get_by_role("link", name=index.title, exact=True).click()
    found.get_by_role("checkbox").check()
    page.get_by_label("Add this topic to the ticked results").select_option("penalties")
    page.get_by_role("button", name="File", exact=True).click()
    expect(found.get_by_role("link", name="Penalties")).to_be_visible()
    assert filed_under(unit(index, "ports", 1)) == {"penalties"}
    page.get_by_role("button", name="Undo this filing").click()
    expect(page.get_by_text("Undid 1 decision.")).to_be_visible()
    assert filed_under(unit(index, "ports", 1)) == set()
