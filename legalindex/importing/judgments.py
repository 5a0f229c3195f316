"""Judgments on their way to the desk: importing and correcting them, and queueing their objects."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from legalindex.accounts.models import User
from legalindex.audit.log import log_action
from legalindex.bulk import analyse_if_grown, in_batches
from legalindex.formats.judgments import ParsedJudgment, read_judgments
from legalindex.importing.editions import follow_up
from legalindex.importing.kept_files import Kept, keep_files, kept_contents
from legalindex.jobs.kinds import JobKind, Progress, Result, ignore_progress
from legalindex.jobs.models import Job
from legalindex.jobs.services import request_job
from legalindex.judgments.confining import (
    acts_ruled_on,
    confine_corrected,
    confine_replaced,
    file_imported,
    file_judgments,
)
from legalindex.judgments.models import Excerpt, Judgment, RuledProvision
from legalindex.judgments.queries import closed_objects, judgments_open_to
from legalindex.judgments.resolving import resolve_judgments, withdraw_unwanted
from legalindex.judgments.services import Correction, correct_decisions, prepare, replace_ruling, store_judgments
from legalindex.legislation.services import changing_library
from legalindex.topics.models import Index

IMPORT = JobKind("import-judgments", gettext_lazy("Importing judgments"))
QUEUE = JobKind("queue-objects", gettext_lazy("Cutting out the provisions that were judged"))


def import_judgments(
    parsed: Sequence[ParsedJudgment],
    *,
    name: str,
    index: Index | None = None,
    by: User | None = None,
    progress: Progress = ignore_progress,
) -> list[str]:
    """With an index, their objects are queued in it as their acts arrive. Returns what to tell the user."""
    prepared = []
    for done, judgment in enumerate(parsed):
        progress(0.7 * done / len(parsed))
        prepared.append(prepare(judgment))
    with _following(()) as ids:
        stored = store_judgments(prepared, by)
        ids += stored.ids if index else [judgment.pk for judgment in stored.changed]
        confine_replaced(judgment_ids=[judgment.pk for judgment in stored.changed], by=by)
        if index:
            file_imported(index=index, judgment_ids=stored.ids, by=by)
        if stored.changed:
            log_action(by=by, action=gettext_noop("imported judgments"), subject=name)
    counts = {"read": len(parsed), "new": len(stored.changed), "flagged": sum(bool(j.problem) for j in stored.changed)}
    summary = _("Judgments read: %(read)d. New or changed: %(new)d. Flagged for an expert to check: %(flagged)d.")
    kept = _("%(judgment)s differs in the file, but an expert has checked it, so it stays as it is.")
    foreign = _("%(judgment)s is on this site with another text, and was left out. Ask an admin of the site to add it.")
    return [
        summary % counts,
        *(closed_notes(index) if index else ()),
        *(foreign % {"judgment": judgment} for judgment in stored.foreign),
        *(kept % {"judgment": judgment} for judgment in stored.kept),
    ]


def closed_notes(index: Index) -> list[str]:
    note = _(
        "Judged provisions that are in private acts of the library: %d. "
        "They reach this index once an admin of the site puts their judgments in its review queue."
    )
    return [note % count] if (count := closed_objects(index).count()) else []


def request_import(*, uploaded: Sequence[File], index: Index | None, by: User) -> Job:
    return request_job(IMPORT, by=by, kept=keep_files(uploaded), index_id=index and index.pk, user_id=by.pk)


@IMPORT.handler
def import_uploaded(progress: Progress, *, kept: Kept, index_id: int | None, user_id: int) -> Result:
    index, by = Index.with_id(index_id), User.objects.get(pk=user_id)
    with kept_contents(kept) as contents:
        parsed = [judgment for data, name in contents for judgment in read_judgments(data, name)]
        names = ", ".join(name for _data, name in contents)
        messages = import_judgments(parsed, name=names, index=index, by=by, progress=progress)
    only = (
        judgments_open_to(by).filter(year=parsed[0].year, number=parsed[0].number).first() if len(parsed) == 1 else None
    )
    page = only.get_absolute_url() if only else reverse("judgments")
    return {"messages": messages[:20], "next": page}


def request_queueing(*, judgments: QuerySet[Judgment], index: Index, by: User) -> Job:
    return request_job(QUEUE, by=by, judgment_ids=list(judgments.values_list("pk", flat=True)), index_id=index.pk)


@QUEUE.handler
def queue_objects(progress: Progress, *, judgment_ids: list[int], index_id: int) -> Result:
    index = Index.objects.get(pk=index_id)
    for done, batch in enumerate(in_batches(judgment_ids, 100)):
        progress(100 * done / len(judgment_ids))
        with _following(batch):
            file_judgments(index=index, judgment_ids=batch)
    units = Excerpt.objects.filter(unit__index=index).values("unit").distinct().count()
    message = _("Provisions from judgments in this index: %(units)d. The others follow as their acts arrive.")
    return {"messages": [message % {"units": units}], "next": reverse("wanted-acts")}


def correct_judgment(
    *, judgment: Judgment, revision: int, by: User, corrections: Sequence[Correction] = (), ruling: str = ""
) -> None:
    """Either the decisions are corrected, or another passage is named as the ruling."""
    with _following([judgment.pk]):
        cited_before = set(acts_ruled_on(judgment).values())
        if ruling:
            replace_ruling(judgment=judgment, ruling=ruling, revision=revision, by=by)
        else:
            correct_decisions(judgment=judgment, corrections=corrections, revision=revision, by=by)
        confine_corrected(judgment=judgment, cited_before=cited_before, by=by)
        log_action(by=by, action=gettext_noop("checked a judgment"), subject=judgment.key)


@transaction.atomic
def publish_judgments(*, judgments: QuerySet[Judgment], published: bool, by: User) -> int:
    """Only rulings are ever shown, so a judgment in which none was found stays private."""
    chosen = Judgment.objects.filter(pk__in=judgments.values("pk")).exclude(published=published)
    count = (chosen.exclude(ruling="") if published else chosen).update(published=published)
    log_action(
        by=by,
        action=gettext_noop("published judgments") if published else gettext_noop("withdrew judgments"),
        subject=count,
    )
    return count


def delete_judgment(*, judgment: Judgment, by: User) -> None:
    """What experts decided on its objects stays."""
    with _following([judgment.pk], keep_answered=True):
        log_action(by=by, action=gettext_noop("removed a judgment"), subject=judgment.key)
        judgment.delete()


@contextmanager
def _following(judgment_ids: Sequence[int], *, keep_answered: bool = False) -> Iterator[list[int]]:
    """A transaction at whose end these judgments, and those added to the list, have their objects where they belong."""
    with changing_library():
        before = (
            Excerpt.objects.filter(provision__decision__judgment__in=judgment_ids) if judgment_ids else Excerpt.objects
        )
        if keep_answered:
            before = before.filter(unit__decision=None, unit__pending=None)
        units = set(before.values_list("unit", flat=True))
        yield (ids := list(judgment_ids))
        indexes = resolve_judgments(ids)
        withdraw_unwanted(units)
        follow_up((), indexes)
        analyse_if_grown(RuledProvision)
