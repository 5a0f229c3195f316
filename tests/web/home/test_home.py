import uuid
from collections import Counter

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from legalindex.accounts.models import Role
from legalindex.administration.demo import load_demo
from legalindex.importing.models import Upload
from legalindex.indexing.queue.assignments import assign
from legalindex.indexing.queue.inbox import refer
from legalindex.jobs.models import Job
from legalindex.legislation.models import Change, Code, Edition
from legalindex.publishing.services import publish_codes, publish_index
from legalindex.topics.models import Index, Membership
from legalindex.web.home.agenda import agendas_of
from legalindex.web.navigation import Menu, links_in
from tests.library import FILED, add_codes, article, decide, make_index, make_user, unit
from tests.reviewing import set_review


def tasks_of(user, index):
    return [task.text for task in agendas_of(user)[index.pk].tasks]


def test_an_expert_sees_their_own_codes_and_not_those_of_colleagues(index, expert, client_of):
    colleague = make_user()
    assert agendas_of(colleague)[index.pk].waiting == 3
    assign(index=index, code=Code.objects.get(key="chimneys"), experts=[expert])
    html = client_of(expert).get("/").text
    assert "Review: 3 waiting" in html
    assert '?code=chimneys">Assigned to you: Chimneys Act, 3 left' in html
    assert "Nothing is waiting for you" in client_of(colleague).get("/").text


def test_double_review_waits_for_those_who_may_answer(index, expert, admin):
    second, third = make_user(), make_user()
    set_review(index, double_percent=100)
    decide(unit(index, "chimneys", 1), expert, "air")
    assert [agendas_of(user)[index.pk].waiting for user in (expert, second)] == [2, 3]
    decide(unit(index, "chimneys", 1), second, "waste")
    assert tasks_of(expert, index) == tasks_of(second, index) == []
    assert tasks_of(third, index) == tasks_of(admin, index) == ["Rule on 1 disagreement"]


def test_only_admins_are_told_of_proposals_uploads_and_failed_training(index, expert, client_of):
    admin = make_user(Role.READER)
    Membership.objects.create(index=index, user=admin, role=Role.ADMIN)
    refer(unit=unit(index, "chimneys", 1), expert=expert, kind="proposed", label="Smoke", token=uuid.uuid4())
    Upload.objects.create(content="codes", name="a.jsonl", index_id=index.pk, state="ready", created_by=admin)
    Job.objects.create(kind="train", index_id=index.pk, state="failed")
    inbox = "Inbox: 1 to look at"
    assert tasks_of(expert, index) == [inbox]
    for_admin = ["The last training failed. See why", "Confirm 1 upload", "Answer 1 proposal for a topic", inbox]
    assert tasks_of(admin, index) == for_admin
    for task in agendas_of(admin)[index.pk].tasks:
        assert client_of(admin).get(task.url).status_code == 200
    Job.objects.create(kind="train", index_id=index.pk, state="done")
    assert tasks_of(admin, index) == for_admin[1:]


def test_a_new_admin_is_led_from_nothing_to_publishing(admin, client_of):
    assert "Start an index, and give it topics" in client_of(admin).get("/").text
    index = Index.objects.create(slug="environment", title="Environment")
    assert tasks_of(admin, index)[0] == "First, import a topic tree"
    make_index(codes=())
    assert tasks_of(admin, index) == ["Next, add the legislation to file"]
    make_index()
    assert tasks_of(admin, index) == []
    for number in (1, 2, 3):
        decide(unit(index, "chimneys", number), admin, "air")
    assert tasks_of(admin, index) == ["Everything is filed. Publish the index"]


def test_a_visitor_gets_a_way_in_and_no_word_of_the_work(index):
    assert "Looking for a rule?" not in Client().get("/").text
    for model in (Index, Code, Edition):
        model.objects.update(published=True)
    html = Client().get("/").text
    assert "Looking for a rule?" in html
    assert "waiting" not in html


@pytest.mark.parametrize("role", [Role.EXPERT, Role.ADMIN])
def test_more_indexes_take_no_more_queries(index, client_of, role, monkeypatch):
    monkeypatch.setattr("legalindex.web.home.views.INDEXES_WITH_TOPICS", 1)
    user = make_user(role)
    client = client_of(user)

    def queries():
        with CaptureQueriesContext(connection) as made:
            client.get("/")
        return len(made)

    client.get("/")
    before = queries()
    assign(index=make_index("second"), code=Code.objects.get(key="chimneys"), experts=[user])
    assert queries() == before


def test_the_manage_page_has_each_card_once(index, admin, client_of):
    cards = client_of(admin).get(reverse("manage", args=[index.slug])).text.partition('class="section-title"')[2]
    for link in links_in(Menu.MANAGE):
        assert cards.count(f'href="{reverse(link.view, args=[index.slug])}"') == 1


def test_the_top_topics_count_only_what_the_viewer_may_see(index, admin, client_of):
    decide(unit(index, "chimneys", 1), admin, "air")
    publish_index(index=index, published=True, with_codes=True, by=admin)
    publish_codes(codes=Code.objects.filter(key="chimneys"), published=False, by=admin)

    def counts(client):
        [(_index, _agenda, topics)] = client.get("/").context["indexes"]
        return [(top.topic.key, top.count.total, [child.key for child in top.children]) for top in topics]

    assert counts(Client()) == [("procedure", 3, ["permits", "penalties", "appeals"]), ("media", 2, ["water"])]
    assert ("media", 3, ["water", "air"]) in counts(client_of(admin))


def test_the_demo_has_amendments_and_two_jurisdictions(db):
    load_demo()
    assert Code.objects.values("jurisdiction").distinct().count() == 2
    assert Counter(Change.objects.values_list("kind", flat=True)) == {"amended": 9, "new": 1, "repealed": 1}


def test_the_home_page_has_the_recent_changes_of_public_acts(index, admin):
    add_codes(FILED | {"provisions": [article(1, "No sewage.", heading="Outfalls"), *FILED["provisions"][1:]]})
    assert "Outfalls" not in Client().get("/").text
    publish_index(index=index, published=True, with_codes=True, by=admin)
    assert "Article 1 Outfalls" in Client().get("/").text
