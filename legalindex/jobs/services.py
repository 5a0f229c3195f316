import hashlib
import json
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import get_language

from legalindex.accounts.models import User
from legalindex.jobs.kinds import QUEUES, JobKind
from legalindex.jobs.models import Job
from legalindex.jobs.queries import claimable_jobs
from legalindex.prepared import Argument, prepared
from legalindex.topics.locks import hold_index

LEASE = timedelta(seconds=20)


def request_job(kind: JobKind, *, by: User | None = None, due_at: datetime | None = None, **arguments: Any) -> Job:
    """Ask for work, as part of the caller's transaction. An equal request that is still waiting is shared."""
    now = timezone.now()
    due_at = due_at or now
    fields: dict[str, Any] = {
        "kind": kind.name,
        "queue": kind.queue,
        "arguments": arguments,
        "index_id": arguments.get("index_id"),
    }
    fields |= {"requested_by": by, "due_at": due_at, "language": get_language() or ""}
    with transaction.atomic():
        if fields["index_id"]:
            # The foreign key would take this lock at the commit, after the job's row, which a tree edit waits for.
            hold_index(fields["index_id"])
        job, created = _waiting_job(_key(kind, arguments), fields)
        if due_at < job.due_at:
            job.due_at = due_at
            job.save(update_fields=["due_at"])
    if created and due_at <= now and kind.queue in QUEUES and settings.CELERY_BROKER_URL != "memory://":
        transaction.on_commit(lambda: _send(job))
    return job


def is_waiting(kind: JobKind, **arguments: Any) -> bool:
    return bool(_waiting(_key(kind, arguments)))


def cancel_waiting(kind: JobKind, **arguments: Any) -> None:
    Job.objects.filter(key=_key(kind, arguments), state=Job.State.WAITING).update(
        state=Job.State.CANCELLED, finished_at=timezone.now()
    )


def cancel_job(job: Job) -> None:
    """A running job stops when it next reports progress, and its open transaction is rolled back."""
    Job.objects.filter(pk=job.pk, state__in=[Job.State.WAITING, Job.State.RUNNING]).update(
        state=Job.State.CANCELLED, finished_at=timezone.now()
    )


def retry_job(job: Job) -> Job:
    """Put a failed or cancelled job back in its queue. Returns it, or the equal job that already waits there."""
    try:
        with transaction.atomic():
            Job.objects.filter(pk=job.pk, state__in=[Job.State.FAILED, Job.State.CANCELLED]).update(
                state=Job.State.WAITING, error="", progress=0, due_at=timezone.now(), sent_at=None, finished_at=None
            )
    except IntegrityError:
        return Job.objects.filter(key=job.key).latest("pk")
    return Job.objects.get(pk=job.pk)


def claim_job(job_id: int) -> Job | None:
    """None if the job is finished, not yet due or held by a live worker, or if an equal job is running."""
    try:
        with transaction.atomic():
            claimed = (
                claimable_jobs()
                .filter(pk=job_id)
                .update(state=Job.State.RUNNING, attempt=F("attempt") + 1, lease_until=timezone.now() + LEASE)
            )
            return Job.objects.get(pk=job_id) if claimed else None
    except IntegrityError:
        Job.objects.filter(pk=job_id).update(sent_at=None)
        return None


def held_jobs(job: Job) -> QuerySet[Job]:
    """This job, unless it was cancelled or another worker has taken it over."""
    return Job.objects.filter(pk=job.pk, attempt=job.attempt, state=Job.State.RUNNING)


def update_held_job(job: Job, **fields: Any) -> bool:
    return bool(held_jobs(job).update(**fields))


def _waiting_job(key: str, fields: dict[str, Any]) -> tuple[Job, bool]:
    """The row lock keeps a worker from starting a shared job before the caller's changes are committed."""
    # Someone else may add the job first, and a worker start it before it can be read. Then it is added anew.
    for _ in range(10):
        for job in _waiting(key, locked=True):
            return job, False
        with suppress(IntegrityError), transaction.atomic():
            return Job.objects.create(key=key, **fields), True
    return Job.objects.create(key=key, **fields), True


@prepared
def _waiting(key: Argument, *, locked: bool = False) -> QuerySet[Job]:
    jobs = Job.objects.filter(key=key, state=Job.State.WAITING)
    return jobs.select_for_update() if locked else jobs


def _key(kind: JobKind, arguments: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps([kind.name, arguments], sort_keys=True).encode()).hexdigest()


def _send(job: Job) -> None:
    # Imported here because Celery takes a while to load, and most commands never need it.
    from legalindex.jobs.broker import send

    send(job)
