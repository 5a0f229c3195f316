"""Each hour: removes the rows that have served their purpose, and asks for the digests that are due."""

from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import FailedSignIn, OneTimeLink
from legalindex.accounts.throttle import WINDOW
from legalindex.exporting.downloads import forget_old_downloads
from legalindex.jobs.kinds import JobKind, Progress
from legalindex.jobs.models import Job
from legalindex.jobs.services import request_job
from legalindex.publishing.digests import request_digests
from legalindex.publishing.following import forget_old_sign_ups
from legalindex.publishing.limits import forget_old_actions

HOUSEKEEPING = JobKind("housekeeping", _("Tidying up"))
KEPT = timedelta(days=30)
# Each decision makes a job of the site's own, so those that went well go sooner.
ROUTINE_KEPT = timedelta(days=1)


def request_housekeeping() -> None:
    request_job(HOUSEKEEPING, due_at=timezone.now() + timedelta(hours=1))


@HOUSEKEEPING.handler
def tidy_up(progress: Progress) -> None:
    request_housekeeping()
    request_digests()
    forget_old_sign_ups()
    forget_old_actions()
    forget_old_downloads()
    now = timezone.now()
    routine = Q(requested_by=None, finished_at__lt=now - ROUTINE_KEPT) & ~Q(state=Job.State.FAILED)
    Job.objects.filter(routine | Q(finished_at__lt=now - KEPT)).delete()
    OneTimeLink.objects.filter(expires_at__lt=now).delete()
    FailedSignIn.objects.filter(made_at__lt=now - WINDOW).delete()
    Session.objects.filter(expire_date__lt=now).delete()
