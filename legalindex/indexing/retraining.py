"""Asking for a new model. The work itself is in `learning`."""

from django.utils.translation import gettext_lazy as _

from legalindex.jobs.kinds import JobKind
from legalindex.jobs.models import Job
from legalindex.jobs.services import request_job
from legalindex.topics.models import Index

TRAIN = JobKind("train", _("Learning from the decisions"))


def request_training(index: Index) -> Job:
    """Only a row, shared with any request that still waits, so a broker outage cannot fail the caller."""
    return request_job(TRAIN, index_id=index.pk)
