import json
from importlib import import_module

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError

from legalindex.administration.indexes import start_residual_index
from legalindex.exporting.registry import Scope, download
from legalindex.importing.fetching.models import Retrieval
from legalindex.importing.fetching.services import fetch_codes
from legalindex.importing.models import Upload
from legalindex.importing.reversals import reverse_import
from legalindex.indexing.filing.texts import text_of
from legalindex.indexing.queue.next_unit import open_units
from legalindex.jobs.models import Job
from legalindex.jobs.running import finish_upgrade
from legalindex.judgments.extraction import provisions_typed
from legalindex.judgments.models import Judgment, RuledProvision
from legalindex.legislation.models import Code, Edition, Import
from tests.judgments.rulings import REGIONAL_LAW, RULING, STATE_LAW, STATE_VERSIONS, WHOLE, add_judgments, line
from tests.library import decide, run_jobs
from tests.sources.stand_in import italian_act

pytestmark = pytest.mark.django_db
PAGE, API = "/judgments/ECLI:IT:COST:2013:900/", "/api/judgments/ECLI:IT:COST:2013:900/"


def exported():
    return [json.loads(row) for row in download("judgments", "", Scope()).pieces]


@pytest.fixture
def residual(admin, sources):
    sources.italian[STATE_LAW] = dict(STATE_VERSIONS)
    index = start_residual_index(by=admin)
    add_judgments(line(), index=index)
    return index


def test_the_export_has_the_decisions_and_a_second_import_changes_nothing():
    add_judgments(line(), line(901, "La Corte rinvia."))
    rows = list(RuledProvision.objects.values())
    assert "New or changed: 0" in add_judgments(line())[0] and list(RuledProvision.objects.values()) == rows
    first, second = exported()[0]["decisions"]
    regional = {"source_type": "legge regionale", "number": "901", "year": 2012, "region": "Veneto"}
    assert first == {
        "type": "unconstitutional",
        "objects": [regional | {"article": "2", "paragraph": "1"}],
        "parameters": [],
    }
    assert [parameter["article"] for parameter in second["parameters"]] == ["117", "118"]
    assert Judgment.objects.get(number=901).problem == "no_decision"


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"year": 2013, "region": "Veneto", "outcome": "unconstitutional"}, 1),
        ({"parameter": "art. 117"}, 1),
        ({"parameter": "3"}, 0),
        ({"region": "Veneto", "outcome": "unfounded"}, 0),
        ({"year": 2012}, 0),
    ],
)
def test_filters_hold_of_one_decision(expert, client_of, query, found):
    add_judgments(line())
    assert len(client_of(expert).get("/judgments/", query).context["rows"]) == found


def test_only_a_ruling_is_ever_published(admin, api_of, client):
    add_judgments(line(ruling="", text=WHOLE), line(901, "", text="La parte privata Riservata, e null'altro."))
    assert client.get(PAGE).status_code == 404
    assert api_of(admin).post("/api/judgments/publish/", {"published": True}).json() == {"changed": 1}
    for address in [PAGE, API, "/judgments/", "/api/judgments/", f"{PAGE}ruling/", "/search/?q=parte+privata"]:
        assert "Riservata" not in client.get(address).text
    assert "Regione Veneto" in client.get(PAGE).text


def test_a_shown_citation_reads_back_as_itself():
    add_judgments(line(), line(901, RULING.replace("117 e", "117, secondo comma, lettere e) e s), e")))
    assert exported()[1]["decisions"][1]["parameters"][0]["letters"] == ["e", "s"]
    assert "art. 117, comma 2, lettere e), s), Costituzione" in map(str, RuledProvision.objects.all())
    for row in RuledProvision.objects.all():
        (typed,) = provisions_typed(str(row), row.role)
        assert (str(typed), typed.lookup) == (str(row), row.lookup)


def test_a_correction_survives_an_import_and_a_stale_one_is_refused(expert, api_of):
    add_judgments(line())
    api = api_of(expert)
    decision = {"id": api.get(API).json()["decisions"][0]["id"], "outcome": "moot", "parameters": ["art. 3 Cost."]}

    def correct(citation):
        return api.post(f"{API}correct/", {"revision": 0, "decisions": [decision | {"objects": [citation]}]})

    assert "was not understood" in correct("the hunting law").json()["detail"]
    assert correct("art. 5 della legge n. 7 del 1999").status_code == 200
    assert "after you opened it" in correct("art. 6 della legge n. 7 del 1999").json()["detail"]
    assert "an expert has checked it" in add_judgments(line(ruling=RULING.replace("901", "902")))[1]
    corrected = exported()[0]["decisions"][0]
    assert (corrected["type"], corrected["objects"][0]["article"], corrected["parameters"][0]["article"]) == (
        "moot",
        "5",
        "3",
    )


def test_an_object_is_queued_as_it_stood_when_it_was_judged(residual, admin, api_of, client_of):
    api = api_of(admin)
    assert len(api.get("/api/judgments/wanted-acts/").json()["results"]) == 2 and len(residual.topics.all()) == 24
    api.post("/api/judgments/wanted-acts/")
    assert not run_jobs()
    (unit,) = open_units(residual)
    assert text_of(unit) == "2. Gli alberghi e i campeggi sono strutture ricettive del turismo."
    assert api.post(f"/api/indexes/{residual.slug}/next/").json()["shortlist"][0]["id"] == "tourism"
    assert "Gli alberghi e i campeggi" in client_of(admin).get(unit.get_absolute_url(), follow=True).text
    today = client_of(admin).get(f"/articles/{unit.article_id}/", follow=True).text
    assert "Testo del tutto nuovo" in today and "no. 900 of 2013" in today
    assert [act["region"] for act in api.get("/api/judgments/wanted-acts/").json()["results"]] == ["Veneto"]


