from playwright.sync_api import expect

from legalindex.publishing.models import Subscriber
from tests.amending import edition_of_rivers, published_index, run_mail_jobs, send_digests
from tests.library import jsonl, run_jobs
from tests.mailbox import link_in


def test_from_an_uploaded_amendment_to_the_redline_in_a_digest(admin, page_of, mailbox, settings, live_server):
    settings.SITE_URL = live_server.url
    published_index(admin)
    visitor = page_of()
    visitor.goto("/indexes/environment/topics/water/")
    visitor.get_by_role("link", name="Follow this topic").click()
    visitor.get_by_label("Your e-mail address").fill("reader@example.org")
    visitor.get_by_role("button", name="Send me a link").click()
    expect(visitor.get_by_text("A message is on its way")).to_be_visible()
    assert not run_mail_jobs()
    visitor.goto(link_in(mailbox.take()[0], r"/confirm/\S+"))
    visitor.get_by_role("button", name="Confirm").click()
    expect(visitor.get_by_text("Your address is confirmed")).to_be_visible()

    staff = page_of(admin)
    staff.goto("/indexes/environment/manage/import-codes/")
    file = {"name": "rivers.jsonl", "mimeType": "text/plain", "buffer": jsonl(edition_of_rivers())}
    staff.locator("input[type=file]").first.set_input_files(file)
    staff.get_by_role("button", name="preview").click()
    staff.wait_for_url("**/uploads/**")
    assert not run_jobs()
    with staff.expect_navigation():
        staff.get_by_role("button", name="Import").first.click()
    assert not run_jobs() and not send_digests()

    (digest,) = mailbox.take()
    visitor.goto(link_in(digest, r"/changes/\d+/"))
    expect(visitor.locator(".redline del")).to_have_text("sewage")
    expect(visitor.locator(".redline ins")).to_have_text("oil")
    visitor.goto(link_in(digest, "/leave/"))
    expect(visitor.get_by_role("heading", name="You will get no more messages")).to_be_visible()
    assert not Subscriber.objects.exists()
