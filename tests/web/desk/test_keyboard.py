"""The desk in Chromium, by keyboard alone."""

import re

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from legalindex.indexing.filing.parts import parts_of
from legalindex.indexing.models import Assignment
from legalindex.indexing.queue.inbox import open_referrals
from tests.installation import wait_until
from tests.library import add_codes, article, code, filed_under, make_index, make_user, unit
from tests.reviewing import THREE_PARAGRAPHS, set_review, suggest

DESK = "/indexes/environment/review/"


@pytest.fixture
def units(transactional_db):
    texts = ["Dark smoke is banned.", "Apply for a permit.", "Ash is waste.", "Appeal to a court.", THREE_PARAGRAPHS]
    articles = [article(at, text, path=[f"Chapter {1 + at // 4}"]) for at, text in enumerate(texts, 1)]
    index = make_index(codes=[code("fuel", articles)])
    found = [unit(index, "fuel", number) for number in range(1, 6)]
    for at, (each, topic) in enumerate(zip(found, ["air", "permits", "waste", "appeals", "air"], strict=True)):
        suggest(each, topic, priority=1 - at / 10, words=["smoke"])
    return found


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def shows(page, title):
    expect(page.locator("#desk h1")).to_have_text(title)
    expect(page.locator("#desk h1")).to_be_focused()
    page.wait_for_function("() => !document.querySelector('.htmx-request, .htmx-settling')")


def tab_to(page, locator):
    for _ in range(80):
        press(page, "Tab")
        if locator.evaluate("element => element === document.activeElement"):
            return
    raise AssertionError("the keyboard cannot reach it")


def test_deciding(units, expert, page_of):
    page = page_of(expert)
    page.goto(DESK)
    shows(page, "Article 1")
    expect(page.locator("mark.reason")).to_have_text("smoke")
    press(page, "?")
    expect(page.get_by_role("dialog")).to_be_visible()
    press(page, "Escape", "1", "2")
    expect(page.locator("mark.reason")).to_have_count(0)
    press(page, "Enter")
    shows(page, "Article 2")
    assert filed_under(units[0]) == {"water"}

    press(page, "u")
    shows(page, "Article 1")
    assert filed_under(units[0]) == set()
    press(page, "/")
    page.keyboard.type("PROC pen\n")
    shows(page, "Article 1")
    press(page, "Enter")
    shows(page, "Article 2")
    assert filed_under(units[0]) == {"water", "penalties"}

    press(page, "n")
    shows(page, "Article 3")
    press(page, "f")
    page.keyboard.type("Is ash a fuel?\n")
    shows(page, "Article 4")
    press(page, "p")
    page.keyboard.type("Courts\n")
    shows(page, "Article 5")
    press(page, "x")
    shows(page, "Article 5, paragraph 1")
    press(page, "s")
    expect(page.locator("#status")).to_contain_text("Sent to the inbox")
    assert units[1].decisions.get().topics == [] and parts_of(units[4]).count() == 3
    assert [referral.kind for referral in open_referrals(units[0].index)] == ["flagged", "proposed", "skipped"]

    page.goto(f"{DESK}inbox/")
    tab_to(page, page.get_by_role("link", name="Article 3"))
    press(page, "Enter")
    shows(page, "Article 3")
    expect(page.get_by_text("Is ash a fuel?")).to_be_visible()
    press(page, "Enter")
    expect(page.get_by_role("heading", name="Inbox")).to_be_visible()
    assert filed_under(units[2]) == {"waste"}


def test_a_held_key_and_a_failed_save_never_pass_for_decisions(units, expert, page_of, client_of):
    page = page_of(expert)
    page.goto(DESK)
    shows(page, "Article 1")
    page.keyboard.down("Enter")
    shows(page, "Article 2")
    for _ in range(5):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")

    press(page, "2")
    page.context.set_offline(True)
    press(page, "Enter")
    expect(page.locator("#failure")).to_contain_text("did not answer")
    page.context.set_offline(False)
    Session.objects.all().delete()
    press(page, "Enter")
    expect(page.locator("#failure")).to_contain_text("no longer signed in")
    assert expert.decisions.count() == 1

    session = client_of(expert).cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": page.url.split("/indexes")[0]}])
    press(page, "Enter")
    shows(page, "Article 3")
    expect(page.locator("#failure")).to_be_hidden()
    assert filed_under(units[1]) == {"permits", "water"} and expert.decisions.count() == 2


def test_choosing_the_queue_and_browsing_the_tree_in_a_spot_check(units, expert, page_of):
    page = page_of(expert)
    page.goto(DESK)
    shows(page, "Article 1")
    press(page, "q")
    expect(page.get_by_label("Most informative first")).to_be_focused()
    press(page, "ArrowUp", "Enter")
    expect(page.locator(".deciding legend")).to_have_text("Spot check")
    expect(page.locator("#desk h1")).to_be_focused()
    press(page, "/")
    expect(page.locator("#found [aria-selected]")).to_contain_text("Environmental media")
    press(page, "ArrowDown", "Enter")
    expect(page.locator("#found [aria-selected]")).to_contain_text("Permits")
    press(page, "ArrowDown", "Enter")
    expect(page.locator("#shortlist :checked")).to_have_value("penalties")
    press(page, "Enter")
    expect(page.locator("#status")).to_contain_text("Penalties")
    assert expert.decisions.get().mode == "audit"


