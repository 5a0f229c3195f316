from django.db.models import Q, QuerySet

from legalindex.accounts.models import Role, User
from legalindex.jobs.models import Job
from legalindex.topics.access import indexes_open_to


def jobs_open_to(user: User) -> QuerySet[Job]:
    """Those that the user asked for, and those of the indexes that they administer."""
    if user.role == Role.ADMIN:
        return Job.objects.all()
    return Job.objects.filter(Q(requested_by=user) | Q(index_id__in=indexes_open_to(user, Role.ADMIN).values("pk")))
