"""Runs one job under a lease, and records how it ended."""

import logging
import threading
import time
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import Error, InterfaceError, OperationalError, connection
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from legalindex.discovery import load_job_handlers
from legalindex.disk import DISK_FULL, is_disk_full
from legalindex.jobs.kinds import HANDLERS, KINDS, UPGRADE, ignore_progress
from legalindex.jobs.models import Job
from legalindex.jobs.services import LEASE, claim_job, held_jobs, request_job, update_held_job

logger = logging.getLogger(__name__)
# A job that takes its worker down each time must not run for ever. Others get their turn between its attempts.
MOST_ATTEMPTS = 200
FIRST_PAUSE, DAY = timedelta(seconds=10), timedelta(days=1)


class JobWithdrawn(BaseException):
    """The job was cancelled or taken over. Not an Exception, so that no handler swallows it."""


class Heartbeat(threading.Thread):
    """Renews the lease and saves progress on its own connection, outside any transaction of the job's."""

    def __init__(self, job: Job) -> None:
        super().__init__(daemon=True)
        self.job, self.share, self.held = job, 0.0, True
        self.stopped = threading.Event()

    def report(self, share: float) -> None:
        # At the very end, the heartbeat may not have seen yet that the job was stopped.
        if not self.held or (share >= 1 and not held_jobs(self.job).exists()):
            raise JobWithdrawn
        self.share = share

    def run(self) -> None:
        while not self.stopped.wait(1):
            try:
                self.held = update_held_job(self.job, progress=self.share, lease_until=timezone.now() + LEASE)
            except Error:
                connection.close()
        connection.close()


def perform(job_id: int) -> None:
    try:
        if job := claim_job(job_id):
            _perform_held(job)
    except (OperationalError, InterfaceError) as outage:
        # No fault of the job's. Its lease runs out, and it is sent again.
        logger.warning("Job %s waits for the database: %s", job_id, outage)
        connection.close()


def finish_upgrade() -> None:
    """Do what migrations left to the live code. A step that is cut off is done again at the next start."""
    for job in Job.objects.filter(queue=UPGRADE).order_by("pk"):
        load_job_handlers()
        HANDLERS[job.kind](ignore_progress, **job.arguments)
        job.delete()


def _perform_held(job: Job) -> None:
    heartbeat, start = Heartbeat(job), time.monotonic()
    heartbeat.start()
    try:
        if job.attempt > MOST_ATTEMPTS:
            raise ValidationError(_("This work was cut off too many times. The server may be short of memory."))
        with translation.override(job.language or None):
            result = HANDLERS[job.kind](heartbeat.report, **job.arguments)
        update_held_job(job, state=Job.State.DONE, progress=1, result=result or {}, finished_at=timezone.now())
    except JobWithdrawn:
        pass
    except Exception as fault:
        if isinstance(fault, OperationalError | InterfaceError) and job.attempt < MOST_ATTEMPTS:
            raise
        _record_failure(job, fault)
    finally:
        heartbeat.stopped.set()
        seconds = round(time.monotonic() - start, 2)
        logger.info("job", extra={"job": job.pk, "kind": job.kind, "attempt": job.attempt, "seconds": seconds})


def _record_failure(job: Job, fault: Exception) -> None:
    if isinstance(fault, ValidationError):
        error = " ".join(fault.messages)
    elif is_disk_full(fault):
        error = str(DISK_FULL)
    else:
        logger.error("Job %s (%s) failed", job.pk, job.kind, exc_info=fault)
        error = _("Something went wrong on the server: %(fault)s") % {"fault": fault}
    held = update_held_job(job, state=Job.State.FAILED, error=error, finished_at=timezone.now())
    # A full disk or a locked folder gets mended without anyone thinking of the site's own jobs, so those try again.
    if held and job.requested_by_id is None and isinstance(fault.__cause__ or fault, OSError):
        failures = Job.objects.filter(key=job.key, state=Job.State.FAILED, finished_at__gt=timezone.now() - DAY).count()
        if (pause := FIRST_PAUSE * 2 ** min(failures - 1, 20)) < DAY:
            request_job(KINDS[job.kind], due_at=timezone.now() + pause, **job.arguments)
