from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet

from legalindex.accounts.models import Role, User
from legalindex.jobs.models import Job
from legalindex.jobs.services import retry_job
from legalindex.topics.access import indexes_open_to
from legalindex.workflows.people import MAIL_LINK


def jobs_open_to(user: User) -> QuerySet[Job]:
    """Those that the user asked for, and those of the indexes that they administer."""
    if user.role == Role.ADMIN:
        return Job.objects.all()
    return Job.objects.filter(Q(requested_by=user) | Q(index_id__in=indexes_open_to(user, Role.ADMIN).values("pk")))


def retry_as(*, job: Job, by: User) -> Job:
    """A job acts with the rights that it was asked for with, so whoever has lost those cannot start it again."""
    if not (
        by.role == Role.ADMIN
        or job.kind == MAIL_LINK.name
        or indexes_open_to(by, Role.ADMIN).filter(pk=job.index_id or 0).exists()
    ):
        raise PermissionDenied
    return retry_job(job)
