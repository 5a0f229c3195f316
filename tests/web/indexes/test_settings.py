import re

import lxml.html
import pytest
from django.core.files.storage import default_storage

from legalindex.accounts.models import Role
from legalindex.audit.models import AuditEntry
from legalindex.importing.models import Upload
from legalindex.indexing.models import Decision
from legalindex.jobs.models import Job
from legalindex.legislation.models import Code, Import
from legalindex.topics.models import Index, Membership
from tests.library import UNFILED, add_codes, decide, make_index, make_user, run_jobs, unit

PAGE, CALL = "/indexes/environment/manage/settings/", "/api/indexes/environment/settings/"
DELETIONS = ["/admin/delete-index/environment/", "/api/delete-index/environment/"]


def test_an_empty_index_can_change_what_it_files(admin, client_of):
    make_index(codes=())
    assert client_of(admin).post(PAGE, {"title": "Environment", "unit": "code"}).status_code == 302
    index = Index.objects.get()
    add_codes(UNFILED, index=index)
    assert index.units.get().article_id is None


def test_one_with_legislation_cannot(index, admin, client_of, api_of):
    assert client_of(admin).post(PAGE, {"title": "Renamed", "unit": "code"}).status_code == 302
    refused = api_of(admin).patch(CALL, {"unit": "code"})
    assert refused.status_code == 400 and "no legislation" in refused.json()["detail"]
    assert Index.objects.values_list("title", "unit").get() == ("Renamed", "article")


@pytest.fixture(params=DELETIONS)
def delete(request, client_of, api_of):
    caller = api_of if request.param.startswith("/api/") else client_of
    return lambda user, **form: caller(user).post(request.param, form)


def test_an_index_without_decisions_is_deleted_and_its_codes_stay(
    admin, client_of, delete, django_capture_on_commit_callbacks
):
    index, other = make_index(codes=[UNFILED]), make_index("other", codes=[UNFILED])
    assert not run_jobs()
    client_of(admin).post("/indexes/environment/manage/import-topics/", {"text": "Noise"})
    models = [version.file.name for version in index.model_versions.all()]
    assert Upload.objects.exists() and models and all(map(default_storage.exists, models))

    delete(admin)
    delete(admin, confirm=False)
    assert Index.objects.count() == 2
    with django_capture_on_commit_callbacks(execute=True):
        assert delete(admin, confirm=True).status_code in (204, 302)

    assert list(Index.objects.all()) == [other] and other.units.exists()
    assert Code.objects.get().articles.exists()
    assert not any(map(default_storage.exists, models))
    assert not any(rows.objects.filter(index_id=index.pk).exists() for rows in (Job, Import, Upload, AuditEntry))
    entry = AuditEntry.objects.get(action="deleted an index")
    assert entry.made_by == admin and "environment" in entry.subject
    assert not run_jobs()
    pages = [source.get_absolute_url() for source in Import.objects.all()]
    assert {client_of(admin).get(page).status_code for page in ["/", "/admin/imports/", *pages]} == {200}


def test_an_index_with_a_decision_stays(admin, expert, delete):
    index = make_index(codes=[UNFILED])
    decide(unit(index, "chimneys", 1), expert, "air")
    assert b"holds decisions" in delete(admin, confirm=True).content
    assert Decision.objects.get().unit.index == index


def test_an_admin_of_the_index_alone_cannot_delete_it(db, client_of, delete):
    index, user = make_index(codes=()), make_user(Role.VISITOR)
    Membership.objects.create(index=index, user=user, role=Role.ADMIN)
    assert b"delete-index" not in client_of(user).get(PAGE).content
    assert delete(user, confirm=True).status_code == 403
    assert Index.objects.exists()


def test_an_index_of_whole_codes_does_not_speak_of_articles(admin, client_of):
    index = make_index(unit="code", codes=[UNFILED])
    decide(index.units.get(), admin, "air")
    assert not run_jobs()
    pages = "compare/ manage/ manage/review/ manage/support/ manage/learning/ review/ review/inbox/ review/report/"
    pages += " review/double-review/ tree/health/ tree/health/topics/?kind=thin tree/topics/air/ tree/topics/air/split/"
    said = {}
    for page in pages.split():
        text = lxml.html.fromstring(client_of(admin).get(f"/indexes/environment/{page}").content).find(".//main")
        said[page] = re.findall(r".{0,40}\b[Aa]rticle.{0,40}", text.text_content())
    assert {page: words for page, words in said.items() if words} == {}


def test_the_form_for_a_new_index_makes_one_when_sent_twice(admin, client_of):
    for _twice in range(2):
        client_of(admin).post("/admin/new-index/", {"title": "Harbours", "unit": "article"})
    assert Index.objects.filter(title="Harbours").count() == 1
