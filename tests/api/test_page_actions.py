"""Calls for what the pages do, where no test of a feature makes them."""

import uuid

from django.core.files.uploadedfile import SimpleUploadedFile

from legalindex.accounts.models import Role
from legalindex.administration.accounts import set_password
from legalindex.formats.codes import read_codes
from legalindex.importing.fetching.models import Watch
from legalindex.judgments.models import Judgment
from legalindex.legislation.models import Code, Import
from legalindex.topics.models import Membership
from tests.judgments.rulings import WHOLE, add_judgments, line
from tests.library import add_codes, article, code

INDEX = "/api/indexes/environment/"


def test_changing_a_password_needs_the_current_one(expert, api_of):
    api, change = api_of(expert), {"current": "the phrase of before", "password": "another long phrase"}
    assert api.put("/api/password/", change).status_code == 400
    set_password(user=expert, password=change["current"])
    assert api.put("/api/password/", change).status_code == 204
    expert.refresh_from_db()
    assert expert.check_password(change["password"])


def test_only_an_admin_revokes_the_token_of_another(expert, admin, api_of):
    own, staff = api_of(expert), api_of(admin)
    assert own.delete(f"/api/tokens/{admin.tokens.get().pk}/").status_code == 404
    (token,) = staff.get(f"/api/people/{expert.username}/tokens/").json()["results"]
    assert staff.delete(f"/api/tokens/{token['id']}/").status_code == 204
    assert own.get("/api/tokens/").status_code == 401


def test_a_support_document_comes_as_a_file(index, admin, api_of):
    api, call = api_of(admin), f"{INDEX}support-documents/"
    file = SimpleUploadedFile("smog.txt", b"Smog is smoke and fog.")
    made = api.post(call, {"topic": "air", "file": file}, format="multipart").json()
    assert api.get(f"{call}{made['id']}/").json() == made | {"title": "smog.txt", "text": "Smog is smoke and fog."}
    assert api.post(call, {"topic": "air"}).status_code == 400


def test_a_compared_figure_lists_its_units(index, expert, api_of):
    units = api_of(expert).get(f"{INDEX}comparison/units/?subject=media").json()["results"]
    assert [(unit["code"], unit["article"]) for unit in units] == [("rivers", "art-1"), ("rivers", "art-3")]


def test_a_missing_act_lists_what_cites_it(admin, api_of):
    add_codes(code("farms", [article(1, "See section 1 of the Soil Act 2004."), article(2, "No more.")]))
    api, call = api_of(admin), "/api/references/missing-acts/"
    (act,) = api.get(call).json()["results"]
    assert [row["article"] for row in api.get(f"{call}cited-by/", {"act": act["id"]}).json()["results"]] == ["art-1"]


def test_a_visitor_downloads_a_published_code(index, client):
    assert client.get("/api/code-file/?code=rivers").status_code == 404
    Code.objects.update(published=True)
    for form in ("jsonl", "akn"):
        (read,) = read_codes(client.get(f"/api/code-file/?code=rivers&to={form}").getvalue(), "file")
        assert (read.title, len(read.provisions)) == ("Rivers Act", 4)


def test_one_judgment_is_read_whole_and_published(admin, api_of):
    add_judgments(line(text=WHOLE), line(901))
    api, key = api_of(admin), line()["id"]
    assert api.get(f"/api/judgments/{key}/correct/").json()["text"] == WHOLE
    assert api.post("/api/judgments/publish/", {"id": key, "published": True}).json() == {"changed": 1}
    assert Judgment.objects.get(published=True).key == key


def test_the_inbox_the_imports_and_the_watched_codes_are_listed(index, admin, api_of):
    api = api_of(admin)
    api.post(f"{INDEX}inbox/", {"token": uuid.uuid4(), "code": "chimneys", "article": "art-1", "reason": "skipped"})
    add_codes(code("farms", [article(1, "A rule.")]))
    Watch.objects.create(code=Code.objects.get(key="farms"))
    lists = [f"{INDEX}inbox/?reason=skipped", f"{INDEX}inbox/?reason=flagged", "/api/sources/watch/"]
    lists += ["/api/imports/", "/api/imports/?index=environment"]
    assert [api.get(address).json()["count"] for address in lists] == [1, 0, 1, 3, 2]


def test_a_former_admin_cannot_start_their_stopped_job_again(index, expert, api_of, client_of):
    membership, api = Membership.objects.create(index=index, user=expert, role=Role.ADMIN), api_of(expert)
    job = api.post(f"/api/imports/{Import.objects.latest('pk').pk}/reversal/")["Location"]
    api.post(f"{job}cancel/")
    assert api.post(f"{job}retry/").status_code == 202
    api.post(f"{job}cancel/")
    membership.delete()
    assert api.post(f"{job}retry/").status_code == 403
    assert client_of(expert).post(f"{job.removeprefix('/api')}retry/").status_code == 403
    assert api.get(job).json()["state"] == "cancelled"
