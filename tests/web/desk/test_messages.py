"""What the pages say has happened is what has happened."""

import re
import uuid

import pytest
from django.utils import timezone

from legalindex.importing.reversals import reverse_import
from legalindex.indexing.models import Shortlist
from legalindex.indexing.quality.agreement import waive_second_answers
from legalindex.indexing.quality.progress import report
from legalindex.indexing.queue.inbox import refer, resolve, take_back
from legalindex.indexing.queue.second_looks import send_back
from legalindex.legislation.models import Import
from tests.library import FILED, add_codes, article, code, decide, filed_under, make_user, unit
from tests.reviewing import THREE_PARAGRAPHS, compact, form_in, many, set_review, suggest

DESK = "/indexes/environment/review/"
CODE = f"{DESK}codes/chimneys/"
HTMX = {"HX-Request": "true"}


@pytest.fixture
def units(index):
    found = [unit(index, "chimneys", number) for number in (1, 2)]
    for each in found:
        suggest(each, "air")
    return found


@pytest.fixture
def client(client_of, expert):
    return client_of(expert)


def flag(target, expert, comment="Unclear."):
    return refer(unit=target, expert=expert, kind="flagged", token=uuid.uuid4(), comment=comment)


def answer(client, referral, text):
    return client.post(f"{DESK}inbox/{referral.pk}/resolve/", {"answer": text}, follow=True).text


def selection(client, units, topic="waste"):
    """The address and the fields that file these units, and the address that undoes it."""
    address, fields = form_in(client.get(CODE))
    fields |= {"units": [each.pk for each in units]} | {f"topics-{each.pk}": topic for each in units}
    return address, fields, f"{CODE}undo/{fields['token']}/"


def test_whoever_asked_is_shown_the_answer_as_new_once(units, client, expert, admin, client_of):
    answer(client_of(admin), flag(units[0], expert), "It is about permits.")
    assert "Read 1 new answer" in client.get("/").text
    assert "new answer" not in client_of(admin).get("/").text
    first, later = client.get(f"{DESK}inbox/").text, client.get(f"{DESK}inbox/?answers").text
    assert "It is about permits." in first and ">New</span>" in first
    assert "It is about permits." in later and ">New</span>" not in later
    assert "new answer" not in client.get("/").text


def test_a_late_answer_is_refused_and_its_text_is_kept(units, client, admin):
    referral = flag(units[0], make_user())
    resolve(referral=referral, by=admin, answer="Permits.")
    told = answer(client, referral, "Surely waste.")
    assert "has just answered" in told and "Surely waste." in told and "Permits." in told
    assert "had already answered" in answer(client, referral, "")


def test_an_article_leaves_the_inbox_with_its_last_flag(units, client, admin):
    one, other = flag(units[0], admin, "First doubt"), flag(units[0], admin, "Second doubt")
    told = answer(client, one, "Yes.")
    assert "stays in the inbox" in told and "Second doubt" in told and "First doubt" not in told
    assert "Out of the inbox" in answer(client, other, "No.")


def test_the_history_tells_every_kind_of_event(index, units, client, expert, admin):
    set_review(index, double_percent=100)
    take_back(referral=flag(units[0], expert))
    flag(units[0], expert)
    decide(units[0], expert, "air")
    waive_second_answers(index=index, by=admin)
    send_back(index=index, units=index.units.filter(pk=units[0].pk), by=admin)
    html = client.get(f"{DESK}units/{units[0].pk}/history/").text
    for told in ("Withdrawn on", "A later decision dealt", f"first answer of {expert} stand", "for a second look"):
        assert told in html
    today = timezone.localdate()
    assert {who: work.decisions for who, work in report(index, today, today).by_person.items()} == {expert: 1}


def test_a_file_imported_twice_counts_once_and_its_reversal_is_in_the_history(index, client):
    today = timezone.localdate()
    before = report(index, today, today).imported
    add_codes(FILED, index=index)
    assert report(index, today, today).imported == before > 0
    reverse_import(source=Import.objects.latest("pk"), by=None)
    assert "was reversed" in client.get(f"{DESK}units/{unit(index, 'rivers', 3).pk}/history/").text


def test_undoing_a_step_restores_its_ticks_and_suggestions_and_says_so_once(units, client):
    address, fields, undo = selection(client, units)
    client.post(address, fields, headers=HTMX)
    Shortlist.objects.all().delete()
    html = client.post(undo, headers=HTMX).text
    offered = dict(re.findall(rf'name="topics-{units[0].pk}" value="(\w+)"( checked)?', compact(html)))
    assert "Undid 2 decisions" in html and offered["waste"] and not offered["air"]
    assert "undone already" in client.post(undo, headers=HTMX).text
    assert "saved and then undone" in client.post(address, fields, headers=HTMX).text
    assert not filed_under(units[0])


def test_answers_in_double_review_are_not_called_saved_decisions(index, units, client):
    set_review(index, double_percent=100)
    decide(units[0], make_user(), "waste")
    address, fields, undo = selection(client, units)
    html = client.post(address, fields, headers=HTMX).text
    assert "Saved 1 decision. 1 answer waits" in html and undo not in html
    mine = client.get(f"{DESK}mine/").text
    assert compact(mine).count(">Undo</button>") == 1 and "whole step" not in mine


def test_a_refused_form_leads_back_to_its_page(units, client, admin):
    address, fields, _undo = selection(client, units)
    client.post(address, fields)
    (step,) = re.findall(r'action="([^"]+/undo/[^"]+)"', client.get(f"{DESK}mine/").text)
    decide(units[0], admin, "air")
    told = client.post(step, follow=True)
    assert told.redirect_chain == [(f"{DESK}mine/", 302)] and "decided again since" in told.text
    address, fields = form_in(client.get(DESK))
    told = client.post(address, fields, follow=True)
    assert told.status_code == 200 and "Tick at least one topic" in told.text


def test_joining_twice_says_that_nothing_changed(index, client):
    add_codes(code("fuel", [article(1, THREE_PARAGRAPHS)]), index=index)
    address = f"{DESK}units/{unit(index, 'fuel', 1).pk}/"
    client.post(f"{address}split/")
    assert "Joined again" in client.post(f"{address}join/").text
    assert "nothing changed" in client.post(f"{address}join/").text


def test_a_party_to_a_dispute_is_not_offered_the_ruling(index, units, client, expert, client_of):
    set_review(index, double_percent=100)
    decide(units[0], expert, "air")
    decide(units[0], make_user(), "water")
    address, third = f"{DESK}units/{units[0].pk}/", client_of(make_user())
    for path, offer in [(address, 'id="decision"'), (f"{DESK}double-review/", address), (CODE, "Open it to rule")]:
        html = client.get(path).text
        assert offer not in html and "a colleague must rule" in html
        assert not index.units.filter(leased_to=expert).exists()
        assert offer in third.get(path).text


def test_a_chapter_says_when_it_runs_past_the_page(index, client):
    add_codes(many("long", 61), index=index)
    first, second = (client.get(f"{DESK}codes/long/?page={number}").text for number in (1, 2))
    assert "goes on to the next page" in first and "earlier page" not in first
    assert "starts on an earlier page" in second and "goes on to the next page" not in second
