import html
import re
from smtplib import SMTPException
from unittest import mock

import pytest
from django.test import Client

from legalindex.accounts.models import Role, Token, User
from legalindex.administration.accounts import add_user, set_password
from legalindex.administration.invitations import issue_password_link
from legalindex.jobs.models import Job
from legalindex.jobs.services import retry_job
from legalindex.topics.access import role_in
from legalindex.topics.models import Membership
from tests.library import make_user, run_jobs, unit
from tests.web.people.test_people import PASSWORD, link_in, sign_in

pytestmark = pytest.mark.django_db
MEMBERS = "/indexes/environment/manage/people/"


def hidden_in(page):
    fields = re.findall(r'<input type="hidden" name="(token|seen)" value="([^"]*)"', page.text)
    return {name: html.unescape(value) for name, value in fields}


def works(link):
    return Client().get(link).status_code == 200


@pytest.fixture
def mail(settings, mailoutbox):
    settings.SENDS_MAIL, settings.SITE_URL = True, "https://index.example"
    return mailoutbox


@pytest.fixture
def manager(index):
    return Membership.objects.create(index=index, user=make_user(Role.VISITOR), role=Role.ADMIN).user


def test_correcting_an_address_ends_the_invitation_and_sends_another(admin, api_of, mail):
    api_of(admin).post("/api/people/", {"name": "new", "role": "admin", "email": "typo@index.example"})
    assert not run_jobs()
    api_of(admin).patch("/api/people/new/", {"email": "right@index.example"})
    assert not run_jobs()
    assert [(sent.to, works(link_in(sent.body))) for sent in mail] == [
        (["typo@index.example"], False),
        (["right@index.example"], True),
    ]


def test_a_change_of_password_ends_a_reset_link(expert):
    link = issue_password_link(user=expert, by=None)
    set_password(user=expert, password=PASSWORD["password"])
    assert not works(link)


@pytest.mark.parametrize(("before", "tokens"), [("the one from before", 0), (None, 1)], ids=["reset", "invitation"])
def test_a_reset_ends_tokens_and_the_lockout(client, api_of, before, tokens):
    owner = add_user(name="owner", role=Role.EXPERT, password=before)
    api_of(owner)
    assert [sign_in(client, "owner", "wrong").status_code for _ in range(6)][-1] == 429
    client.post(issue_password_link(user=owner, by=None), PASSWORD)
    assert sign_in(Client(), "owner", PASSWORD["password"]).status_code == 302
    assert owner.tokens.count() == tokens


def test_a_role_in_an_index_cannot_pretend_to_lower_one_on_the_site(index, admin, expert, client_of):
    answer = client_of(admin).post(MEMBERS, {"user": expert.pk, "role": Role.READER}, follow=True)
    assert "has the role Expert in every index" in answer.text and "The role is saved" not in answer.text


def test_a_page_left_open_restores_no_role(index, admin, expert, manager, client_of, api_of):
    pages, address = client_of(admin), f"/admin/people/{expert.pk}/"
    form = hidden_in(pages.get(address)) | {"role": Role.EXPERT, "full_name": "Renamed"}
    api_of(admin).patch(f"/api/people/{expert.username}/", {"role": "reader"})
    pages.post(address, form)
    expert.refresh_from_db()
    assert (expert.role, expert.first_name) == (Role.READER, "Renamed")
    assert "Another admin has just changed" in pages.post(address, form | {"role": Role.ADMIN}).text
    Membership.objects.all().delete()
    pages.post(MEMBERS, {"user": manager.pk, "role": Role.ADMIN, "seen": Role.ADMIN})
    assert role_in(manager, index) == Role.VISITOR


def test_the_last_admin_who_can_sign_in_stays(admin, api_of):
    owner = add_user(name="owner", role=Role.ADMIN, password=PASSWORD["password"])
    assert "only admin who can sign in" in api_of(owner).patch("/api/people/owner/", {"role": "expert"}).text


def test_sending_a_form_twice_shows_the_same_secret(index, manager, client_of):
    pages = client_of(manager)
    form = hidden_in(pages.get(f"{MEMBERS}invite/")) | {"name": "new", "role": Role.EXPERT}
    (first,) = {link_in(pages.post(f"{MEMBERS}invite/", form).text) for _twice in range(2)}
    listed = pages.get(MEMBERS)
    again, form = f"{MEMBERS}{User.objects.get(username='new').pk}/invite/", hidden_in(listed)
    (second,) = {link_in(pages.post(again, form).text) for _twice in range(2)}
    assert "Has not signed in yet" in listed.text and (works(first), works(second)) == (False, True)
    form = hidden_in(pages.get("/account/tokens/")) | {"name": "script"}
    (key,) = {re.search(r"<code>(\w+)</code>", pages.post("/account/tokens/", form).text)[1] for _twice in range(2)}
    Token.objects.get().delete()
    assert key not in pages.post("/account/tokens/", form).text and not Token.objects.exists()


def test_an_index_admins_link_opens_nothing_beyond_their_indexes(index, admin, expert, manager, api_of):
    people = "/api/indexes/environment/people/"
    assert api_of(manager).post(f"{people}{expert.username}/password-link/").status_code == 403
    link = link_in(api_of(manager).post(people, {"name": "new", "role": "expert"}).text)
    api_of(admin).patch("/api/people/new/", {"role": "admin"})
    assert Client().post(link, PASSWORD).status_code == 410


def test_a_mail_failure_shows_with_the_person_and_spares_a_link_made_by_hand(admin, client_of, mail):
    pages = client_of(admin)
    pages.post("/admin/people/invite/", {"name": "new", "role": Role.EXPERT, "email": "new@index.example"})
    with mock.patch("legalindex.administration.invitations.send_mail", side_effect=SMTPException("Relay denied")):
        assert run_jobs()
    assert "Relay denied" in pages.get("/admin/people/").text
    by_hand = issue_password_link(user=User.objects.get(username="new"), by=admin)
    retry_job(Job.objects.get(kind="mail-link"))
    assert not run_jobs() and works(by_hand) and works(link_in(mail[0].body))


def test_a_demoted_expert_is_told_so(index, client_of):
    address = f"/indexes/environment/review/units/{unit(index, 'chimneys', 1).pk}/decide/"
    answer = client_of(make_user(Role.READER)).post(address, headers={"HX-Request": "true"})
    assert (answer.status_code, answer["Content-Type"][:10]) == (403, "text/plain") and "Your role" in answer.text


@pytest.mark.parametrize(
    ("words", "language"), [("full name", "en"), ("environment", "en"), ("wijzigde een rol", "nl")]
)
def test_the_audit_log_finds_what_it_shows(index, admin, client_of, words, language):
    User.objects.filter(pk=admin.pk).update(first_name="Full Name")
    pages, member = client_of(admin), make_user(Role.VISITOR)
    pages.post(MEMBERS, {"user": member.pk, "role": Role.READER})
    found = pages.get("/admin/log/", {"q": words}, headers={"Accept-Language": language})
    assert f"{member.username}: reader" in found.text
