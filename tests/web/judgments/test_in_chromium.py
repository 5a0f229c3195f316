from playwright.sync_api import expect

from tests.judgments.rulings import REGIONAL_LAW, STATE_LAW, STATE_VERSIONS, WHOLE
from tests.library import run_jobs


def test_from_an_uploaded_judgment_to_the_comparison(sources, admin, page_of):
    sources.italian[STATE_LAW] = STATE_VERSIONS
    page = page_of(admin)

    def press(name, role="button"):
        page.get_by_role(role, name=name).first.click()

    def finish_the_job():
        page.wait_for_url("**/jobs/**")
        assert not run_jobs()
        page.wait_for_url(lambda address: "/jobs/" not in address)

    page.goto("/admin/")
    press("Add judgments", "link")
    press("Make an index of the residual subjects")
    page.get_by_label("Files").set_input_files({"name": "900.txt", "mimeType": "text/plain", "buffer": WHOLE.encode()})
    press("Import")
    finish_the_job()
    expect(page.get_by_role("heading", name="Unconstitutional")).to_be_visible()

    press("Act missing", "link")
    press("Acts that judgments need", "link")
    press("Fetch the most wanted")
    finish_the_job()
    press("Upload or paste", "link")
    page.get_by_label("Or paste the text").fill(REGIONAL_LAW)
    press("Read it and show a preview")
    page.wait_for_url("**/uploads/**")
    with page.expect_navigation():
        press("Import")
    assert not run_jobs()
    press("Acts that judgments need", "link")
    expect(page.get_by_text("No act is missing.")).to_be_visible()

    page.goto("/judgments/ECLI:IT:COST:2013:900/")
    press("File 2 provisions", "link")
    for _ in range(2):
        shown = page.locator("#desk h1").inner_text()
        # The desk ignores a key that comes before its article could have been seen.
        page.wait_for_timeout(500)
        page.locator("#shortlist input").first.check()
        page.keyboard.press("Enter")
        expect(page.locator("#desk h1")).not_to_have_text(shown)

    page.locator(".index-menu summary").click()
    press("Compare", "link")
    expect(page.get_by_role("columnheader")).to_have_text(["All", "Hunting", "Tourism"])
    page.get_by_role("row", name="Veneto").get_by_role("link").last.click()
    expect(page.get_by_role("article")).to_contain_text("Legge della Regione Veneto")
