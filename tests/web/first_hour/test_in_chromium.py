import re

from playwright.sync_api import expect

from legalindex.indexing.models import Unit
from tests.drafting import ACTS
from tests.library import filed_under, jsonl, run_jobs


def test_from_uploaded_acts_without_a_tree_to_an_accepted_shortlist(page_of, admin):
    page = page_of(admin)

    def click(role, name):
        page.get_by_role(role, name=name).first.click()

    def wait_for_the_worker():
        expect(page.locator("progress")).to_be_visible()
        assert not run_jobs()

    page.goto("/")
    click("link", "New index")
    page.locator("[name=title]").fill("Nuisance")
    page.locator("[name=semantic]").uncheck()
    page.locator("[name=title]").press("Enter")
    click("link", "Or add the legislation")
    page.get_by_label("Files").set_input_files({"name": "acts.jsonl", "mimeType": "text/plain", "buffer": jsonl(*ACTS)})
    click("button", "Show the preview")
    wait_for_the_worker()
    click("button", re.compile("^Import"))
    wait_for_the_worker()
    # The page goes on by itself, which would cut short the next visit.
    expect(page.locator("progress")).to_have_count(0)

    page.goto("/")
    click("link", "draft topics from the acts")
    page.get_by_label("How many topics").fill("4")
    click("button", "Draft a tree")
    wait_for_the_worker()
    smoke = page.get_by_role("group", name="Smoke")
    smoke.get_by_text("Examples from about 4 texts").click()
    expect(smoke).to_contain_text("dark smoke from a chimney")
    smoke.get_by_label("Name").fill("Air")
    smoke.get_by_label("Name").press("Enter")
    page.get_by_role("group", name="Appeals").get_by_label("Keep").uncheck()
    click("button", "Add the ticked topics")

    expect(page.locator("h1")).to_have_text("Which belong under “Discharges”?")
    wait_for_the_worker()
    page.get_by_label("No farmer shall discharge sewage").check()
    click("button", "Save and go on")
    expect(page.locator("h1")).to_have_text("Which belong under “Air”?")
    assert not run_jobs()

    click("link", "go to the desk")
    expect(page.locator(".so-far")).to_contain_text("Hard texts come first")
    suggested = page.locator("#shortlist input").first
    suggested.check()
    topic = suggested.input_value()
    click("button", "Accept")
    expect(page.locator("#status")).to_contain_text("Saved")
    assert topic in filed_under(Unit.objects.get(stage=Unit.Stage.SETTLED))