def test_a_later_text_is_not_taken_for_the_judged_one(residual):
    fetch_codes([STATE_LAW])
    assert not open_units(residual).exists()


def test_a_pasted_regional_law_is_queued_and_can_be_reversed(residual, admin, client_of):
    pages, wanted = client_of(admin), RuledProvision.objects.get(region="Veneto")
    pages.post(f"/admin/judgments/wanted/{wanted.pk}/", {"text": REGIONAL_LAW, "on": "2013-07-03"})
    assert not run_jobs()
    pages.post(Upload.objects.get().get_absolute_url())
    assert not run_jobs()
    (unit,) = open_units(residual)
    assert (unit.code.jurisdiction, text_of(unit)[:12]) == ("Veneto", "1. La caccia")
    pages.post(f"{Import.objects.latest('pk').get_absolute_url()}reverse/")
    assert not run_jobs() and not Code.objects.exists() and RuledProvision.objects.get(region="Veneto").code is None


def test_removing_a_judgment_keeps_what_was_filed(residual, admin, api_of):
    add_judgments(line(901, RULING.replace("art. 1, comma 2,", "art. 2")), index=residual)
    api_of(admin).post("/api/judgments/wanted-acts/")
    assert not run_jobs()
    filed = decide(open_units(residual).get(placement__number="1"), admin, "tourism").unit
    for number in (900, 901):
        assert api_of(admin).delete(f"/api/judgments/ECLI:IT:COST:2013:{number}/").status_code == 204
    assert list(residual.units.filter(live=True)) == [filed]
    add_judgments(line(901, RULING.replace("art. 1, comma 2,", "art. 2")), index=residual)
    assert open_units(residual).count() == 1


def test_a_failed_fetch_changes_nothing(sources):
    sources.italian[STATE_LAW] = STATE_VERSIONS
    with pytest.raises(ValidationError, match=r"has no act.*Nothing was imported"):
        fetch_codes([STATE_LAW, "BWBR0000009"])
    assert not Code.objects.exists()


def test_an_amendment_to_a_watched_code_waits_for_confirmation(sources, admin, api_of, client_of):
    api, sources.italian[STATE_LAW] = api_of(admin), dict(STATE_VERSIONS)
    api.post("/api/sources/fetch/", {"acts": ["legge 900/2001"], "on": "2021-01-01"})
    assert not run_jobs() and Retrieval.objects.get().address.endswith("!vig=2021-01-01")
    api.put("/api/sources/watch/", {"code": STATE_LAW, "watched": True})
    assert not run_jobs() and not Upload.objects.exists()
    sources.italian[STATE_LAW]["2022-01-01"] = italian_act(STATE_LAW, "Oggetto.\nTesto emendato.", "Fine.")
    for _ in range(2):
        api.post("/api/sources/watch/")
        assert not run_jobs()
    assert (
        "Amendments to confirm: 1." in Job.objects.filter(kind="watch", state="done").latest("pk").result["messages"][0]
    )
    assert Edition.objects.count() == 1 and "See the amendment" in client_of(admin).get("/admin/sources/").text
    client_of(admin).post(Upload.objects.get().get_absolute_url())
    assert not run_jobs() and Edition.objects.count() == 2 and Retrieval.objects.count() == 2
    reverse_import(source=Upload.objects.get().source, by=admin)
    for _ in range(2):
        api.post("/api/sources/watch/")
        assert not run_jobs()
        assert api.delete(f"/api/uploads/{Upload.objects.get(state='ready').pk}/").status_code == 204


def test_one_ruling_is_published_and_withdrawn_on_its_page(admin, client_of, client):
    add_judgments(line(), line(901))
    for answer, published in [("yes", [900]), ("no", [])]:
        client_of(admin).post(f"/admin{PAGE}publish/", {"publish": answer})
        assert [row["judgment"].number for row in client.get("/judgments/").context["rows"]] == published


def test_a_refused_paste_stays_in_its_form(admin, client_of):
    page = client_of(admin).post("/admin/judgments/add/", {"text": "Dichiara qualcosa."}).text
    assert "does not begin with its number" in page and "Dichiara qualcosa." in page


def test_an_upgrade_reads_the_letters_of_stored_rulings(db):
    cited = "dell'art. 2, comma 1, lettera b), della legge della Regione Veneto 3 marzo 2001, n. 5"
    add_judgments(line() | {"ruling": f"per questi motivi dichiara l'illegittimità costituzionale {cited}."})
    RuledProvision.objects.update(letters="")
    import_module("legalindex.judgments.migrations.0004_read_letters").ask_for_letters(apps, None)
    import_module("legalindex.judgments.migrations.0007_read_kinds").ask_for_kinds(apps, None)
    finish_upgrade()
    assert RuledProvision.objects.get().letters == "b" and not Job.objects.filter(queue="upgrade").exists()
