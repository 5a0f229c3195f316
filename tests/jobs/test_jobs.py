import re
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError, OperationalError
from django.db.models import QuerySet
from django.utils import timezone

import legalindex
from legalindex.administration.housekeeping import tidy_up
from legalindex.discovery import load_job_handlers
from legalindex.jobs.kinds import HANDLERS, KINDS, LONG, JobKind
from legalindex.jobs.models import Job
from legalindex.jobs.queries import jobs_to_send, stalled_queues
from legalindex.jobs.running import MOST_ATTEMPTS, perform
from legalindex.jobs.services import cancel_job, claim_job, request_job, update_held_job

pytestmark = pytest.mark.django_db
TRIAL = JobKind("trial", "A trial")
FAULTS = {"refusal": ValidationError("Not like this."), "disk": OSError("No space left"), "bug": KeyError("x")}


@TRIAL.handler
def trial(progress, *, fault=None, number=0):
    if fault:
        raise FAULTS[fault]
    return {"messages": [f"Number {number}."]}


def ago(**span):
    return timezone.now() - timedelta(**span)


def performed(job):
    perform(job.pk)
    return Job.objects.get(pk=job.pk)


def test_equal_requests_share_a_job_and_the_earliest_time():
    later = request_job(TRIAL, due_at=ago(hours=-1), number=1)
    assert not jobs_to_send(LONG).exists()
    assert request_job(TRIAL, number=1) == later != request_job(TRIAL, number=2)
    assert later in jobs_to_send(LONG)


def test_a_request_during_a_run_waits_for_it():
    running = claim_job(request_job(TRIAL).pk)
    waiting = request_job(TRIAL)
    assert waiting != running and claim_job(waiting.pk) is None and not jobs_to_send(LONG).exists()
    update_held_job(running, state=Job.State.DONE)
    assert performed(waiting).state == "done"


def test_a_message_that_arrives_twice_runs_once():
    job = performed(performed(request_job(TRIAL, number=7)))
    assert (job.state, job.attempt, job.result) == ("done", 1, {"messages": ["Number 7."]})


def test_a_lost_lease_passes_to_another_worker_and_silences_the_first():
    first = claim_job(request_job(TRIAL).pk)
    assert claim_job(first.pk) is None
    Job.objects.update(lease_until=ago(seconds=1))
    assert first in jobs_to_send(LONG) and claim_job(first.pk).attempt == 2
    assert not update_held_job(first, state=Job.State.FAILED)


def test_a_job_that_keeps_killing_its_worker_fails():
    job = request_job(TRIAL)
    Job.objects.update(attempt=MOST_ATTEMPTS)
    assert "cut off too many times" in performed(job).error


@pytest.mark.parametrize(
    ("fault", "words", "again"), [("refusal", "Not like this.", 0), ("bug", "'x'", 0), ("disk", "No space", 1)]
)
def test_a_failure_is_recorded_and_a_disk_fault_is_tried_again(fault, words, again):
    job = performed(request_job(TRIAL, fault=fault))
    assert job.state == "failed" and words in job.error
    assert Job.objects.filter(state="waiting", due_at__gt=timezone.now()).count() == again


@pytest.mark.django_db(transaction=True)
def test_a_database_outage_does_not_fail_the_job(monkeypatch):
    monkeypatch.setitem(FAULTS, "outage", OperationalError("gone"))
    assert performed(request_job(TRIAL, fault="outage")).state == "running"


def test_the_pages_cancel_and_retry(admin, expert, client_of):
    job, client = request_job(TRIAL, by=admin), client_of(admin)
    assert client_of(expert).post(f"/jobs/{job.pk}/cancel/").status_code == 404
    assert "Cancelled" in client.post(f"/jobs/{job.pk}/cancel/", follow=True).text
    assert performed(job).state == "cancelled"
    client.post(f"/jobs/{job.pk}/retry/")
    assert performed(job).state == "done" and "A trial" in client.get("/jobs/").text


def test_retrying_joins_an_equal_job_that_waits(admin, api_of):
    cancel_job(cancelled := request_job(TRIAL))
    waiting = request_job(TRIAL)
    assert api_of(admin).post(f"/api/jobs/{cancelled.pk}/retry/").json()["id"] == waiting.pk


def test_health_names_a_queue_that_nobody_serves(client):
    request_job(TRIAL)
    assert stalled_queues() == []
    Job.objects.update(due_at=ago(minutes=2))
    assert client.get("/health/").json() == {"status": "ok", "stalled_queues": [LONG]}


def test_old_finished_jobs_are_pruned(admin):
    routine, asked = performed(request_job(TRIAL, number=1)), performed(request_job(TRIAL, by=admin, number=2))
    Job.objects.update(finished_at=ago(days=2))
    tidy_up(None)
    assert list(Job.objects.filter(pk__in=[routine.pk, asked.pk])) == [asked]


def test_a_request_survives_a_rival_whose_job_starts_at_once(monkeypatch):
    create, rivals = QuerySet.create, [IntegrityError("one_open_job_a_key")]

    def overtaken(jobs, **fields):
        if rivals:
            raise rivals.pop()
        return create(jobs, **fields)

    monkeypatch.setattr(QuerySet, "create", overtaken)
    assert request_job(TRIAL).state == "waiting" and not rivals


def test_every_kind_of_job_has_a_handler():
    load_job_handlers()
    assert KINDS.keys() == HANDLERS.keys()


def test_no_migration_imports_live_code():
    migrations = list(Path(legalindex.__file__).parent.rglob("migrations/*.py"))
    live_import = re.compile(r"^\s*(from|import) (legalindex(?!\.\w+\.migrations\.)|classifier)", re.MULTILINE)
    assert migrations and not [file.name for file in migrations if live_import.search(file.read_text())]
