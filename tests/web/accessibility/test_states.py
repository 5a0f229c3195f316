"""What appears only after a key, a form or a fault: reached by keyboard, inspected, and checked for its focus."""

import pytest
from playwright.sync_api import expect

from legalindex.backups.services import request_backup
from legalindex.learning.tree_health import request_check
from tests.library import add_codes, run_jobs, unit
from tests.reviewing import many, suggest
from tests.web.accessibility.inspection import NARROW

AT = "/indexes/environment"


@pytest.fixture
def page(index, admin, inspector, page_of):
    yield inspector.watch(page_of(admin))
    assert inspector.faults == []


@pytest.fixture
def after(page, inspector):
    def press(*keys, shows, focus=None):
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator(shows).first).to_be_visible()
        expect(page.locator(focus or shows).first).to_be_focused()
        inspector.inspect(page, f"after {' '.join(keys)}")

    return press


def test_the_inspector_sees_each_kind_of_fault(db, inspector, page_of, live_server):
    page = inspector.watch(page_of())
    page.goto("/")
    other_host = live_server.url.replace("localhost", "127.0.0.1")
    page.locator("main").evaluate(
        """(main, host) => {
          main.innerHTML = `<button></button><p>Words</p><img alt="" src="${host}/static/icon.svg">`;
          Object.assign(main.children[1].style, { color: "#111", width: "400px" });
        }""",
        other_host,
    )
    inspector.inspect(page)
    for fault in ("light) button-name", "dark) color-contrast", "px too wide", "logged", f"asked for {other_host}"):
        assert fault in "\n".join(inspector.faults)


def test_the_desk(index, page, after):
    for number in (1, 2, 3):
        suggest(unit(index, "chimneys", number), "air", words=["smoke"])
    page.goto(f"{AT}/review/units/{unit(index, 'chimneys', 1).pk}/?order=reading")
    after("?", shows="#help", focus="#help button")
    after("Escape", "/", shows="#found [aria-selected]", focus="#find")
    after(*"zzz", shows="#found [aria-disabled]", focus="#find")
    after("Escape", "f", shows="#flag-comment")
    after("Escape", "p", shows="#proposal-label")
    after("Escape", "q", shows=".queue :checked")
    after("Escape", "1", "Enter", shows="#failure", focus="#desk h1")
    after("1", "Enter", shows="#undo", focus="#desk h1")

    page.goto(f"{AT}/review/codes/chimneys/")
    after("Space", "/", *"wat", shows="#found :text('Water')", focus="#find")
    after("Escape", "?", shows="#help", focus="#help button")


def test_the_tree_editor(index, admin, page, after, inspector):
    page.goto(f"{AT}/tree/topics/air/")
    after("m", shows="#other")
    after("ArrowDown", "ArrowDown", "Enter", shows="#effects", focus="#pane .primary")
    after("Escape", shows="[data-key=e]", focus="#topics [aria-selected]")
    after("e", shows="#id_label")
    after("Space", "Enter", shows="#pane .error", focus="#pane .error")
    page.get_by_label("Name", exact=True).fill("Smoke")
    after("Enter", shows=".done", focus="#topics [aria-selected]")
    page.keyboard.press("/")
    expect(page.locator("#find")).to_be_focused()
    after(*"wa", shows=".choices a", focus="#find")

    request_check(index=index, by=admin)
    page.goto(f"{AT}/tree/health/")
    inspector.inspect(page, "waiting")


def test_previews_and_menus(page, after):
    page.goto("/codes/chimneys/articles/art-3/")
    page.locator(".law a[data-preview]").focus()
    after("Shift+Tab", "Tab", shows="#preview", focus=".law a[data-preview]")
    page.locator(".masthead summary").focus()
    after("Enter", "Tab", shows=".masthead .menu a")
    # The inspection's narrow screen folds the menu away, which takes the focus out of it.
    page.locator(".masthead .menu a").first.press("Escape")
    expect(page.locator(".masthead .menu:not([open]) summary")).to_be_focused()


def test_forms_that_are_refused_or_answered(page, after, inspector, settings):
    page.goto(f"{AT}/manage/evaluations/")
    for box in page.locator("[name=methods]").all():
        box.uncheck()
    after("Enter", shows=".error:visible")
    page.goto(f"{AT}/manage/import-codes/")
    page.get_by_label("Title of the pasted act").focus()
    after("Enter", shows=".error:visible")
    page.goto("/sign-in/")
    # Autofocus comes with the first paint, which a busy machine may put after the first key.
    expect(page.get_by_label("User name")).to_be_focused()
    after("x", "Tab", "x", "Enter", shows=".error:visible")

    for address, shown in [("/admin/people/invite/", "#link"), ("/account/tokens/", ".success code")]:
        page.goto(address)
        page.locator("main [name=name]").fill("someone")
        page.keyboard.press("Enter")
        page.wait_for_selector(shown)
        inspector.inspect(page, "sent")
    settings.SENDS_MAIL = True
    page.goto("/password/")
    inspector.inspect(page)
    page.context.clear_cookies(name="csrftoken")
    page.get_by_label("E-mail").fill("someone@example.org")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading")).to_have_text("This form has expired")
    inspector.inspect(page, "expired")


def test_a_fault_is_explained_in_the_readers_language(db, inspector, page_of, monkeypatch):
    monkeypatch.setattr("legalindex.web.people.signing_in.password_link", None)
    page = inspector.watch(page_of(locale="it"))
    assert page.goto("/password/secret/").status == 500
    expect(page.locator("html[lang=it] a")).to_have_text("Vai alla pagina iniziale")
    inspector.inspect(page)
    assert inspector.faults == []


def test_watching_work_keeps_the_focus_and_then_goes_on(admin, page):
    page.goto(f"/jobs/{request_backup(by=admin).pk}/")
    page.get_by_role("button", name="Stop this work").focus()
    with page.expect_response("**/jobs/**"):
        pass
    expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)
    expect(page.get_by_role("button", name="Stop this work")).to_be_focused()
    assert not run_jobs()
    expect(page.get_by_role("heading", level=1)).to_have_text("Backups")


def test_the_focus_is_never_under_the_bar_of_a_whole_code(index, admin, page_of):
    add_codes(many("fuel", 12), index=index)
    page = page_of(admin, viewport=NARROW, locale="it")
    page.goto(f"{AT}/review/codes/fuel/")
    page.locator(".row .open").last.focus()
    for _ in range(20):
        page.keyboard.press("Shift+Tab")
        bar = page.locator(".selection-bar").bounding_box()
        assert page.locator(":focus").bounding_box()["y"] >= bar["y"] + bar["height"]
