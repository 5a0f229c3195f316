import re
import uuid

import pytest
from playwright.sync_api import expect

from legalindex.indexing.queue.inbox import refer
from legalindex.web.tree import editor
from tests.library import filed_under, run_jobs, unit
from tests.topics.editing import outline

TREE = "/indexes/environment/tree/"


def test_each_kind_of_edit_is_made_and_undone_in_the_browser(index, admin, page_of):
    page, before = page_of(admin), outline(index)
    keys = page.keyboard

    def row(key):
        return page.locator(f'#topics [data-topic="{key}"]')

    def press(key, then):
        keys.press(key)
        expect(page.locator(then)).to_be_focused()

    def made(said, on):
        expect(page.locator(".done")).to_contain_text(said)
        expect(page.locator(".editor :focus")).to_be_visible()
        assert outline(index) != before
        keys.press("u")
        expect(page.locator(".done")).to_contain_text(f"Undone: {said}")
        expect(row(on)).to_be_focused()
        assert outline(index) == before

    def confirm(effect):
        expect(page.locator("#effects")).to_contain_text(effect)
        expect(page.locator("#pane button.primary")).to_be_focused()
        keys.press("Enter")

    def choose(key, query):
        press(key, "#other")
        keys.type(query)
        keys.press("Enter")

    page.goto(TREE)
    row("media").focus()
    keys.press("ArrowRight")
    expect(row("water")).to_be_visible()
    press("ArrowDown", '#topics [data-topic="water"]')

    press("e", "#id_label")
    keys.type("Waters")
    keys.press("Enter")
    made('Renamed "Water" to "Waters"', "water")

    press("e", "#id_label")
    page.get_by_label("Scope note").fill("All that is wet")
    page.get_by_label("Other names").fill("Aqua\nSeas")
    page.get_by_role("button", name="Save").click()
    made('Edited "Water"', "water")

    choose("l", "penal")
    confirm("No filing changes")
    made('Edited "Water"', "water")

    press("a", "#id_label")
    expect(page.locator("#effects")).to_contain_text("2 texts go to the experts")
    keys.type("Seas")
    keys.press("Enter")
    made('Added "Seas" under "Water"', "water")

    keys.press("Alt+ArrowDown")
    made('Changed the place of "Water"', "water")

    choose("m", "proced")
    confirm("“Water” goes under “Procedure”")
    made('Moved "Water" under "Procedure"', "water")

    row("water").get_by_role("link").drag_to(row("procedure").locator("> div"))
    confirm("“Water” goes under “Procedure”")
    made('Moved "Water" under "Procedure"', "water")

    row("water").get_by_role("link").drag_to(row("waste").locator("> div"), target_position={"x": 60, "y": 27})
    confirm("Only its place")
    made('Changed the place of "Water"', "water")

    choose("g", "air")
    confirm("2 texts follow by themselves")
    made('Merged "Water" into "Air"', "water")

    press("s", "#id_parts")
    keys.type("Rivers\nLakes: still water")
    page.get_by_role("button", name="Split").click()
    made('Split "Water" into "Rivers; Lakes"', "water")

    keys.press("r")
    confirm("2 texts go to the experts")
    expect(page.get_by_role("link", name="To refile 2")).to_be_visible()
    page.get_by_role("link", name="Restore").click()
    confirm("2 texts no longer need refiling")
    expect(page.locator(".done")).to_contain_text('Restored "Water"')
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".done")).to_contain_text('Undone: Restored "Water"')
    page.get_by_role("link", name="Log", exact=True).click()
    page.get_by_role("listitem").filter(has_text=re.compile(r'^\s*Retired "Water"')).get_by_role("link").click()
    confirm("1 topic comes back")
    expect(row("water")).to_be_focused()
    assert outline(index) == before

    keys.press("ArrowLeft")
    keys.press("d")
    confirm("“Air” goes to the top")
    made('Dissolved the branch "Environmental media"', "media")

    press("/", "#find")
    keys.type("appe")
    keys.press("Enter")
    expect(row("appeals")).to_be_focused()


