"""The audit, provisional filing, forecasts, the report and doubts."""

import uuid
from datetime import timedelta

import pytest
from django.utils import timezone

from classifier import corpus
from legalindex.indexing.filing.decisions import Answer, record_batch
from legalindex.indexing.filing.undoing import undo_decision
from legalindex.indexing.models import Decision
from legalindex.indexing.quality.doubts import most_doubted, save_doubts
from legalindex.indexing.quality.progress import progress_of, report
from legalindex.indexing.quality.provisional import file_provisionally, machine_entries
from legalindex.indexing.quality.settings import change_settings, withdraw_provisional
from legalindex.indexing.quality.spot_checks import Rate, live_accuracy
from legalindex.indexing.queue.next_unit import open_units
from legalindex.jobs.models import Job
from legalindex.learning.material import Material
from tests.library import add_codes, decide, filed_under, run_jobs, unit
from tests.reviewing import audit, many, set_review, suggest


@pytest.fixture
def ash(index):
    add_codes(many("ash", 30), index=index)
    units = list(index.units.filter(code__key="ash").order_by("pk"))
    for each in units:
        suggest(each, "air")
    return units


def test_only_audits_count_towards_accuracy(index, expert, ash):
    audit(ash[0], expert, "air")
    audit(ash[1], expert, "waste")
    undo_decision(decision=audit(ash[2], expert, "air"), expert=expert)
    decide(ash[3], expert, "air")
    record_batch(index=index, expert=expert, answers=[Answer(ash[4], ["air"])], token=uuid.uuid4())
    accuracy = live_accuracy(index)
    assert (accuracy.first, accuracy.first_three) == (Rate(1, 2), Rate(2, 2))
    assert accuracy.first.low < 0.1 and accuracy.first.high > 0.9


def test_provisional_filing_runs_only_while_the_audit_supports_it(index, expert, admin, ash):
    smoke, unsure = unit(index, "chimneys", 1), unit(index, "chimneys", 2)
    suggest(smoke, "air", score=0.95)
    suggest(unsure, "permits", score=0.6)
    for each in ash[:8]:
        audit(each, expert, "air")
    file_provisionally(index)
    assert not machine_entries(index).exists()
    change_settings(index=index, by=admin, provisional_percent=95)
    file_provisionally(index)
    assert not machine_entries(index).exists()

    change_settings(index=index, by=admin, provisional_percent=80)
    file_provisionally(index)
    assert list(smoke.entries.values_list("topic__key", "origin")) == [("air", "machine")] and not filed_under(unsure)
    assert smoke in open_units(index)
    assert sum(example.topics is not None for example in Material.of(index).units) == 4 + 8

    suggest(smoke, "waste", score=0.95)
    file_provisionally(index, [smoke.pk])
    assert filed_under(smoke) == {"waste"}
    decide(smoke, expert, "air")
    assert list(smoke.entries.values_list("topic__key", "origin")) == [("air", "expert")]

    for each in ash[8:12]:
        audit(each, expert, "water")
    file_provisionally(index, [])
    assert not machine_entries(index).exists()


def test_a_lucky_audit_files_nothing_that_the_model_gives_less_than_the_chance_asked_for(index, expert, ash):
    set_review(index, provisional_percent=80)
    for each in ash[:9]:
        suggest(each, "air", score=0.6)
    for each in ash[:8]:
        audit(each, expert, "air")
    file_provisionally(index)
    assert (filed_under(ash[8]), filed_under(ash[9])) == (set(), {"air"})


def test_a_new_threshold_reaches_the_whole_index_through_a_job(index, expert, ash):
    set_review(index, provisional_percent=80)
    for each in ash[:8]:
        audit(each, expert, "air")
    Job.objects.all().delete()
    file_provisionally(index, [ash[-1].pk])
    assert machine_entries(index).count() == 1
    assert not run_jobs() and machine_entries(index).count() == 22


def test_withdrawn_entries_do_not_come_back(index, expert, admin, ash):
    smoke = unit(index, "chimneys", 1)
    suggest(smoke, "air")
    for each in ash[:8]:
        audit(each, expert, "air")
    change_settings(index=index, by=admin, provisional_percent=80)
    file_provisionally(index)
    assert withdraw_provisional(index=index, by=admin, code=ash[0].code) == 22
    file_provisionally(index)
    assert [entry.unit for entry in machine_entries(index)] == [smoke]
    assert withdraw_provisional(index=index, by=admin) == 1
    file_provisionally(index)
    assert not machine_entries(index).exists() and filed_under(ash[0]) == {"air"}


def test_the_forecast_follows_the_teams_pace_and_the_report_counts_a_period(index, expert, ash):
    assert progress_of(index, [ash[0].code_id])[ash[0].code_id].minutes is None
    moment = timezone.now() - timedelta(days=3)
    for number, each in enumerate(ash[:20]):
        easy = number % 4
        moment += timedelta(seconds=30 if easy else 270)
        Decision.objects.filter(pk=decide(each, expert, "air" if easy else "waste").pk).update(made_at=moment)
    found = progress_of(index, [ash[0].code_id])[ash[0].code_id]
    assert (found.decided, found.left, found.hard) == (20, 10, 1) and found.minutes in (9, 10)
    today = timezone.localdate()
    week = report(index, today - timedelta(days=7), today)
    assert (week.by_person[expert].acceptance, week.imported) == (Rate(15, 20), 4)
    assert report(index, today, today).total.decisions == 0


def test_a_doubt_ends_when_the_decision_is_confirmed(index, expert):
    def sure_of(topic):
        return corpus.Shortlist((corpus.Suggestion(topic, 0.9),))

    right, doubted = unit(index, "rivers", 1), unit(index, "rivers", 2)
    held_out = {right.pk: sure_of("water"), doubted.pk: sure_of("waste")}
    save_doubts(index, held_out)
    assert [doubt.decision.unit for doubt in most_doubted(index)] == [doubted]
    decide(doubted, expert, "permits")
    assert not most_doubted(index).exists()
    save_doubts(index, held_out)
    assert not most_doubted(index).exists()
