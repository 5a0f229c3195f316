"""Runs one job under a lease, and records how it ended."""

import logging
import threading

from django.core.exceptions import ValidationError
from django.db import DatabaseError, connection
from django.utils import timezone
from django.utils.translation import gettext as _

from legalindex.jobs.kinds import HANDLERS
from legalindex.jobs.models import Job
from legalindex.jobs.services import LEASE, claim_job, update_held_job

logger = logging.getLogger(__name__)


class JobWithdrawn(BaseException):
    """The job was cancelled or taken over. Not an Exception, so that no handler swallows it."""


class Heartbeat(threading.Thread):
    """Renews the lease and saves progress on its own connection, outside any transaction of the job's."""

    def __init__(self, job: Job) -> None:
        super().__init__(daemon=True)
        self.job, self.share, self.held = job, 0.0, True
        self.stopped = threading.Event()

    def report(self, share: float) -> None:
        if not self.held:
            raise JobWithdrawn
        self.share = share

    def run(self) -> None:
        while not self.stopped.wait(1):
            try:
                self.held = update_held_job(self.job, progress=self.share, lease_until=timezone.now() + LEASE)
            except DatabaseError:
                connection.close()
        connection.close()


def perform(job_id: int) -> None:
    if (job := claim_job(job_id)) is None:
        return
    heartbeat = Heartbeat(job)
    heartbeat.start()
    try:
        result = HANDLERS[job.kind](heartbeat.report, **job.arguments)
        ending = {"state": Job.State.DONE, "progress": 1, "result": result or {}}
    except JobWithdrawn:
        return
    except ValidationError as refusal:
        ending = {"state": Job.State.FAILED, "error": " ".join(refusal.messages)}
    except Exception as fault:
        logger.exception("Job %s (%s) failed", job.pk, job.kind)
        ending = {"state": Job.State.FAILED, "error": _("Something went wrong on the server: %s") % fault}
    finally:
        heartbeat.stopped.set()
    update_held_job(job, finished_at=timezone.now(), **ending)