def test_a_long_branch_is_shown_a_window_at_a_time(index, admin, client_of, monkeypatch):
    monkeypatch.setattr(editor, "WINDOW", 2)
    client = client_of(admin)
    assert 'data-more="waste"' in client.get(f"{TREE}branch/?of=media").text
    assert re.findall(r'data-(\w+)="(\w+)"', client.get(f"{TREE}branch/?with=waste").text) == [
        ("more", "water"),
        ("topic", "waste"),
    ]


def test_an_admin_who_was_overtaken_is_warned_and_keeps_their_text(index, admin, client_of):
    client, address = client_of(admin), f"{TREE}topics/air/edit/"
    form = client.get(address).context["form"]
    opened = {name: form[name].value() for name in form.fields}
    client.post(address, opened | {"label": "Atmosphere", "description": "Above us"})
    warned = client.post(address, opened | {"label": "Sky"})
    assert "Someone else has just changed this" in warned.text
    client.post(address, {name: warned.context["form"][name].value() for name in form.fields})
    assert index.topics.filter(key="air", label="Sky", description="Above us").exists()


def test_found_articles_are_filed_under_the_topic_too(index, admin, client_of):
    client, first = client_of(admin), unit(index, "rivers", 1)
    client.post(f"{TREE}add/", {"label": "Sewage"})
    address = client.post(f"{TREE}topics/sewage/articles/").url
    assert not run_jobs()
    assert f'name="unit-{first.pk}"' in client.get(address).text
    client.post(address, {"token": uuid.uuid4(), f"unit-{first.pk}": first.revision})
    assert filed_under(first) == {"water", "sewage"}


def test_an_admin_accepts_a_proposal_under_another_name(index, admin, expert, client_of):
    client, parent = client_of(admin), index.topics.get(key="media")
    refer(
        unit=unit(index, "chimneys", 1), expert=expert, kind="proposed", token=uuid.uuid4(), label="Smog", parent=parent
    )
    address = re.search(r'href="([^"]+/accept/)"', client.get(f"{TREE}proposals/").text)[1]
    assert 'value="Smog"' in client.get(address).text
    client.post(address, {"label": "Smoke"})
    assert index.topic_proposals.get().topic.label == "Smoke"
    assert outline(index)[4][0] == "Environmental media › Smoke"


def test_an_admin_chooses_the_place_of_a_proposal_that_has_none(index, admin, expert, client_of):
    client = client_of(admin)
    refer(unit=unit(index, "chimneys", 1), expert=expert, kind="proposed", token=uuid.uuid4(), label="Smog")
    address = f"{TREE}proposals/{index.topic_proposals.get().pk}/accept/"
    assert f'href="{address}?to=media"' in client.get(address).text
    assert f'href="{address}?to=air"' in client.get(address, {"q": "air"}).text
    client.post(f"{address}?to=media", {"label": "Smog"})
    assert index.topic_proposals.get().topic.parent.key == "media"


def test_only_a_reordering_is_previewed_as_one(index, admin, client_of):
    client = client_of(admin)
    assert "Only its place" not in client.get(f"{TREE}topics/air/edit/").text
    assert "Only its place" in client.get(f"{TREE}topics/air/move/?after=waste").text


def propose(index, expert, number, **fields):
    media = index.topics.get(key="media")
    chimney = unit(index, "chimneys", number)
    made = refer(unit=chimney, expert=expert, kind="proposed", token=uuid.uuid4(), label="Smog", parent=media, **fields)
    return f"{TREE}proposals/{made.proposal.pk}/"


def test_an_accepted_proposal_keeps_its_scope_note(index, admin, expert, client_of, api_of):
    address = propose(index, expert, 1, comment="Smoke and fog together")
    assert client_of(admin).get(f"{address}accept/").context["form"]["description"].value() == "Smoke and fog together"
    added = api_of(admin).post(f"/api{address}accept/", {}, format="json").json()
    assert added["description"] == "Smoke and fog together"


