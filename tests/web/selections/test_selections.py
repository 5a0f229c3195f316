import uuid

import pytest
from django.test import Client

from legalindex.accounts.models import Role
from legalindex.importing.reversals import reverse_import
from legalindex.legislation.models import Code, Placement
from legalindex.publishing import selections
from legalindex.publishing.models import Selection
from legalindex.topics.services import update_index
from tests.amending import AMENDMENT, SEWAGE, amend, published_index
from tests.library import decide, make_user, unit


@pytest.fixture
def index(admin):
    return published_index(admin)


@pytest.fixture
def items(index):
    appeal = Placement.objects.get(number="4").article_id
    return [f"topic:{index.topics.get(key='water').pk}", f"article:{appeal}"]


def add(client, items, **form):
    form = {"to": "new", "name": "Acme", "key": uuid.uuid4()} | form
    return client.post("/selections/add/", form, query_params={"item": items})


def test_a_visitor_keeps_a_selection_and_shares_it(items, client):
    key = uuid.uuid4()
    address = add(client, items, key=key).url
    assert add(client, items, key=key).url == address and "Acme" in client.get("/selections/").text
    item = Selection.objects.get().items.last().pk
    client.post(f"{address}edit/", {"action": "note", "item": item, "note": "Ask <Legal>", "seen": ""})
    add(client, items, to=Selection.objects.get().token)
    stranger = Client()
    shared = stranger.get(address).text
    assert shared.count("Ask &lt;Legal&gt;") == shared.count("Article 4 Appeal") == 1 and str(key) not in shared
    assert stranger.post(f"{address}edit/", {"action": "delete"}).status_code == 403
    stranger.get(f"/selections/open/{key}/")
    stranger.post(f"{address}edit/", {"action": "delete"})
    assert client.get(address).status_code == 404


def test_a_stale_tab_overwrites_no_note(items, client):
    address = add(client, items).url
    form = {"action": "note", "item": Selection.objects.get().items.last().pk, "seen": ""}
    for note in ("First\r\nline", "First\r\nline", "Second"):
        page = client.post(f"{address}edit/", form | {"note": note}, follow=True).text
        assert ("was not saved" in page) == (note == "Second")
    assert Selection.objects.get().items.last().note == "First\nline"


def test_signing_in_keeps_what_was_selected(items, client, client_of):
    address, user = add(client, items).url, make_user(Role.READER)
    client.force_login(user)
    client.get("/selections/")
    client.logout()
    assert "Acme" in client_of(user).get("/selections/").text
    assert client.post(f"{address}edit/", {"action": "delete"}).status_code == 403


def test_a_link_gives_no_right_to_read(items, index, client, client_of, admin):
    staff = client_of(admin)
    address = add(staff, items).url
    for item in Selection.objects.get().items.all():
        staff.post(f"{address}edit/", {"action": "note", "item": item.pk, "note": "Secret", "seen": ""})
    amend()
    update_index(index=index, published=False)
    Code.objects.update(published=False)
    shown = "".join(client.get(each).text for each in (address, f"{address}changes/", f"/api{address}"))
    assert not [word for word in ("Secret", "Appeal", "Water", "oil") if word in shown]
    assert "Nothing is ticked" in add(client, items).text and "Secret" in staff.get(address).text


def test_changed_since(items, client):
    address = add(client, items).url
    amend()
    assert "There has been 1 change" in client.get(address).text
    assert "Article 3 Appeal" in client.get(address).text, "it follows the renumbering"
    listing = client.get(f"{address}changes/")
    amend([SEWAGE | {"text": "No person shall discharge acid."}, *AMENDMENT[1:]], "2025-01-01")
    client.post(f"{address}edit/", {"action": "checked", "at": listing.context["now"]})
    assert [row["date"] for row in client.get(f"/api{address}changes/").json()["results"]] == ["2025-01-01"]
    assert client.get(f"/api{address}changes/", {"since": "2024-01-01"}).json()["count"] == 2


