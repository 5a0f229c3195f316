"""What files and admins say about an act, and who sees it when."""

import datetime

import pytest
from django.test import Client
from django.utils import timezone

from legalindex.accounts.models import Role
from legalindex.formats.jsonl import code_line
from legalindex.importing.editions import catch_up, edit_catalogue_record, set_repeal
from legalindex.importing.reversals import reverse_import
from legalindex.jobs.models import Job
from legalindex.legislation.models import Code, Edition
from legalindex.legislation.queries import as_parsed
from legalindex.publishing.services import publish_codes, publish_edition
from tests.library import add_codes, article, code, make_user, run_jobs

pytestmark = pytest.mark.django_db
PAGES = ["/codes/dogs/", "/codes/", "/api/codes/", "/api/codes/dogs/", "/search/?q=dogs", "/api/articles/?code=dogs"]


def dogs(term="one year", **more):
    return code("dogs", [article(1, f"A licence for a dog is valid for {term} from the day of its issue.")], **more)


def act():
    return Code.objects.get(key="dogs")


def seen_by_visitors():
    return " ".join(Client().get(page).text for page in PAGES)


@pytest.fixture
def coming(admin):
    add_codes(dogs(date="2020-01-01"))
    publish_codes(codes=Code.objects.all(), published=True, by=admin)
    day = timezone.localdate() + datetime.timedelta(days=30)
    add_codes(dogs("ten years", title="Hounds Act", aliases=["Mutts Act"], date=str(day), repealed="2099-06-01"))
    return Edition.objects.latest("pk")


def test_all_that_a_coming_edition_says_is_as_private_as_it_is(coming, admin):
    for published in (False, True, False):
        publish_edition(edition=coming, published=published, by=admin)
        assert not run_jobs()
        seen = seen_by_visitors()
        assert [secret in seen for secret in ("Hounds", "Mutts", "June 2099", "2099-06")] == [published] * 4
        assert (Client().get(f"/codes/dogs/?edition={coming.pk}").status_code == 200) == published


@pytest.mark.parametrize(
    ("actions", "is_public"),
    [("", True), ("publish wait", True), ("withdraw wait", True), ("withdraw", False), ("publish withdraw", False)],
)
def test_on_its_day_an_edition_is_public_unless_withdrawn(coming, admin, client_of, monkeypatch, actions, is_public):
    pages = client_of(admin)
    for action in actions.split():
        pages.post("/codes/dogs/publish/", {"edition": coming.pk, "action": action})
    assert "ten years" not in seen_by_visitors()
    monkeypatch.setattr(timezone, "localdate", lambda: coming.in_force_from)
    catch_up()
    # From a tab that was left open.
    pages.post("/codes/dogs/publish/", {"edition": coming.pk, "action": "wait"})
    page = Client().get("/codes/dogs/").text
    assert ("ten years" in page, "Mutts Act" in page, "one year" in page) == (is_public, is_public, False)


def test_admins_are_reminded_once_before_the_day(coming, admin, client_of, monkeypatch, settings, mailoutbox):
    settings.SENDS_MAIL = True
    for user in (admin, make_user(Role.EXPERT)):
        user.email = f"{user.username}@example.org"
        user.save()
    assert not run_jobs() and not mailoutbox and "private edition" not in client_of(admin).get("/").text
    monkeypatch.setattr(timezone, "localdate", lambda: coming.in_force_from - datetime.timedelta(days=14))
    for _twice in range(2):
        Job.objects.filter(kind="remind-of-editions").update(due_at=timezone.now(), state=Job.State.WAITING)
        assert not run_jobs()
    assert [(mail.to, "/codes/dogs/publish/" in mail.body) for mail in mailoutbox] == [([admin.email], True)]
    assert "private edition of Dogs Act" in client_of(admin).get("/").text


def test_an_act_that_is_not_yet_in_force_can_be_published(admin):
    add_codes(dogs(date="2099-01-01"), dogs("ten years", date="2100-01-01"))
    publish_codes(codes=Code.objects.all(), published=True, by=admin)
    assert "one year" in seen_by_visitors() and "2100" not in seen_by_visitors()


def test_reversals_in_any_order_leave_what_the_other_files_said():
    add_codes(dogs(jurisdiction="nl"))
    first = add_codes(dogs(aliases=["A"], jurisdiction="be")).source
    second = add_codes(dogs(aliases=["B"], repealed="2020-01-01")).source
    assert add_codes(dogs(aliases=["B"], repealed="2020-01-01")).source is None
    reverse_import(source=first, by=None)
    assert (act().aliases, act().jurisdiction, act().repealed) == (["B"], "nl", True)
    reverse_import(source=second, by=None)
    assert (act().aliases, act().repealed) == ([], False)


def test_what_an_admin_entered_outlasts_later_files():
    add_codes(dogs(repealed="2020-01-01"))
    set_repeal(code=act(), on=None, by=None)
    edit_catalogue_record(code=act(), by=None, title="Dog Licences Act", jurisdiction="Wales")
    add_codes(dogs("two years", jurisdiction="gb", repealed="2020-01-01"))
    assert (act().title, act().jurisdiction, act().repealed) == ("Dog Licences Act", "Wales", False)
    exported = code_line(as_parsed(act()))
    assert add_codes(exported).source is None
    add_codes(exported | {"id": "copy"}, dogs("two years", repealed="2021-01-01"))
    assert (Code.objects.get(key="copy").title, act().repealed) == ("Dog Licences Act", True)


def test_the_catalogue_record_is_edited_shown_and_filtered_by(admin, expert, client_of, api_of):
    add_codes(dogs(), code("cats", [article(1, "Cats roam.")], catalogue={"act_type": "Act", "act_date": "1990-01-01"}))
    pages, address = client_of(admin), "/codes/dogs/record/"
    assert client_of(expert).get(address).status_code == 404
    assert "valid URL" in pages.post(address, {"official_link": "javascript:alert(1)"}).text
    for user, status in ((admin, 200), (expert, 404)):
        record = {"authority": "Town Council"}
        assert api_of(user).patch("/api/catalogue/dogs/", record, format="json").status_code == status
    older_tab = {"authority": "", "initial-authority": "", "title": "Hounds By-law", "initial-title": "Dogs Act"}
    page = pages.post(address, older_tab | {"act_type": "By-law", "act_date": "2001-02-03"}, follow=True).text
    assert all(fact in page for fact in ("Hounds By-law</h1>", "Town Council", "Made on 3 February 2001"))
    for query in ("type=By-law", "year=2001", "authority=Town+Council"):
        assert [each.key for each, _count in pages.get(f"/codes/?{query}").context["codes"]] == ["dogs"]
        assert [each["id"] for each in api_of(admin).get(f"/api/codes/?{query}").json()["results"]] == ["dogs"]
    pages.post(address, {"title": "", "initial-title": "Hounds By-law"})
    assert act().title == "Dogs Act"


def test_an_undated_text_never_takes_the_day_of_its_amendment(admin, client_of):
    add_codes(dogs())
    undated, amendment = Edition.objects.get(), add_codes(dogs("two years", date="2024-05-01")).source
    assert "Edition of 1 May 2024" in client_of(admin).get("/codes/dogs/").text
    page = client_of(admin).get(f"/codes/dogs/?edition={undated.pk}").text
    assert "Edition of an unknown day" in page and "Edition of 1 May 2024" not in page
    reverse_import(source=amendment, by=None)
    assert Edition.objects.get().in_force_from == timezone.localdate()
