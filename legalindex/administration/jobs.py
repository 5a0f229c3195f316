from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from legalindex.accounts.models import Role, User
from legalindex.administration.invitations import MAIL_LINK
from legalindex.audit.log import log_action
from legalindex.jobs.models import Job
from legalindex.jobs.services import cancel_job, retry_job
from legalindex.topics.access import indexes_open_to


def jobs_open_to(user: User) -> QuerySet[Job]:
    """Those that the user asked for, and those of the indexes that they administer."""
    if user.role == Role.ADMIN:
        return Job.objects.all()
    return Job.objects.filter(Q(requested_by=user) | Q(index__in=indexes_open_to(user, Role.ADMIN)))


def retry_as(*, job: Job, by: User) -> Job:
    """A job acts with the rights that it was asked for with, so whoever has lost those cannot start it again."""
    if not (
        by.role == Role.ADMIN
        or job.kind == MAIL_LINK.name
        or indexes_open_to(by, Role.ADMIN).filter(pk=job.index_id or 0).exists()
    ):
        raise PermissionDenied
    if job.state in (Job.State.FAILED, Job.State.CANCELLED):
        log_action(by=by, action=gettext_noop("started work again"), subject=job.label, index_id=job.index_id)
    return retry_job(job)


def cancel_as(*, job: Job, by: User) -> None:
    if job.is_open:
        log_action(by=by, action=gettext_noop("stopped work"), subject=job.label, index_id=job.index_id)
    cancel_job(job)


def jobs_listed_for(user: User, state: str = "") -> QuerySet[Job]:
    """Newest first. The site's routine jobs would bury the rest, so they are listed only if a state is asked for."""
    jobs = jobs_open_to(user).select_related("requested_by", "index").defer("arguments", "result").order_by("-pk")
    if state:
        return jobs.filter(state=state)
    idle = Q(state__in=[Job.State.DONE, Job.State.CANCELLED]) | Q(due_at__gt=timezone.now())
    return jobs.exclude(Q(requested_by=None) & idle)