def test_size_and_rate_are_limited(items, client, monkeypatch):
    monkeypatch.setattr(selections, "MOST_TOPICS", 0)
    assert "Nothing was added" in add(client, items).text and not Selection.objects.exists()
    answers = [client.post("/api/selections/", {"name": "A"}, "application/json").status_code for _ in range(20)]
    assert answers == [201] * 19 + [429]


def test_the_api_needs_the_key_to_change_anything(index, client):
    made = client.post("/api/selections/", {"name": "Acme"}, "application/json").json()
    by_key, by_token = (f"/api/selections/{made[name]}/" for name in ("key", "token"))
    article = {"code": "rivers", "article": "art-2"}
    assert client.post(f"{by_token}items/", article, "application/json").status_code in (401, 403)
    for body in (article, article, {"code": "rivers"}, {"index": "environment", "topic": "air"}):
        items = client.post(f"{by_key}items/", body, "application/json").json()["items"]
    assert [item["title"] for item in items] == ["Air", "Rivers Act", "Article 2 Permits, Rivers Act"]
    client.put(f"{by_key}items/{items[0]['id']}/", {"note": "Yearly"}, "application/json")
    client.delete(f"{by_key}items/{items[1]['id']}/")
    client.patch(by_key, {"name": "Acme Ltd"}, "application/json")
    shared = client.get(by_token).json()
    assert (shared["name"], shared["key"]) == ("Acme Ltd", None)
    assert [item["note"] for item in shared["items"]] == ["Yearly", ""]


def test_a_stale_tab_removes_no_note_that_it_has_not_shown(items, client):
    address, item = add(client, items).url, Selection.objects.get().items.last().pk
    client.post(f"{address}edit/", {"action": "note", "item": item, "note": "Ask Legal", "seen": ""})
    page = client.post(f"{address}edit/", {"action": "remove", "item": item, "seen": ""}, follow=True).text
    assert "was not removed" in page and "Ask Legal" in page
    for _twice in range(2):
        page = client.post(f"{address}edit/", {"action": "remove", "item": item, "seen": "Ask Legal"}, follow=True).text
        assert "Ask Legal" not in page and "was not removed" not in page


def test_a_reversed_import_leaves_the_item_and_its_note(items, client, admin):
    address, selection = add(client, items).url, Selection.objects.get()
    selections.set_note(selection=selection, item_id=selection.items.last().pk, note="Ask Legal")
    reverse_import(source=Code.objects.get().edition.source, by=admin)
    assert not Code.objects.exists()
    page = client.get(address).text
    assert "Article 4 Appeal" in page and "No longer published" in page and "Ask Legal" in page
    assert "Appeal" not in Client().get(address).text
    assert "left out: 1." in client.get("/downloads/", {"what": "selection", "selection": selection.token}).text


def test_a_visitor_with_the_key_sees_no_title_of_a_private_item(items, client, admin):
    address, act = add(client, items).url, Code.objects.get()
    Code.objects.update(published=False)
    selections.add_items(viewer=admin, selection=Selection.objects.get(), targets=[selections.Target("code", act.pk)])
    assert "Rivers" not in client.get(address).text
    reverse_import(source=act.edition.source, by=admin)
    assert client.get(address).text.count("Rivers") == 1, "only the article was public when it was selected"


def test_a_change_that_becomes_news_after_a_check_is_not_passed_over(items, index, expert, client):
    address = add(client, items).url

    def check(**form):
        client.post(f"{address}edit/", {"action": "checked", **form})
        return client.get(address).context["changed"]

    amend()
    Code.objects.update(published=False)
    check()
    Code.objects.update(published=True)
    assert client.get(address).context["changed"] == 1 and check() == 0
    drawn = client.get(f"{address}changes/").context["now"]
    decide(unit(index, "rivers", 9), expert, "water")
    assert check(at=drawn) == 1 and check() == 0
    add(client, [f"code:{Code.objects.get().pk}"], to=Selection.objects.get().token)
    assert client.get(address).context["changed"] == 0, "the repeal came before the act was selected"


def test_a_stale_form_says_that_it_leaves_something_out(items, client):
    Code.objects.update(published=False)
    assert "no longer on the site" in client.get(add(client, items).url).text