def test_further_proposals_are_pointed_at_the_topic_that_the_first_one_made(index, admin, expert, client_of, api_of):
    client = client_of(admin)
    first, second, third = (propose(index, expert, number) for number in (1, 2, 3))
    client.post(f"{first}accept/", {"label": "Smog"})
    for page in (f"{TREE}proposals/", f"{second}point/"):
        assert f'href="{second}point/?to=smog"' in client.get(page).text
    assert "Use this topic" in client.get(f"{second}point/?to=smog").text
    assert "has subtopics" in client.post(f"{second}point/?to=media", follow=True).text
    client.post(f"{second}point/?to=smog", {"answer": "Added today"})
    assert api_of(admin).post(f"/api{third}point/", {"topic": "smog"}, format="json").status_code == 204
    assert list(index.topic_proposals.values_list("state", "topic__key")) == [("accepted", "smog")] * 3
    assert unit(index, "chimneys", 2).recheck == "returned"


@pytest.mark.parametrize("action", ["accept/", "decline/", "point/?to=air"])
def test_an_admin_is_told_that_a_colleague_answered_a_proposal_first(index, admin, expert, client_of, action):
    client, address = client_of(admin), propose(index, expert, 1)
    client.post(f"{address}accept/", {"label": "Smoke"})
    before = outline(index)
    page = client.post(f"{address}{action}", {"label": "Smog", "answer": "Use Air"}, follow=True)
    assert page.request["PATH_INFO"] == f"{TREE}proposals/"
    assert "already been answered with &quot;Smoke&quot;" in page.text
    assert "not saved: &quot;Use Air&quot;" in page.text
    assert outline(index) == before


def test_names_in_other_languages_are_edited_by_page_and_api(index, admin, client_of, api_of):
    client, address = client_of(admin), f"{TREE}topics/water/edit/"
    api_of(admin).patch("/api/indexes/environment/topics/water/", {"labels": {"fr": "Eau"}}, format="json")
    form = client.get(address).context["form"]
    opened = {name: form[name].value() for name in form.fields}
    assert opened["labels"] == "fr: Eau"
    assert "not a language code" in client.post(address, opened | {"labels": "Nederlands: Water"}).text
    assert "needs a language code" in client.post(address, opened | {"labels": "Eaux"}).text
    client.post(address, opened | {"labels": "fr: Eaux\r\nIT: Acque: dolci"})
    assert index.topics.get(key="water").labels == {"fr": "Eaux", "it": "Acque: dolci"}
    assert "it: Acque: dolci" in client.get(f"{TREE}log/").text


def test_a_refused_undo_links_to_the_edits_in_its_way(index, admin, client_of):
    client = client_of(admin)
    client.post(f"{TREE}topics/water/split/", {"parts": "Rivers\nLakes"})
    client.post(f"{TREE}topics/lakes/move/?to=appeals", {"sure": ""})
    moved, split = index.topic_edits.order_by("-pk")[:2]
    for send in (client.get, client.post):
        assert f'href="{TREE}log/{moved.pk}/undo/"' in send(f"{TREE}log/{split.pk}/undo/").text


def test_found_articles_keep_a_split_topic_unless_one_of_its_parts_is_added(index, admin, client_of):
    client = client_of(admin)
    client.post(f"{TREE}add/", {"label": "Sewage"})
    client.post(f"{TREE}topics/water/split/", {"parts": "Rivers: a discharge into a river\nLakes"})

    def tick(key):
        address, first = client.post(f"{TREE}topics/{key}/articles/").url, unit(index, "rivers", 1)
        assert not run_jobs()
        page = client.get(address).text
        client.post(address, {"token": uuid.uuid4(), f"unit-{first.pk}": first.revision})
        return "will take the place of “Water”" in page, filed_under(first), unit(index, "rivers", 1).recheck

    assert tick("sewage") == (False, {"water", "sewage"}, "tree")
    assert tick("rivers") == (True, {"rivers", "sewage"}, "")
