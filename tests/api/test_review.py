import uuid

import pytest

from tests.library import add_codes, article, code, filed_under, make_user, unit
from tests.reviewing import THREE_PARAGRAPHS, set_review, suggest

API = "/api/indexes/environment"
SMOKE = {"code": "chimneys", "article": "art-1"}


@pytest.fixture
def api(index, expert, api_of):
    for number, topic in enumerate(["air", "permits", "penalties"], 1):
        suggest(unit(index, "chimneys", number), topic, priority=1 / number)
    return api_of(expert)


def answer(*topics, **more):
    return SMOKE | {"token": str(uuid.uuid4()), "topics": topics} | more


def test_next_and_decisions_work_through_the_queue(index, api):
    set_review(index, audit_percent=50)
    for _ in range(3):
        shown = api.post(f"{API}/next/").json()
        assert len(shown["shortlist"]) == 5 and shown["text"]
        body = answer(shown["shortlist"][0]["id"], article=shown["article"], revision=shown["revision"])
        assert [api.post(f"{API}/decisions/", body).status_code for _ in "12"] == [201, 200]
    assert api.post(f"{API}/next/").status_code == 204
    assert filed_under(unit(index, "chimneys", 3)) == {"penalties"}
    assert api.get(f"{API}/accuracy/").json()["exact"]["total"] == 0


def test_next_takes_a_scope(api):
    assert api.post(f"{API}/next/", {"topic": "procedure"}).json()["article"] == "art-2"
    assert api.post(f"{API}/next/", {"units": [SMOKE | {"article": "art-3"}]}).json()["article"] == "art-3"
    assert api.post(f"{API}/next/", {"code": "rivers"}).status_code == 204
    assert api.post(f"{API}/next/", {"code": "nonsense"}).status_code == 400


@pytest.mark.parametrize(
    "fault", [{"topics": ["x"]}, {"article": "x"}, {"token": "x"}, {"revision": "x"}, {"part": "9"}]
)
def test_a_bad_decision_is_refused(api, expert, fault):
    assert api.post(f"{API}/decisions/", answer("air") | fault).status_code == 400
    assert not expert.decisions.exists()


def test_undo_batches_and_history(index, api, api_of):
    made = api.post(f"{API}/decisions/", answer("air", note="Plain.")).json()
    assert api_of(make_user()).post(f"{API}/decisions/{made['id']}/undo/").status_code == 404
    api.post(f"{API}/decisions/{made['id']}/undo/")
    undo, decision = api.get(f"{API}/decisions/", SMOKE).json()["results"]
    assert (undo["undoes"], decision["undone_by"], decision["note"]) == (made["id"], undo["id"], "Plain.")
    token = uuid.uuid4()
    api.post(f"{API}/batches/", {"token": token, "decisions": [answer("air"), answer(article="art-2")]})
    units = api.get(f"{API}/units/", {"code": "chimneys"}).json()["results"]
    assert [(row["stage"], row["topics"]) for row in units] == [
        ("settled", ["air"]),
        ("settled", []),
        ("undecided", None),
    ]
    api.post(f"{API}/batches/{token}/undo/")
    assert api.get(f"{API}/progress/").json()["results"][0]["left"] == 3


def test_parts_and_the_inbox(index, api):
    add_codes(code("fuel", [article(1, THREE_PARAGRAPHS)]), index=index)
    long = {"code": "fuel", "article": "art-1"}
    assert [part["part"] for part in api.post(f"{API}/units/split/", long).json()] == ["1", "2", "3"]
    flag = long | {"part": "2", "token": uuid.uuid4(), "reason": "flagged"}
    assert api.post(f"{API}/inbox/", flag).status_code == 400
    api.post(f"{API}/inbox/", flag | {"comment": "Unclear."})
    (referral,) = api.get(f"{API}/inbox/").json()["results"]
    api.post(f"{API}/inbox/{referral['id']}/resolve/", {"answer": "Permits."})
    assert api.post(f"{API}/next/").json()["part"] == "2"
    assert api.post(f"{API}/units/join/", long).status_code == 204


def test_double_review_is_blind_and_people_are_reported_to_admins_only(index, api, api_of, admin, expert):
    boss = api_of(admin)
    assert api.patch(f"{API}/review-settings/", {"double_percent": 100}).status_code == 403
    assert boss.patch(f"{API}/review-settings/", {"double_percent": 100}).json()["audit_percent"] == 5
    assert api.post(f"{API}/decisions/", answer("waste")).json()["binding"] is False
    assert boss.get(f"{API}/decisions/", SMOKE).json()["count"] == 0
    assert boss.get(f"{API}/units/", {"code": "chimneys"}).json()["results"][0]["topics"] is None
    boss.post(f"{API}/decisions/", answer("air"))
    (dispute,) = api.get(f"{API}/disputes/").json()["results"]
    assert (dispute["first"]["topics"], dispute["second"]["topics"]) == (["waste"], ["air"])
    assert api.get(f"{API}/agreement/").json()["pairs"] == 1
    period = {"first": "2000-01-01", "last": "2999-01-01"}
    assert "by_person" not in api.get(f"{API}/report/", period).json()
    assert boss.get(f"{API}/report/", period).json()["by_person"][expert.username]["decisions"] == 1
    boss.put(f"{API}/assignments/", {"code": "chimneys", "experts": [admin.username]})
    assert api.get(f"{API}/assignments/").json()["count"] == 1 and api.post(f"{API}/next/").status_code == 204


def test_whoever_asked_can_read_the_answer(index, expert, api_of):
    asker, colleague = api_of(expert), api_of(make_user())
    flag = {"token": uuid.uuid4(), "code": "chimneys", "article": "art-1", "reason": "flagged", "comment": "Unclear."}
    referral = f"{API}/inbox/{asker.post(f'{API}/inbox/', flag).json()['id']}"
    colleague.post(f"{referral}/resolve/", {"answer": "Permits."})
    (answered,) = asker.get(f"{API}/inbox/answers/").json()["results"]
    assert (answered["answer"], answered["seen_at"], answered["topic"]) == ("Permits.", None, None)
    assert colleague.get(f"{API}/inbox/answers/").json()["results"] == []
    assert colleague.post(f"{referral}/seen/").status_code == 404
    asker.post(f"{referral}/seen/")
    assert asker.get(f"{API}/inbox/answers/").json()["results"][0]["seen_at"]
