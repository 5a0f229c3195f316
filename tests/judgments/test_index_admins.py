"""An admin of one index adds judgments, and gets no more by it than is theirs."""

import re
from datetime import date
from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from legalindex.accounts.models import Role
from legalindex.importing.fetching.services import fetch_codes
from legalindex.importing.judgments import correct_judgment
from legalindex.importing.models import Upload
from legalindex.indexing.filing.texts import text_of
from legalindex.indexing.queue.next_unit import open_units
from legalindex.jobs.models import Job
from legalindex.judgments.models import Judgment
from legalindex.judgments.queries import closed_objects, missing_objects
from legalindex.legislation.access import codes_open_to
from legalindex.legislation.models import Code
from legalindex.topics.models import Membership
from tests.judgments.rulings import REGIONAL_LAW, RULING, STATE_LAW, STATE_VERSIONS, WHOLE, add_judgments, line
from tests.library import jsonl, make_index, make_user, run_jobs

PAGE, CALL = "/indexes/environment/manage/judgments/", "/api/indexes/environment/judgments/"


@pytest.fixture
def own(db, sources):
    sources.italian[STATE_LAW] = dict(STATE_VERSIONS)
    return make_index(codes=())


@pytest.fixture
def local(own):
    return Membership.objects.create(index=own, user=make_user(Role.VISITOR), role=Role.ADMIN).user


def send(api, *lines):
    answer = api.post(CALL, {"files": [SimpleUploadedFile("rulings.jsonl", jsonl(*lines))]}, format="multipart")
    assert not run_jobs()
    return " ".join(Job.objects.get(pk=answer.json()["id"]).result["messages"])


def test_from_a_judgment_to_its_provisions_on_the_desk(own, local, client_of, api_of):
    pages, api = client_of(local), api_of(local)
    add_judgments(line(901, "dichiara l'illegittimità costituzionale dell'art. 7 della legge 1 marzo 1999, n. 777."))
    pages.post(PAGE, {"text": WHOLE})
    assert not run_jobs() and f"{PAGE}wanted/" in pages.get("/").text
    wanted = {act["region"]: act["id"] for act in api.get(f"{CALL}wanted-acts/").json()["results"]}
    assert len(wanted) == 2 and not re.search(r"\b777\b(?!/)", pages.get(f"{PAGE}wanted/").text)
    assert pages.get(f"{PAGE}wanted/{missing_objects().get(number='777').pk}/").status_code == 404

    api.post(f"{CALL}wanted-acts/", {"id": wanted[""]})
    pages.post(f"{PAGE}wanted/{wanted['Veneto']}/", {"text": REGIONAL_LAW, "on": "2013-07-03"})
    pages.post(Upload.objects.get().get_absolute_url())
    assert not run_jobs() and not missing_objects(own)
    first, second = sorted(map(text_of, open_units(own)))
    assert first.startswith("1. La caccia") and "Giunta" not in first and "alberghi" in second


def test_citing_a_private_act_does_not_open_it(own, local, admin, api_of):
    fetch_codes([STATE_LAW], days=[date(2013, 1, 1)])
    assert "in private acts of the library: 1." in send(api_of(local), line())
    assert not codes_open_to(local) and not open_units(own)
    api_of(admin).post("/api/judgments/queue/", {"index": own.slug})
    assert not run_jobs() and open_units(own).get().code == Code.objects.get()


def test_nor_does_a_correction(own, local, api_of):
    fetch_codes([STATE_LAW], days=[date(2013, 1, 1)])
    add_judgments(line(ruling="La Corte rinvia."), index=own)
    correction = {"revision": 0, "ruling": RULING}
    assert api_of(local).post("/api/judgments/ECLI:IT:COST:2013:900/correct/", correction).status_code == 200
    assert closed_objects(own).count() == 1 and not codes_open_to(local)


def draft_arrives():
    """The State's law, as a private act of another index."""
    fetch_codes([STATE_LAW], days=[date(2013, 1, 1)], index=make_index("other", codes=()))


def test_nor_does_citing_an_act_before_it_arrives(own, local, api_of):
    send(api_of(local), line())
    draft_arrives()
    assert closed_objects(own).count() == 1 and not codes_open_to(local)


@pytest.mark.parametrize("site_role", [Role.VISITOR, Role.EXPERT])
@pytest.mark.parametrize("imported_again", [False, True])
def test_nor_does_correcting_it_in_before_it_arrives(own, local, admin, api_of, client_of, site_role, imported_again):
    expert = Membership.objects.create(index=own, user=make_user(site_role, "eva"), role=Role.EXPERT).user
    add_judgments(line(ruling="La Corte rinvia."), index=own)
    correct_judgment(judgment=Judgment.objects.get(), revision=0, ruling=RULING, by=expert)
    if imported_again:
        add_judgments(line(ruling="La Corte rinvia."), index=own)
    draft_arrives()
    assert not codes_open_to(local) and not open_units(own)
    assert f"{own}: Judged provisions that are in private" in client_of(admin).get(reverse("wanted-acts")).text
    api_of(admin).post("/api/judgments/queue/", {"index": own.slug})
    assert not run_jobs() and open_units(own).get().code == Code.objects.get()


def test_nor_does_a_correction_from_before_the_upgrade(own, local):
    add_judgments(line(), index=own)
    Judgment.objects.update(checked_by=local)
    import_module("legalindex.judgments.migrations.0008_confine_corrected").confine_corrected(apps, None)
    draft_arrives()
    assert closed_objects(own).count() == 1 and not codes_open_to(local)


def test_a_check_that_names_no_other_act_holds_nothing_back(own, local):
    add_judgments(line(), index=own)
    correct_judgment(judgment=Judgment.objects.get(), revision=0, ruling=RULING, by=local)
    fetch_codes([STATE_LAW], days=[date(2013, 1, 1)])
    assert open_units(own).get().code == Code.objects.get()


def test_a_file_for_one_index_opens_nothing_to_the_senders_other(own, local, api_of):
    second = Membership.objects.create(index=make_index("second", codes=()), user=local, role=Role.ADMIN).index
    add_judgments(line(ruling="La Corte rinvia."), index=second)
    assert "New or changed: 1" in send(api_of(local), line())
    draft_arrives()
    assert closed_objects(second).count() == 1 and not codes_open_to(local)


def test_the_judgment_of_another_can_be_neither_replaced_nor_read_by_its_id(own, local, api_of):
    add_judgments(line(), index=make_index("other", codes=()))
    api = api_of(local)
    assert "left out" in send(api, line(ruling="La Corte rinvia."), line(901))
    assert [each["number"] for each in api.get("/api/judgments/").json()["results"]] == [901]
    assert "Veneto" in Judgment.objects.get(number=900).ruling
    assert "New or changed: 1" in send(api, line(), line(901, "La Corte rinvia.")) and own.judgments.count() == 2
