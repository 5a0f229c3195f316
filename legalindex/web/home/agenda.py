"""What waits for a person in each index. The number of queries does not grow with the indexes or their size."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count, Exists, F, Func, OuterRef, Q, QuerySet, Subquery
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from legalindex.accounts.models import Role, User, site_role
from legalindex.importing.models import Upload
from legalindex.importing.open_rows import waiting_rows
from legalindex.importing.uploads import uploads_open_to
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

Stage = Unit.Stage
QUEUED = (Stage.SENT_BACK, Stage.UNDECIDED)
OWN_CODES_SHOWN = 5


@dataclass(frozen=True)
class Task:
    text: str
    url: str
    alarming: bool = False


@dataclass
class Agenda:
    # What the desk would give this person, which leaves out the codes of colleagues.
    waiting: int = 0
    tasks: list[Task] = field(default_factory=list)


def agendas_of(user: User, only: Index | None = None) -> dict[int, Agenda]:
    """By the id of each index in which the user is at least an expert."""
    chosen = Q(pk=only.pk) if only else Q()
    indexes = list(_with_facts(indexes_open_to(user, Role.EXPERT).filter(chosen), user).values())
    ids = [index["id"] for index in indexes]
    open_stages = Unit.objects.filter(index__in=ids, stage__in=[*QUEUED, Stage.INBOX, Stage.DOUBLE_REVIEW])
    stages = Counter({row[:2]: row[2] for row in open_stages.values_list("index", "stage").annotate(Count("pk"))})
    assigned = _assigned(ids)
    unconfirmed = Counter(upload.index_id for upload in unconfirmed_uploads(user))
    agendas = {}
    for index in indexes:
        pk, slug = index["id"], index["slug"]
        here = [row for row in assigned if row["index"] == pk and row["left"]]
        own = {row["code__key"]: row for row in here if row["expert"] == user.pk}
        others = {row["code__key"]: row["left"] for row in here if row["code__key"] not in own}
        queued = sum(stages[pk, stage] for stage in QUEUED)
        agenda = agendas[pk] = Agenda(queued - sum(others.values()) + index["second_answers"])
        if index["manages"]:
            agenda.tasks += _for_admins(index, unconfirmed[pk])
        if index["lacks_texts"] and index["manages"]:
            wanted = (
                reverse("wanted-acts") if site_role(user) == Role.ADMIN else reverse("index-wanted-acts", args=[slug])
            )
            agenda.tasks.append(Task(_("Supply the acts that its judgments rule on"), wanted))
        agenda.tasks += [_own_code(slug, row) for row in list(own.values())[:OWN_CODES_SHOWN]]
        agenda.tasks += _for_experts(index, stages[pk, Stage.INBOX])
        is_finished = index["has_codes"] and not (agenda.tasks or queued or stages[pk, Stage.DOUBLE_REVIEW])
        if index["manages"] and is_finished and not index["published"]:
            agenda.tasks.append(Task(_("Everything is filed. Publish the index"), reverse("publish", args=[slug])))
    return agendas


def unconfirmed_uploads(user: User) -> list[Upload]:
    uploads = uploads_open_to(user).filter(state__in=[Upload.State.READY, Upload.State.IMPORTING])
    return [upload for upload in uploads if upload.awaits_confirmation]


def uploads_task(count: int, url: str) -> Task:
    return Task(ngettext("Confirm %d upload", "Confirm %d uploads", count) % count, url)


def _count(rows: QuerySet) -> Subquery:
    return Subquery(rows.order_by().values(count=Func(F("pk"), function="COUNT")))


def _with_facts(indexes: QuerySet[Index], user: User) -> QuerySet:
    this = OuterRef("pk")
    units = Unit.objects.filter(index=this)
    ended = [Job.State.DONE, Job.State.FAILED]
    trainings = Job.objects.filter(index_id=this, kind=TRAIN.name, state__in=ended).order_by("-pk")
    return indexes.annotate(
        manages=Exists(indexes_open_to(user, Role.ADMIN).filter(pk=this)),
        has_topics=Exists(Topic.objects.filter(index=this)),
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


def _assigned(index_ids: Collection[int]) -> list[Any]:
    queued = Unit.objects.filter(index=OuterRef("index"), code=OuterRef("code"), stage__in=QUEUED)
    assignments = Assignment.objects.filter(index__in=index_ids).order_by("pk")
    return list(assignments.values("index", "expert", "code__key", "code__title", left=_count(queued)))


def _own_code(slug: str, row: dict) -> Task:
    text = ngettext(
        "Assigned to you: %(code)s, %(count)d left", "Assigned to you: %(code)s, %(count)d left", row["left"]
    )
    about = {"code": Truncator(row["code__title"]).chars(80), "count": row["left"]}
    return Task(text % about, f"{reverse('desk', args=[slug])}?{urlencode({'code': row['code__key']})}")


def _for_experts(index: dict, in_inbox: int) -> Iterator[Task]:
    slug = [index["slug"]]
    if count := index["new_answers"]:
        text = ngettext("Read %d new answer to your questions", "Read %d new answers to your questions", count)
        yield Task(text % count, reverse("inbox", args=slug) + "?answers")
    # Only an admin may rule on a disagreement that they are a party to.
    if count := index["disputes"] - (0 if index["manages"] else index["own_disputes"]):
        text = ngettext("Rule on %d disagreement", "Rule on %d disagreements", count)
        yield Task(text % count, reverse("double-review", args=slug))
    if in_inbox:
        text = ngettext("Inbox: %d to look at", "Inbox: %d to look at", in_inbox)
        yield Task(text % in_inbox, reverse("inbox", args=slug))


def _for_admins(index: dict, uploads: int) -> Iterator[Task]:
    slug = [index["slug"]]
    if index["training"] == Job.State.FAILED:
        yield Task(_("The last training failed. See why"), reverse("learning", args=slug), alarming=True)
    if uploads:
        yield uploads_task(uploads, reverse("index-imports", args=slug))
    elif not index["has_topics"]:
        yield Task(_("First, import a topic tree"), reverse("import-topics", args=slug))
        yield Task(_("Or add topics one by one"), reverse("tree", args=slug))
    elif not (index["has_codes"] or index["has_judgments"]):
        yield Task(_("Next, add the legislation to file"), reverse("import-codes", args=slug))
    if count := index["open_rows"]:
        text = ngettext("Resolve %d imported row", "Resolve %d imported rows", count)
        yield Task(text % count, reverse("index-imports", args=slug))
    if count := index["proposals"]:
        text = ngettext("Answer %d proposal for a topic", "Answer %d proposals for topics", count)
        yield Task(text % count, reverse("tree-proposals", args=slug))
    if index["paused"]:
        yield Task(_("Learning is paused. Resume it when you are ready"), reverse("learning", args=slug))
