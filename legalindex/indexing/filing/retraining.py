"""Asking for a new model, or for fresh shortlists. The work itself is in `learning`."""

from collections.abc import Iterable

from django.db import connection
from django.utils.translation import gettext_lazy as _

from legalindex.indexing.models import Unit
from legalindex.jobs.kinds import QUICK, JobKind
from legalindex.jobs.models import Job
from legalindex.jobs.services import is_waiting, request_job
from legalindex.topics.models import Index

TRAIN = JobKind("train", _("Learning from the decisions"))
REFRESH = JobKind("refresh", _("Refreshing the suggestions"), QUICK)


def request_training(index: Index) -> Job:
    """Only a row, shared with any request that still waits, so a broker outage cannot fail the caller."""
    return request_job(TRAIN, index_id=index.pk)


def request_refreshes(units: Iterable[Unit]) -> None:
    """Once for each code that these units are in."""
    for _code, unit in sorted({unit.code_id: unit for unit in units}.items()):
        request_refresh(unit)


def request_refresh(unit: Unit) -> None:
    """Ask for fresh shortlists in this unit's code. The handler decides when a full training is due."""
    # After the commit, a job that still waits is sure to see the decision. Looking takes no lock, whereas
    # `request_job` would make all the experts in one code queue for that job's row.
    if connection.in_atomic_block or not is_waiting(REFRESH, index_id=unit.index_id, code_id=unit.code_id):
        request_job(REFRESH, index_id=unit.index_id, code_id=unit.code_id)
