"""Importing from official sources, and watching them for amendments."""

import datetime
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from legalindex.accounts.models import User
from legalindex.audit.log import log_action
from legalindex.formats.parsed import ParsedCode
from legalindex.importing.codes import CodeImport, LargeRepeal, LikelyMisread
from legalindex.importing.fetching.models import Retrieval, Watch
from legalindex.importing.records import refusing_bad_files
from legalindex.importing.uploads import hold_codes
from legalindex.jobs.kinds import SOURCES, JobKind, Progress, Result, ignore_progress
from legalindex.jobs.models import Job
from legalindex.jobs.services import request_job
from legalindex.legislation.models import Code
from legalindex.legislation.planning import Plan, plan_editions
from legalindex.legislation.services import changing_library
from legalindex.sources.connection import SourceError
from legalindex.sources.days import day_in
from legalindex.topics.models import Index

if TYPE_CHECKING:
    from legalindex.sources.fetching import Fetched

FETCH = JobKind("fetch", gettext_lazy("Fetching from an official source"), SOURCES)
WATCH = JobKind("watch", gettext_lazy("Looking for amendments"), SOURCES)
BETWEEN_CHECKS = datetime.timedelta(days=7)
MOST_ACTS = 100


def fetch_codes(
    asked: Sequence[str],
    *,
    days: Sequence[datetime.date] = (),
    language: str = "",
    index: Index | None = None,
    by: User | None = None,
    confirmed: bool = False,
    excerpts_only: bool = False,
    progress: Progress = ignore_progress,
) -> tuple[list[str], str]:
    """Each act as it stood on each day (else that in its address, or today), all or nothing.

    Gives messages, and where to go next.
    An edition that would repeal much of a code waits for confirmation, unless there is nobody to give it.
    """
    wanted = [(name, day) for name in dict.fromkeys(asked) for day in sorted(set(days or [_day_of(name)]))]
    fetched = []
    for done, (name, day) in enumerate(wanted):
        fetched.append((_fetch(name, day, language, partial(progress, 0.8 * done / len(wanted))), day))
    notes = list(dict.fromkeys(note for found, _day in fetched for note in found.notes))
    if not days:
        dated = _("%(code)s was fetched as it stood on %(day)s, the day in its address.")
        notes += [
            dated % {"code": found.identifier, "day": day} for found, day in fetched if day != timezone.localdate()
        ]
    # Days on which the text was the same give one edition.
    codes: list[ParsedCode] = []
    for found, day in fetched:
        if not any((code.key, code.provisions) == (found.code.key, found.code.provisions) for code in codes[-1:]):
            codes.append(_as_known(found.code).parsed)
        # Only today's text replaces one of unknown day.
        codes[-1].newer = day >= timezone.localdate()
    name = ", ".join(dict.fromkeys(f"{found.source.name}: {found.identifier}" for found, _day in fetched))
    with refusing_bad_files():
        try:
            importing = CodeImport(codes, index=index, by=by, confirmed=confirmed, excerpts_only=excerpts_only)
            with changing_library():
                messages = importing.carry_out(name).messages
                stored = [_record(found, day) for found, day in fetched]
        except LikelyMisread as doubt:
            held = hold_codes(codes=codes, name=name, index=index, by=by, excerpts_only=excerpts_only)
            if by is None:
                waiting = _("Nothing was imported. It waits in a preview, at %s.") % held.get_absolute_url()
                raise ValidationError(f"{doubt}\n{waiting}") from doubt
            return [str(doubt)], held.get_absolute_url()
        except LargeRepeal as doubt:
            if by is None:
                raise
            return [str(doubt), *notes], hold_codes(codes=codes, name=name, index=index, by=by).get_absolute_url()
    return [*messages, *notes], stored[0].get_absolute_url()


def request_fetch(
    *, asked: Sequence[str], on: datetime.date | None, language: str, index: Index | None, by: User
) -> Job:
    """What names no act is refused at once."""
    from legalindex.sources.fetching import identify

    if not 0 < len(asked) <= MOST_ACTS:
        raise ValidationError(_("Name between 1 and %(most)d acts, one a line.") % {"most": MOST_ACTS})
    try:
        for name in asked:
            identify(name)
            _day_of(name)
    except SourceError as fault:
        raise ValidationError(str(fault)) from fault
    day = on.isoformat() if on else ""
    return request_job(
        FETCH, by=by, asked=list(asked), day=day, language=language, index_id=index and index.pk, user_id=by.pk
    )


