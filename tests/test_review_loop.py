import json
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from classifier.choices import METHODS
from tests.faults import Caller
from tests.installation import Installation, wait_until


def test_an_expert_files_two_articles_and_the_worker_learns(installation, new_page):
    with installation.serving("--demo") as site:

        def suggestions():
            return site.run("export", "suggestions", "--index", "demo")

        def shown():
            return page.locator("#desk h1").inner_text()

        page = new_page(base_url=site.address)
        page.goto(site.server.stdout.readline().split()[-1])
        before = {(row["code"], row["article"]): row for row in map(json.loads, wait_until(suggestions).splitlines())}
        page.get_by_role("link", name="Review").click()
        expect(page.locator("#desk h1")).to_be_focused()

        if not page.locator("#shortlist input:checked").count():
            page.keyboard.press("1")
        accepted, accepted_topic = shown(), page.locator("#shortlist input:checked").first.input_value()
        page.keyboard.press("Enter")
        expect(page.locator("#desk h1")).not_to_have_text(accepted)

        corrected = shown()
        for number, box in enumerate(page.locator("#shortlist input").all(), 1):
            if box.is_checked():
                page.keyboard.press(str(number))
        page.keyboard.press("/")
        page.keyboard.type("water quality standards")
        expect(page.locator("#found [aria-selected]")).to_have_attribute("data-topic", "water-quality")
        page.keyboard.press("Enter")
        expect(page.locator("#desk h1")).to_be_focused()
        page.keyboard.press("Enter")
        expect(page.locator("#desk h1")).not_to_have_text(corrected)

        def retrained():
            rows = map(json.loads, suggestions().splitlines())
            return any(row != before.get((row["code"], row["article"]), row) for row in rows)

        wait_until(retrained)
        for topic, title in [(accepted_topic, accepted), ("water-quality", corrected)]:
            page.goto(f"/indexes/demo/topics/{topic}/")
            expect(page.get_by_role("link", name=title).first).to_be_visible()


def test_an_evaluation_has_a_worker_of_its_own_under_serve(tmp_path):
    with Installation(tmp_path, database_url="", broker_url="") as site, site.serving("--demo"):
        admin = Caller(site.port, site.run("add_user", "lawyer", "--role", "admin", "--token").strip())

        def state(kind):
            return site.query(f"SELECT state FROM jobs_job WHERE kind = '{kind}' ORDER BY id DESC")[0][0]

        endless = {"methods": list(METHODS), "split": "both", "folds": 20, "without_titles": True}
        assert admin.call("POST", "/api/indexes/demo/evaluations/", endless)[0] == 202
        wait_until(lambda: state("evaluate") == "running")
        assert admin.call("POST", "/api/uploads/", {"text": "Article 1\nNo smoke.", "title": "Smoke Act"})[0] == 202
        wait_until(lambda: state("read-upload") == "done")
        assert state("evaluate") == "running"


def test_a_decision_waits_for_sqlites_one_writer_and_the_desk_says_so(tmp_path, new_page):
    with Installation(tmp_path, database_url="", broker_url="") as site, site.serving("--demo"):
        page = new_page(base_url=site.address)
        page.goto(site.server.stdout.readline().split()[-1])
        page.goto("/indexes/demo/review/")
        expect(page.locator("#desk h1")).to_be_focused()
        with closing(sqlite3.connect(tmp_path / "legalindex.sqlite3", timeout=60)) as importing:
            importing.execute("BEGIN IMMEDIATE")
            page.keyboard.press("n")
            expect(page.locator("#slow")).to_contain_text("Still saving")
        expect(page.locator("#status")).to_contain_text("Saved")
        expect(page.locator("#slow")).to_be_empty()
        assert site.query("SELECT COUNT(*) FROM indexing_decision WHERE origin = 'expert'") == [(1,)]
