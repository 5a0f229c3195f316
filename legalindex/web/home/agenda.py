"""The tasks that the home page and the "Manage" page list for a person."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.urls import reverse
from django.utils.formats import date_format
from django.utils.http import urlencode
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from legalindex.accounts.models import Role, User, site_role
from legalindex.administration.workload import QUEUED, assignments_in, index_summaries, open_unit_counts
from legalindex.importing.uploads import unconfirmed_uploads
from legalindex.indexing.models import Unit
from legalindex.jobs.models import Job
from legalindex.publishing.coming import soon_in_force
from legalindex.topics.models import Index

Stage = Unit.Stage
OWN_CODES_SHOWN = 5


@dataclass(frozen=True)
class Task:
    text: str
    url: str
    alarming: bool = False


@dataclass
class Agenda:
    # The number of units in this person's queue. Codes that are assigned only to colleagues are left out.
    waiting: int = 0
    tasks: list[Task] = field(default_factory=list)


def agendas_of(user: User, only: Index | None = None) -> dict[int, Agenda]:
    """By the id of each index in which the user is at least an expert."""
    indexes = index_summaries(user, only)
    ids = [index["id"] for index in indexes]
    stages = open_unit_counts(ids)
    assigned = assignments_in(ids)
    unconfirmed = Counter(upload.index_id for upload in unconfirmed_uploads(user))
    agendas = {}
    for index in indexes:
        pk, slug = index["id"], index["slug"]
        here = [row for row in assigned if row["index"] == pk and row["left"]]
        own = {row["code__key"]: row for row in here if row["expert"] == user.pk}
        others = {row["code__key"]: row["left"] for row in here if row["code__key"] not in own}
        queued = sum(stages[pk, stage] for stage in QUEUED)
        agenda = Agenda(waiting=queued - sum(others.values()) + index["second_answers"])
        agendas[pk] = agenda
        if index["manages"]:
            agenda.tasks += _for_admins(index, unconfirmed[pk])
            if index["lacks_texts"]:
                is_site_admin = site_role(user) == Role.ADMIN
                wanted = reverse("wanted-acts") if is_site_admin else reverse("index-wanted-acts", args=[slug])
                agenda.tasks.append(Task(_("Supply the acts that its judgments rule on"), wanted))
        if queued and index["has_topics"] and not index["has_filings"]:
            agenda.tasks.append(Task(_("Start by teaching each topic a few examples"), reverse("teach", args=[slug])))
        agenda.tasks += [_own_code(slug, row) for row in list(own.values())[:OWN_CODES_SHOWN]]
        agenda.tasks += _for_experts(index, stages[pk, Stage.INBOX])
        is_finished = index["has_codes"] and not (agenda.tasks or queued or stages[pk, Stage.DOUBLE_REVIEW])
        if index["manages"] and is_finished and not index["published"]:
            agenda.tasks.append(Task(_("Everything is filed. Publish the index"), reverse("publish", args=[slug])))
    return agendas


def uploads_task(count: int, url: str) -> Task:
    return Task(ngettext("Confirm %d upload", "Confirm %d uploads", count) % count, url)


def edition_tasks(user: User) -> Iterator[Task]:
    private = _("Check a private edition of %(code)s. It takes force and becomes public on %(day)s")
    withdrawn = _("Publish the withdrawn edition of %(code)s, or visitors lose the whole act on %(day)s")
    for edition in soon_in_force(user)[:OWN_CODES_SHOWN]:
        about = {"code": Truncator(edition.code.title).chars(80), "day": date_format(edition.in_force_from)}
        yield Task(
            (private if edition.embargoed else withdrawn) % about, reverse("publish-code", args=[edition.code.key])
        )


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
        if index["has_codes"]:
            yield Task(_("Next, draft topics from the acts"), reverse("draft-tree", args=slug))
            yield Task(_("Or import a topic tree"), reverse("import-topics", args=slug))
        else:
            yield Task(_("First, import a topic tree"), reverse("import-topics", args=slug))
            yield Task(_("Or add the legislation, and draft topics from it"), reverse("import-codes", args=slug))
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