@FETCH.handler
def fetch(
    progress: Progress, *, asked: list[str], day: str, language: str, index_id: int | None, user_id: int
) -> Result:
    index, by = Index.with_id(index_id), User.objects.get(pk=user_id)
    days = [datetime.date.fromisoformat(day)] if day else []
    messages, page = fetch_codes(asked, days=days, language=language, index=index, by=by, progress=progress)
    return {"messages": messages, "next": page}


@transaction.atomic
def set_watched(*, code: Code, watched: bool, by: User) -> None:
    if watched and not code.retrievals.exists():
        raise ValidationError(_("Only a code that was fetched from an official source can be watched."))
    if watched:
        Watch.objects.get_or_create(code=code)
        request_job(WATCH)
    else:
        Watch.objects.filter(code=code).delete()
    action = gettext_noop("began to watch a code") if watched else gettext_noop("stopped watching a code")
    log_action(by=by, action=action, subject=code)


def request_check(*, by: User) -> Job:
    return request_job(WATCH, by=by, everything=True)


@WATCH.handler
def look_for_amendments(progress: Progress, *, everything: bool = False) -> Result:
    if Watch.objects.exists():
        request_job(WATCH, due_at=timezone.now() + datetime.timedelta(days=1))
    due = Q(checked_at=None) | Q(checked_at__lt=timezone.now() - BETWEEN_CHECKS) | ~Q(error="")
    watches = list(Watch.objects.filter(Q() if everything else due).select_related("code"))
    for done, watch in enumerate(watches):
        _check(watch, partial(progress, done / len(watches)))
    watched = list(Watch.objects.select_related("upload"))
    counts = {
        "checked": len(watches),
        "waiting": sum(bool(watch.upload and watch.upload.awaits_confirmation) for watch in watched),
        "failed": sum(bool(watch.error) for watch in watched),
    }
    outcome = _("Codes checked: %(checked)d. Amendments to confirm: %(waiting)d. Could not be fetched: %(failed)d.")
    return {"messages": [outcome % counts], "next": reverse("fetch")}


def _check(watch: Watch, go_on: Callable[[], None]) -> None:
    row, last = Watch.objects.filter(pk=watch.pk), watch.code.retrievals.latest("pk")
    try:
        found = _fetch(last.identifier, timezone.localdate(), watch.code.language, go_on)
    except ValidationError as fault:
        row.update(checked_at=timezone.now(), error=" ".join(fault.messages))
        return
    plan = _as_known(found.code)
    plan.parsed.newer = True
    with transaction.atomic():
        row.update(checked_at=timezone.now(), error=" ".join(found.notes))
        # A text is offered again once its upload has been discarded, or its import reversed.
        unoffered = row.filter(~Q(digest=plan.digest) | Q(upload=None) | Q(upload__source__reversed_at__isnull=False))
        if not plan.known and unoffered.update(digest=plan.digest):
            row.update(upload=hold_codes(codes=[plan.parsed], name=f"{found.source.name}: {found.address}"))
            _record(found, timezone.localdate())


def _day_of(asked: str) -> datetime.date:
    try:
        return day_in(asked) or timezone.localdate()
    except SourceError as fault:
        raise ValidationError(str(fault)) from fault


def _fetch(asked: str, day: datetime.date, language: str, go_on: Callable[[], None]) -> "Fetched":
    """`go_on` reports progress, which raises once the job has been stopped."""
    # The clients and the grammars take a moment to load.
    from legalindex.sources import fetching

    try:
        return fetching.fetch(asked, on=day, language=language, check=go_on)
    except SourceError as fault:
        raise ValidationError(f"{fault} {_('Nothing was imported.')}") from fault


def _as_known(parsed: ParsedCode) -> Plan:
    """Normattiva dates a text by the day that was asked for, so an unchanged one takes its edition's date."""
    (plan,) = plan_editions([parsed], {})
    begun = [edition for edition in plan.editions if edition.in_force_from <= plan.date]
    if begun and begun[-1].digest == plan.digest:
        parsed.date, plan.known = begun[-1].in_force_from, begun[-1]
    return plan


def _record(found: "Fetched", day: datetime.date) -> Code:
    code = Code.objects.get(key=found.code.key)
    Retrieval.objects.create(
        code=code,
        source=found.source.key,
        identifier=found.identifier,
        address=found.address,
        as_of=day,
        credit=found.source.credit,
    )
    return code