def test_a_whole_code(units, expert, page_of):
    page = page_of(expert)
    page.goto(f"{DESK}codes/fuel/")
    expect(page.locator("#selected")).to_have_text("(0)")
    press(page, "a", "j", "2", "Enter")
    expect(page.locator("#status")).to_contain_text("Saved 3 decisions")
    assert [filed_under(each) for each in units] == [{"air"}, {"permits", "water"}, {"waste"}, set(), set()]
    press(page, "u")
    expect(page.locator("#status")).to_contain_text("Undid 3 decisions")
    assert not any(map(filed_under, units))

    expect(page.locator(f"#unit-{units[0].pk} [name=units]")).to_be_focused()
    expect(page.locator(f"#unit-{units[1].pk} .offer:has(:checked) b")).to_have_text(["Permits", "Water"])

    press(page, "j", "j", "j", "Space", "j", "Space", "0", "/")
    page.keyboard.type("penal\n")
    expect(page.locator(".offer:has(:checked)", has_text="Penalties")).to_have_count(2)
    press(page, "Enter")
    expect(page.locator("#status")).to_contain_text("Saved 2 decisions")
    assert [filed_under(each) for each in units[2:]] == [set(), {"penalties"}, {"penalties"}]


def test_keys_typed_while_a_request_is_on_its_way_take_effect_in_order(units, expert, page_of):
    page = page_of(expert)
    page.goto(DESK)
    shows(page, "Article 1")
    held = []
    page.route(re.compile("/topics/|/decide/"), lambda route: held.append(route))
    page.keyboard.type("/penal\n\n")
    # Playwright reports a request only while it is being called.
    wait_until(lambda: page.wait_for_timeout(10) or held, 20)
    page.unroute_all()
    shows(page, "Article 2")
    assert filed_under(units[0]) == {"air", "penalties"}

    page.route("**/decide/", lambda route: held.append(route))
    # The second Enter would accept an article unseen, and the letters of the word are not commands.
    page.keyboard.type("\n\n/penalties\n\n")
    page.unroute_all()
    shows(page, "Article 4")
    assert [filed_under(each) for each in units[1:4]] == [{"permits"}, {"waste", "penalties"}, set()]


def test_a_chapter_with_sections_is_selected_whole(units, expert, page_of):
    paths = [["One"], ["One", "A"], ["One", "A"], ["One", "B"], ["Two", "A"]]
    add_codes(code("ash", [article(at, "Ash.", path=path) for at, path in enumerate(paths, 1)]), index=units[0].index)
    page = page_of(expert)
    page.goto(f"{DESK}codes/ash/")
    expect(page.locator("#selected")).to_have_text("(0)")
    press(page, "j", "a")
    expect(page.locator("#selected")).to_have_text("(2)")
    press(page, "w")
    expect(page.locator("#selected")).to_have_text("(4)")
    page.get_by_label("One", exact=True).uncheck()
    expect(page.locator("#selected")).to_have_text("(0)")


def test_a_team(units, expert, admin, page_of):
    index = units[0].index
    set_review(index, double_percent=100)
    add_codes(code("soot", [article(1, "Soot is waste.")]), index=index)
    first, second, boss = page_of(expert), page_of(make_user()), page_of(admin)
    boss.goto(f"{DESK}codes/soot/assign/")
    tab_to(boss, boss.get_by_label(admin.username))
    press(boss, "Space", "Enter")
    expect(boss.get_by_text(f"Assigned to {admin.username}")).to_be_visible()
    assert Assignment.objects.get().expert == admin

    first.goto(DESK)
    shows(first, "Article 1")
    second.goto(DESK)
    shows(second, "Article 2")
    press(first, "2", "Enter")
    shows(first, "Article 3")
    press(second, "s")
    shows(second, "Article 1")
    expect(second.locator("#shortlist :checked")).to_have_value("air")
    press(second, "Enter")
    expect(second.locator("#status")).to_contain_text("waits for a ruling")

    boss.goto(f"{DESK}double-review/")
    tab_to(boss, boss.get_by_role("link", name="Article 1"))
    press(boss, "Enter")
    shows(boss, "Article 1")
    press(boss, "1", "Enter")
    expect(boss.get_by_text("No disagreement waits")).to_be_visible()
    assert filed_under(units[0]) == {"air", "water"}
    boss.goto(f"{DESK}units/{units[0].pk}/")
    shows(boss, "Article 1")
    press(boss, "h")
    expect(boss.locator("ol .badge")).to_have_text(["Stands", "Second answer", "First answer"])
