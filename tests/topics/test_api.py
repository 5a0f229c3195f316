import uuid
from urllib.parse import quote

import pytest

from legalindex.indexing.queue.inbox import refer
from tests.library import TOPICS, filed_under, make_index, run_jobs, unit

TOPIC = "/api/indexes/environment/topics/"
TREE = "/api/indexes/environment/tree/"


@pytest.fixture
def api(api_of, admin):
    return api_of(admin)


@pytest.mark.parametrize("key", ["http://eurovoc.europa.eu/100?x=1#y", "01.10", "a/merge", "a/b/", "50% é"])
def test_any_id_can_be_read_renamed_moved_and_merged(api, key):
    make_index(topics=f"{TOPICS}{key},media,Soil,\n")
    address = f"{TOPIC}{quote(key, safe='')}/"
    assert api.patch(address, {"label": "Earth", "parent": "procedure"}).status_code == 200
    assert api.get(address).json()["path"] == ["Procedure", "Earth"]
    assert api.patch(address, {"parent": None}).json()["path"] == ["Earth"]
    assert api.post(f"{address}merge/", {"into": "air"}).status_code == 200
    assert api.get(address).json()["merged_into"] == "air"


def test_refusals(index, api, api_of, expert):
    cycle = api.patch(f"{TOPIC}media/", {"parent": "air"})
    assert (cycle.status_code, "Environmental media › Air" in cycle.json()["detail"]) == (400, True)
    assert api.patch(f"{TOPIC}air/", {"parent": "nothing"}).status_code == 400
    assert api.patch(f"{TOPIC}air/", {"label": ""}).status_code == 400
    assert api.patch(f"{TOPIC}nothing/", {"label": "X"}).status_code == 404
    assert api_of(expert).patch(f"{TOPIC}air/", {"label": "X"}).status_code == 403
    assert api_of(expert).get(f"{TREE}edits/").status_code == 403


def test_every_edit_is_previewed_made_logged_and_undone(index, api):
    def listing():
        return api.get(TOPIC).json()["results"]

    before = listing()
    for call, address, body, to_refile in [
        (api.post, "", {"label": "Seas", "parent": "water", "id": "urn:seas"}, 2),
        (api.patch, "waste/", {"position": 0, "synonyms": ["Refuse"], "see_also": ["air"]}, 0),
        (api.post, "water/split/", {"parts": [{"label": "Rivers"}, {"label": "Lakes"}]}, 2),
        (api.post, "media/dissolve/", {"homes": {"air": "procedure"}}, 0),
        (api.post, "procedure/retire/", None, 3),
    ]:
        assert call(f"{TOPIC}{address}?preview=true", body).json()["to_refile"] == to_refile
        assert listing() == before
        edit = call(f"{TOPIC}{address}", body).json()["edit"]
        assert listing() != before
        assert api.post(f"{TREE}edits/{edit}/undo/").json()["undoes"] == edit
        assert listing() == before
    assert api.get(f"{TREE}edits/").json()["results"][0]["summary"] == 'Undone: Retired "Procedure"'
    assert api.post(f"{TOPIC}urn:seas/restore/").json()["state"] == "live"
    assert [t["id"] for t in api.get(f"{TOPIC}?parent=").json()["results"]] == ["media", "procedure"]
    assert [t["id"] for t in api.get(f"{TOPIC}?q=SEAS").json()["results"]] == ["urn:seas"]


def test_a_new_topic_is_suggested_at_once_and_finds_its_articles(index, api):
    run_jobs()
    api.post(TOPIC, {"label": "Sewage", "description": "Discharge of sewage and sewers"})
    answer = api.post("/api/indexes/environment/suggest/", {"text": "Sewers shall carry all sewage."})
    assert "sewage" in [topic["id"] for topic in answer.json()["topics"][:2]]
    job = api.post(f"{TOPIC}sewage/candidates/")
    assert not run_jobs()
    assert api.get(job["Location"]).json()["result"]["units"][0]["article"] == "art-1"
    assert filed_under(unit(index, "rivers", 1)) == {"water"}


def test_a_proposal_is_answered_once(index, api, expert):
    for number, label in [(1, "Smoke"), (2, "Forms")]:
        refer(unit=unit(index, "chimneys", number), expert=expert, kind="proposed", token=uuid.uuid4(), label=label)
    smoke, forms = (proposal["id"] for proposal in api.get(f"{TREE}proposals/").json()["results"])
    accepted = api.post(f"{TREE}proposals/{smoke}/accept/", {"parent": "media"})
    assert accepted.json()["path"] == ["Environmental media", "Smoke"]
    assert api.post(f"{TREE}proposals/{forms}/decline/", {"answer": "See Permits"}).status_code == 204
    assert api.post(f"{TREE}proposals/{forms}/accept/").status_code == 400
    assert not index.topics.filter(label="Forms").exists()
    assert api.get(f"{TREE}proposals/").json()["count"] == 0
