from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from legalindex.jobs.kinds import JobKind
from legalindex.jobs.models import Job

RESEND_AFTER = timedelta(seconds=5)


def claimable_jobs() -> QuerySet[Job]:
    now = timezone.now()
    return Job.objects.filter(
        Q(state=Job.State.WAITING, due_at__lte=now) | Q(state=Job.State.RUNNING, lease_until__lt=now)
    )


def jobs_to_send(queue: str) -> QuerySet[Job]:
    """Jobs that nobody works on, and whose message was never sent or may be lost."""
    running = Job.objects.filter(state=Job.State.RUNNING).values("key")
    return (
        claimable_jobs()
        .filter(Q(sent_at=None) | Q(sent_at__lt=timezone.now() - RESEND_AFTER), queue=queue)
        .exclude(state=Job.State.WAITING, key__in=running)
        .order_by("due_at")
    )


def latest_job(kind: JobKind, index_id: int) -> Job | None:
    """The one that is running, or else the newest that was not cancelled."""
    jobs = jobs_of(kind, index_id).exclude(state=Job.State.CANCELLED)
    return jobs.filter(state=Job.State.RUNNING).first() or jobs.order_by("pk").last()


def stalled_queues() -> list[str]:
    """Queues in which work has been due for a minute while nothing ran: their worker or broker is away."""
    now = timezone.now()
    busy = Job.objects.filter(state=Job.State.RUNNING, lease_until__gt=now - timedelta(minutes=1)).values("queue")
    overdue = claimable_jobs().filter(due_at__lt=now - timedelta(minutes=1)).exclude(queue__in=busy)
    return sorted(overdue.values_list("queue", flat=True).distinct())


def jobs_of(kind: JobKind, index_id: int) -> QuerySet[Job]:
    return Job.objects.filter(kind=kind.name, index_id=index_id)
