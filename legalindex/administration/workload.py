"""How much work waits in each index. The number of queries does not grow with the indexes or their size."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from django.db.models import Count, Exists, F, Func, OuterRef, Q, QuerySet, Subquery

from legalindex.accounts.models import Role, User
from legalindex.importing.open_rows import waiting_rows
from legalindex.indexing.filing.blindness import DISPUTED, disputed_by, second_answer_open_to
from legalindex.indexing.filing.retraining import TRAIN
from legalindex.indexing.models import Assignment, TopicProposal, Unit
from legalindex.indexing.queue.inbox import answers_to
from legalindex.jobs.models import Job
from legalindex.judgments.models import Judgment
from legalindex.judgments.queries import missing_objects
from legalindex.learning.models import Learning
from legalindex.legislation.models import IndexedCode
from legalindex.topics.access import indexes_open_to
from legalindex.topics.models import Index, Topic

QUEUED = (Unit.Stage.SENT_BACK, Unit.Stage.UNDECIDED)


def index_summaries(user: User, only: Index | None = None) -> list[Any]:
    """For each index in which the user is at least an expert, a dictionary of its fields and the figures below."""
    indexes = indexes_open_to(user, Role.EXPERT).filter(Q(pk=only.pk) if only else Q())
    this = OuterRef("pk")
    units = Unit.objects.filter(index=this)
    ended = [Job.State.DONE, Job.State.FAILED]
    trainings = Job.objects.filter(index_id=this, kind=TRAIN.name, state__in=ended).order_by("-pk")
    summaries = indexes.annotate(
        manages=Exists(indexes_open_to(user, Role.ADMIN).filter(pk=this)),
        has_topics=Exists(Topic.objects.filter(index=this, state=Topic.State.LIVE)),
        has_filings=Exists(
            units.filter(stage__in=[Unit.Stage.SETTLED, Unit.Stage.SENT_BACK, Unit.Stage.DOUBLE_REVIEW])
        ),
        has_judgments=Exists(Judgment.objects.filter(filed_in=this)),
        lacks_texts=Exists(missing_objects().filter(decision__judgment__filed_in=this)),
        has_codes=Exists(IndexedCode.objects.filter(index=this)),
        second_answers=_count(units.filter(second_answer_open_to(user))),
        disputes=_count(units.filter(DISPUTED)),
        own_disputes=_count(units.filter(disputed_by(user))),
        new_answers=_count(answers_to(user).filter(unit__index=this, answer_seen_at=None)),
        proposals=_count(TopicProposal.objects.filter(index=this, state=TopicProposal.State.WAITING)),
        open_rows=_count(waiting_rows().filter(source__index=this)),
        training=Subquery(trainings.values("state")[:1]),
        paused=Exists(Learning.objects.filter(index=this, paused=True)),
    )
    return list(summaries.values())


def open_unit_counts(index_ids: Collection[int]) -> Counter[tuple[int, int]]:
    """The number of units that still need work, by index id and stage."""
    units = Unit.objects.filter(index__in=index_ids, stage__in=[*QUEUED, Unit.Stage.INBOX, Unit.Stage.DOUBLE_REVIEW])
    rows = units.values_list("index", "stage").annotate(Count("pk"))
    return Counter({(index, stage): count for index, stage, count in rows})


def assignments_in(index_ids: Collection[int]) -> list[Any]:
    """A dictionary for each assignment, in which `left` counts the code's units that are still in the queue."""
    queued = Unit.objects.filter(index=OuterRef("index"), code=OuterRef("code"), stage__in=QUEUED)
    assignments = Assignment.objects.filter(index__in=index_ids).order_by("pk")
    return list(assignments.values("index", "expert", "code__key", "code__title", left=_count(queued)))


def _count(rows: QuerySet) -> Subquery:
    return Subquery(rows.order_by().values(count=Func(F("pk"), function="COUNT")))
