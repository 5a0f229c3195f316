import docx
from playwright.sync_api import expect

from legalindex.publishing.services import publish_index
from tests.library import article, code, make_index


def test_from_a_question_to_a_downloaded_comparison(admin, page_of):
    def act(place, text, topic):
        return code(place.lower(), [article(1, text, [topic])], jurisdiction=place, date="2020-01-01")

    acts = [
        act("North", "No sewage may enter the water of a river.", "water"),
        act("South", "The water of lakes is protected.", "water"),
        act("East", "No chimney shall emit dark smoke.", "air"),
    ]
    publish_index(index=make_index(codes=acts), published=True, with_codes=True, by=admin)
    page = page_of()
    page.goto("/")
    page.get_by_role("searchbox").first.fill("Which countries protect water?")
    page.keyboard.press("Enter")
    page.wait_for_url("**/search/**")
    page.emulate_media(media="print")
    expect(page.get_by_role("searchbox")).to_have_value("Which countries protect water?")
    page.emulate_media(media="screen")
    page.locator("main").get_by_role("link", name="Water", exact=True).first.click()
    page.get_by_role("link", name="Read side by side").click()
    expect(page.locator(".sides h2")).to_have_text(["North 1", "South 1"])

    page.get_by_text("Choose jurisdictions or acts").click()
    for place in ("East", "South"):
        page.get_by_role("group", name="Jurisdictions").get_by_label(place).check()
    page.get_by_role("button", name="Show these side by side").click()
    expect(page.locator(".sides section").first).to_contain_text("Nothing is filed under this topic")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download for Word").click()

    document = docx.Document(str(download.value.path()))
    heading, provision = (row.cells[0].text for row in document.tables[0].rows)
    assert heading.startswith("South") and "The water of lakes is protected." in provision
    assert "Edition of 1 January 2020" in provision
    assert any(each.text.startswith("East. Nothing is filed") for each in document.paragraphs)
