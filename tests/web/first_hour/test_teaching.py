import uuid

import pytest

from legalindex.indexing.models import Unit
from legalindex.indexing.queue.next_unit import next_unit
from legalindex.learning.suggesting import shortlist_for
from legalindex.learning.teaching import teach_topic
from tests.drafting import ACTS
from tests.library import TOPICS, add_codes, article, code, decide, filed_under, make_index, run_jobs, unit
from tests.reviewing import set_review

AIR = "/indexes/environment/review/teach/topics/air/"


@pytest.fixture
def index(db):
    index = make_index(codes=ACTS)
    assert not run_jobs()
    return index


def ticks(*units, **more):
    return {"token": uuid.uuid4()} | {f"unit-{each.pk}": each.revision for each in units} | more


def teach(index, expert, key, *units):
    seen = {each.pk: None for each in units}
    return teach_topic(index=index, key=key, seen=seen, words=[], expert=expert, token=uuid.uuid4())


def test_ticks_and_key_words_are_saved_once_and_undone_together(index, admin, client_of):
    client, smoke = client_of(admin), unit(index, "farms", 2)
    shown = client.get(AIR).context
    assert {each.placement.number for each, *_rest in shown["units"]} == {"2"}
    assert ("chimney", False) in shown["words"] and ("smoke", False) not in shown["words"]
    form = ticks(smoke, words=["chimney"])
    following = client.post(AIR, form, follow=True)
    assert following.context["topic"].key == "waste" and client.post(AIR, form).status_code == 302
    assert filed_under(smoke) == {"air"} and smoke.decisions.count() == 1
    assert index.topics.get(key="air").description == "Smoke and emissions into the air, chimney"
    for _click in range(2):
        assert client.post(following.context["undo"]).url == AIR
        assert not filed_under(smoke) and "chimney" not in index.topics.get(key="air").description
    assert unit(index, "farms", 2).stage == Unit.Stage.UNDECIDED


def test_a_stale_page_saves_neither_ticks_nor_words(index, admin, expert, client_of):
    smoke = unit(index, "farms", 2)
    form = ticks(smoke, words=["chimney"])
    decide(smoke, expert, "waste")
    assert "after you opened it" in client_of(admin).post(AIR, form).text
    assert filed_under(smoke) == {"waste"} and "chimney" not in index.topics.get(key="air").description


def test_an_expert_cannot_change_a_scope_note(index, expert, client_of):
    assert not client_of(expert).get(AIR).context["words"]
    assert client_of(expert).post(AIR, ticks(words=["chimney"])).status_code == 403


def test_a_ticked_article_comes_last_in_the_queue_until_it_is_decided_whole(index, expert):
    smoke = unit(index, "farms", 2)
    teach(index, expert, "air", smoke)
    teach(index, expert, "penalties", smoke)
    while (waiting := next_unit(index, expert, audits=False)) != smoke:
        decide(waiting, expert, "water")
    assert waiting.recheck == Unit.Recheck.PARTIAL and filed_under(smoke) == {"air", "penalties"}
    assert not index.units.filter(stage=Unit.Stage.UNDECIDED).exists()
    decide(waiting, expert, "air")
    assert next_unit(index, expert) is None


def test_a_tick_drawn_for_double_review_files_nothing_yet(index, expert, api_of):
    set_review(index, double_percent=100)
    address = "/api/indexes/environment/topics/air/teach/"
    likely = api_of(expert).get(address).json()["units"][:1]
    answer = api_of(expert).post(address, {"token": uuid.uuid4(), "units": likely}).json()
    assert answer == {"filed": 0, "in_double_review": 1, "edit": None}
    assert not filed_under(unit(index, likely[0]["code"], 2))


def test_ticks_teach_the_model_a_topic_whose_name_says_nothing(db, expert):
    index = make_index(topics=TOPICS + "x,,Class X,\n", codes=ACTS)
    add_codes(*(code(key, [article(1, "Beehives are registered by the beekeeper.")]) for key in "abc"), index=index)
    assert not run_jobs()

    def best():
        return shortlist_for(unit(index, "c", 1))[0].topic.key

    assert best() != "x"
    teach(index, expert, "x", unit(index, "a", 1), unit(index, "b", 1))
    assert not run_jobs() and best() == "x"


def test_the_desk_says_how_the_suggestions_have_done(index, expert, client_of):
    def desk():
        return " ".join(client_of(expert).get("/indexes/environment/review/").text.split())

    set_review(index, audit_percent=0)
    assert "Hard texts come first" in desk() and "No decision has tested" in desk()
    smoke, appeal = unit(index, "farms", 2), unit(index, "farms", 4)
    decide(smoke, expert, shortlist_for(smoke)[0].topic.key)
    decide(appeal, expert, shortlist_for(appeal)[4].topic.key)
    assert "in 1 of the last 2 decisions" in desk()
