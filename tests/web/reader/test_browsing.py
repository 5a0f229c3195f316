import re

from playwright.sync_api import expect

from legalindex.web.reader import topics


def test_from_a_topic_into_another_code_and_back_by_cited_by(published, page_of, monkeypatch):
    monkeypatch.setattr(topics, "TOPICS_DRAWN", 4)
    page = page_of(permissions=["clipboard-read", "clipboard-write"])
    page.goto("/indexes/environment/")
    page.locator("summary", has_text="Subtopics of Environmental media").click()
    page.get_by_role("link", name="Waste").click()
    page.get_by_role("link", name="Article 1 Ships").click()
    title, preview = page.get_by_role("heading", level=1), page.get_by_role("tooltip")
    expect(title).to_have_text("Article 1 Ships")

    link = page.locator(".law a[data-preview]").first
    link.hover()
    expect(preview).to_contain_text("punished by a fine")
    page.keyboard.press("Escape")
    expect(preview).to_be_hidden()
    page.mouse.move(0, 0)
    page.locator("#p2 .marker").focus()
    page.keyboard.press("Tab")
    expect(preview).to_contain_text("Rivers Act")
    page.keyboard.press("Enter")
    expect(title).to_have_text("Article 3")
    expect(page.locator(".crumbs")).to_contain_text("Rivers Act")

    page.locator("#cited-by").get_by_role("link", name="Article 1 Ships").click()
    expect(title).to_have_text("Article 1 Ships")
    page.locator("#p2 .marker").click()
    page.get_by_role("button", name="Copy citation").click()
    expect(page.locator("#copied")).to_have_text("Copied.")
    copied = page.evaluate("() => navigator.clipboard.readText()")
    assert re.fullmatch(r"Article 1\(2\), Harbours Act\. Edition of 1 January 2020\. \S+/\?edition=\d+#p2", copied)


def test_reading_and_searching_work_on_a_phone_without_scripts(published, page_of):
    page = page_of(java_script_enabled=False, viewport={"width": 360, "height": 700})
    page.goto("/codes/rivers/")
    page.get_by_role("button", name="Menu").click()
    page.get_by_role("searchbox", name="Search the legislation").fill("ship")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Article 1 Ships").click()
    page.get_by_text("Contents", exact=True).click()
    page.get_by_role("link", name="2 Masters").first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Article 2 Masters")
