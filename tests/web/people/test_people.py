import re

import pytest
from django.test import Client

from legalindex.accounts.models import OneTimeLink, Role, Token, User
from legalindex.administration.accounts import add_user, issue_link
from legalindex.audit.models import AuditEntry
from legalindex.indexing.queue.next_unit import open_units
from tests.library import decide, filed_under, make_index, make_user, run_jobs, unit

pytestmark = pytest.mark.django_db
PASSWORD = {"password": "a long and unusual phrase", "again": "a long and unusual phrase"}


def link_in(text):
    return re.search(r"/password/[\w-]+/", text)[0]


def sign_in(client, name, password, address="127.0.0.1"):
    return client.post("/sign-in/", {"username": name, "password": password}, REMOTE_ADDR=address)


def test_the_first_admin_link_works_once(client):
    link = f"/first-admin/{issue_link(purpose=OneTimeLink.Purpose.FIRST_ADMIN)}/"
    assert "too short" in client.post(link, {"name": "first", "password": "x", "again": "x"}).text
    assert client.post(link, {"name": "first", **PASSWORD}).status_code == 302
    assert client.get("/admin/").status_code == 200
    assert Client().post(link, {"name": "second", **PASSWORD}).status_code == 410


def test_an_index_admin_invites_to_that_index_only(index, client_of, client, admin):
    make_index("other")
    manager = make_user(Role.VISITOR)
    client_of(admin).post("/indexes/environment/manage/people/", {"user": manager.pk, "role": Role.ADMIN})
    invited = client_of(manager).post(
        "/indexes/environment/manage/people/invite/", {"name": "new", "role": Role.EXPERT}
    )
    assert client.post(link_in(invited.text), PASSWORD).status_code == 302
    assert client.get("/indexes/environment/").status_code == 200
    assert client.get("/indexes/other/").status_code == 404
    assert client.get("/indexes/environment/manage/").status_code == 403
    assert Client().get(link_in(invited.text)).status_code == 410


def test_deactivating_ends_access_and_keeps_the_decisions(index, admin, expert, client_of, api_of):
    pages, api = client_of(expert), api_of(expert)
    decision = decide(unit(index, "chimneys", 1), expert, "air")
    for active in ["no", "yes"]:
        client_of(admin).post(f"/admin/people/{expert.pk}/", {"role": expert.role, "active": active})
        assert api.post("/api/indexes/environment/next/").status_code == 401
    assert User.objects.get(pk=expert.pk).is_active
    assert pages.get("/indexes/environment/").status_code == 302
    decision.refresh_from_db()
    assert decision.expert == expert and filed_under(decision.unit) == {"air"}
    assert "deactivated a user" in client_of(admin).get("/admin/log/").text


def test_deactivating_frees_open_work(index, admin, expert, api_of):
    for number in (1, 2):
        decide(unit(index, "chimneys", number), admin, "air")
    other = api_of(make_user())
    assert api_of(expert).post("/api/indexes/environment/next/").status_code == 200
    assert other.post("/api/indexes/environment/next/").status_code == 204
    api_of(admin).patch(f"/api/people/{expert.username}/", {"active": False})
    assert other.post("/api/indexes/environment/next/").status_code == 200


def test_one_persons_decisions_go_for_a_second_look(index, admin, expert, client_of):
    doubted = decide(unit(index, "chimneys", 1), expert, "air").unit
    trusted = decide(unit(index, "chimneys", 2), admin, "permits").unit
    client_of(admin).post(f"/indexes/environment/manage/people/{expert.pk}/second-look/")
    assert doubted in open_units(index) and trusted not in open_units(index)
    assert filed_under(doubted) == {"air"}


@pytest.mark.parametrize("change", [{"active": False}, {"role": "expert"}])
def test_the_last_admin_stays(admin, api_of, change):
    answer = api_of(admin).patch(f"/api/people/{admin.username}/", change)
    assert answer.status_code == 400 and "only admin" in answer.json()["detail"]


def test_guessing_is_throttled_without_locking_the_owner_out(client):
    add_user(name="Owner", role=Role.EXPERT, password=PASSWORD["password"])
    assert [sign_in(client, "owner", "wrong").status_code for _ in range(6)] == [200] * 5 + [429]
    assert sign_in(client, "owner", PASSWORD["password"]).status_code == 429
    assert sign_in(client, "owner", PASSWORD["password"], "127.0.0.2").status_code == 302


def test_wrong_passwords_are_logged_but_never_an_unknown_name(client):
    add_user(name="Owner", role=Role.EXPERT, password=PASSWORD["password"])
    for name in ["owner"] * 7 + [PASSWORD["password"]]:
        sign_in(client, name, "wrong")
    refused = AuditEntry.objects.filter(action="refused a sign-in")
    assert [entry.subject for entry in refused] == ["Owner (127.0.0.1)"] * 5


def test_deactivating_takes_a_second_step_and_coming_back_takes_a_link(admin, page_of):
    person, page = add_user(name="owner", role=Role.EXPERT, password=PASSWORD["password"]), page_of(admin)
    page.goto(f"/admin/people/{person.pk}/")
    confirm, lack = page.get_by_role("button", name="Deactivate"), page.get_by_text("has no password")
    assert not confirm.is_visible() and not lack.is_visible()
    page.get_by_text("Deactivate…").click()
    confirm.click()
    page.get_by_role("button", name="Reactivate").click()
    lack.wait_for()


def test_a_reset_goes_by_mail_and_hides_who_has_an_account(client, settings, mailoutbox, client_of):
    settings.SENDS_MAIL, settings.SITE_URL = True, "https://index.example"
    user = add_user(name="owner", role=Role.EXPERT, email="owner@index.example")
    earlier = client_of(user)
    answers = [client.post("/password/", {"email": f"{who}@index.example"}) for who in ("OWNER", "nobody")]
    assert [answer.status_code for answer in answers] == [302, 302] and not run_jobs()
    (mail,) = mailoutbox
    assert client.post(link_in(mail.body), PASSWORD).status_code == 302
    assert sign_in(Client(), "owner", PASSWORD["password"]).status_code == 302
    assert earlier.get("/account/tokens/").status_code == 302


def test_changing_a_password_needs_the_current_one(client_of):
    pages = client_of(add_user(name="owner", role=Role.READER, password="the one from before"))
    assert "current password is wrong" in pages.post("/account/password/", {"current": "no", **PASSWORD}).text
    assert pages.post("/account/password/", {"current": "the one from before", **PASSWORD}).status_code == 302
    assert pages.get("/account/tokens/").status_code == 200


def test_a_token_is_shown_once_stored_hashed_and_revocable(expert, client_of, client):
    pages = client_of(expert)
    key = re.search(r"<code>(\w+)</code>", pages.post("/account/tokens/", {"name": "script"}).text)[1]
    assert key not in str([*Token.objects.values(), *AuditEntry.objects.values()]) + pages.get("/account/tokens/").text
    headers = {"Authorization": f"Token {key}"}
    (token,) = client.get("/api/tokens/", headers=headers).json()["results"]
    assert client_of(make_user()).post(f"/account/tokens/{token['id']}/revoke/").status_code == 404
    pages.post(f"/account/tokens/{token['id']}/revoke/")
    assert client.get("/api/tokens/", headers=headers).json()["code"] == "authentication_failed"
