"""What to ask next. Each step reads a few rows from a database index, however many units wait."""

import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import models, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import User
from legalindex.indexing.filing.blindness import second_answer_open_to
from legalindex.indexing.filing.units import units_of
from legalindex.indexing.models import Assignment, Decision, ReviewSettings, Unit
from legalindex.legislation.models import Code
from legalindex.prepared import Argument, prepared, rows_of
from legalindex.topics.models import Index, Topic
from legalindex.topics.tree import tree_of

LEASE = timedelta(minutes=15)
# Experts who ask at the same moment see the same best units, and each takes the first that is still free.
CANDIDATES = 8
# The longest list of units that a queue can be restricted to.
MOST_UNITS = 500
Stage = Unit.Stage
OPEN = (Stage.SENT_BACK, Stage.UNDECIDED, Stage.DOUBLE_REVIEW, Stage.INBOX)
READING_ORDER = ("code_id", "position", "start")


class Order(models.TextChoices):
    INFORMATIVE = "informative", _("Most informative first")
    CONFIDENT = "confident", _("Most confident first")
    READING = "reading", _("Reading order")
    AUDIT = "audit", _("Spot checks only")


@dataclass(frozen=True)
class Scope:
    """The part of the queue that an expert asks for."""

    order: str = Order.INFORMATIVE
    code_id: int | None = None
    # Units whose best suggestion is this topic or lies under it.
    topic: Topic | None = None
    # Only units that were sent back for this reason.
    recheck: str = ""
    unit_ids: Collection[int] | None = None


def open_units(index: Index) -> QuerySet[Unit]:
    """Units that wait for an expert: undecided, sent back, in double review or in the inbox."""
    return units_of(index).filter(stage__in=OPEN)


def units_in_order(index: Index, code: Code) -> QuerySet[Unit]:
    """All of a code that can be filed, each paragraph after its article."""
    units = units_of(index).filter(code=code).exclude(stage=Stage.OUT)
    units = units.select_related("shortlist", "decision", "pending__first_answer", "leased_to")
    return units.order_by("position", F("start").asc(nulls_first=True))


def unit_to_show(index: Index, unit_id: int) -> Unit | None:
    for unit in _to_show(index.pk, unit_id):
        unit.index = index
        return unit
    return None


@prepared
def _to_show(index_id: Argument, unit_id: Argument) -> QuerySet[Unit]:
    units = Unit.objects.select_related("code", "placement__wording", "placement__chapter", "shortlist")
    return units.filter(index=index_id, pk=unit_id)


def next_unit(index: Index, expert: User, scope: Scope | None = None, *, audits: bool = True) -> Unit | None:
    """Lease the next unit to the expert. Asking again gives the same one, until it is decided or the lease ends.

    The unit's `leased_for_audit` says that its shortlist must stay hidden. A caller that cannot hide it passes
    `audits=False`, and is never given an audit.
    """
    scope = scope or Scope()
    # A sample of units that were picked by their topic or by hand would not be a random one.
    audits = audits and not (scope.topic or scope.recheck or scope.unit_ids is not None)
    # Filtered by index here, so that SQLite starts from the expert's few leases.
    leases = rows_of(Unit, "leased_to", [expert.pk], ("pk", "index", "leased_for_audit"))
    held = [(pk, for_audit) for pk, index_id, for_audit in leases if index_id == index.pk]
    for pk, for_audit in held:
        wanted = audits if for_audit else scope.order != Order.AUDIT
        askable = Q(stage=Stage.UNDECIDED) | _sent_back(expert) | second_answer_open_to(expert)
        if wanted and Unit.objects.filter(askable, _within(index, scope), pk=pk).exists() and _renew(pk, expert):
            return unit_to_show(index, pk)
    if held:
        release(index, expert)
    audit = audits and (scope.order == Order.AUDIT or _audit_is_due(index, expert))
    for candidates in _candidates(index, expert, scope, audit):
        while found := candidates.sample() if candidates.for_audit else _first(timezone.now(), candidates=candidates):
            for pk, stage, pending in found:
                unchanged = Unit.objects.filter(_free(timezone.now()), pk=pk, stage=stage, pending=pending)
                if _lease(unchanged, expert, candidates.for_audit):
                    return unit_to_show(index, pk)
    return None


def take(unit: Unit, expert: User, *, audit: bool = False) -> bool:
    """Lease a unit that the expert opened by its address. False if a colleague has it."""
    mine = unit.leased_to_id == expert.pk
    audit = audit or (mine and unit.leased_for_audit)
    if unit.stage not in OPEN:
        return True
    release(unit.index, expert)
    if taken := _lease(Unit.objects.filter(_free(timezone.now()), pk=unit.pk), expert, audit):
        unit.leased_to, unit.leased_for_audit = expert, audit
    return taken


def release(index: Index, expert: User) -> None:
    with transaction.atomic():
        # A locked row is being decided, which ends its lease anyway.
        held = Unit.objects.filter(leased_to=expert).select_for_update(no_key=True, skip_locked=True)
        ids = [pk for pk, index_id in held.values_list("pk", "index") if index_id == index.pk]
        Unit.objects.filter(pk__in=ids).update(leased_to=None, leased_for_audit=False)


def holds_spot_check(index: Index, expert: User) -> bool:
    return index.units.filter(leased_to=expert, leased_for_audit=True).exists()


@dataclass(frozen=True)
class _Candidates:
    """Free units that meet a condition, in an order."""

    condition: Q
    order: tuple[str, ...] = READING_ORDER
    for_audit: bool = False

    def rows(self, now: Any) -> QuerySet[Unit, tuple[int, int, int | None]]:
        units = Unit.objects.filter(self.condition, _free(now)).exclude(code__in=Code.objects.filter(arriving=True))
        return units.order_by(*self.order).values_list("pk", "stage", "pending")

    def sample(self) -> list[tuple[int, int, int | None]]:
        rows = self.rows(timezone.now())
        at = random.randrange(rows.count() or 1)
        return list(rows[at : at + 1])


@prepared
def _first(now: Argument, *, candidates: _Candidates) -> QuerySet[Unit, tuple[int, int, int | None]]:
    return candidates.rows(now)[:CANDIDATES]


def _candidates(index: Index, expert: User, scope: Scope, audit: bool) -> Iterator[_Candidates]:
    """The most urgent first."""
    within, in_index = _within(index, scope), Q(index=index.pk)
    shares = _shares(index, expert, scope)
    if audit:
        for share, _narrow in shares:
            yield _Candidates(within & share & in_index & Q(stage=Stage.UNDECIDED), for_audit=True)
        if scope.order == Order.AUDIT:
            return
    if urgent := _any_urgent(index.pk):
        # Whoever has the code, its second answers must come from someone else.
        yield _Candidates(within & second_answer_open_to(expert) & in_index)
    for share, narrow in shares:
        sent_back = within & share & _sent_back(expert) & in_index
        if urgent:
            yield _Candidates(sent_back & ~Q(recheck=Unit.Recheck.PARTIAL))
        undecided = within & share & Q(stage=Stage.UNDECIDED)
        if scope.order != Order.READING:
            # Naming the index on one table only tells the database which to start from: a code's few units, or
            # the shortlists in their order.
            start = in_index & Q(shortlist__isnull=False) if narrow else Q(shortlist__index=index.pk)
            measure = "confidence" if scope.order == Order.CONFIDENT else "priority"
            yield _Candidates(undecided & start, (f"-shortlist__{measure}",))
        yield _Candidates(undecided & in_index)
        if urgent:
            # What was ticked for a topic is in the index already, and has the least left to teach.
            yield _Candidates(sent_back)


@prepared
def _any_urgent(index_id: Argument) -> QuerySet[Unit, tuple[int]]:
    return Unit.objects.filter(index=index_id, stage__in=[Stage.SENT_BACK, Stage.DOUBLE_REVIEW]).values_list("pk")[:1]


def _shares(index: Index, expert: User, scope: Scope) -> list[tuple[Q, bool]]:
    """The expert's own codes, then those that are nobody's; each with whether it is a small part of the index."""
    if scope.code_id or scope.unit_ids is not None:
        return [(Q(), True)]
    assigned = rows_of(Assignment, "index", [index.pk], ("code", "expert"))
    own = sorted(code for code, assignee in assigned if assignee == expert.pk)
    unassigned = (~Q(code__in=sorted({code for code, _assignee in assigned})) if assigned else Q(), False)
    return [(Q(code__in=own), True), unassigned] if own else [unassigned]


def _within(index: Index, scope: Scope) -> Q:
    within = Q()
    if scope.code_id:
        within &= Q(code=scope.code_id)
    if scope.unit_ids is not None:
        # No unit has the id 0, and a prepared query cannot have an empty list.
        within &= Q(pk__in=list(scope.unit_ids) or [0])
    if scope.recheck:
        within &= Q(recheck=scope.recheck, stage=Stage.SENT_BACK)
    if scope.topic:
        within &= Q(shortlist__best__in=[t.key for t in (scope.topic, *tree_of(index).below(scope.topic))])
    return within


def _free(now: Any) -> Q:
    return Q(leased_to=None) | Q(leased_until__lt=now)


def _renew(pk: int, expert: User) -> bool:
    return bool(Unit.objects.filter(pk=pk, leased_to=expert).update(leased_until=timezone.now() + LEASE))


def _sent_back(expert: User) -> Q:
    return Q(stage=Stage.SENT_BACK) & ~Q(recheck=Unit.Recheck.SECOND_LOOK, decision__expert=expert)


def _lease(units: QuerySet[Unit], expert: User, audit: bool) -> bool:
    return bool(units.update(leased_to=expert, leased_until=timezone.now() + LEASE, leased_for_audit=audit))


def _audit_is_due(index: Index, expert: User) -> bool:
    """The timing is regular and the unit is random, so that a new expert never starts on a hidden shortlist."""
    if not (percent := ReviewSettings.of(index).audit_percent):
        return False
    between = round(100 / percent) - 1
    recent = _last_decisions(expert.pk, count=4 * between) if between else []
    at_desk = (Decision.Mode.DESK, Decision.Mode.AUDIT)
    modes = [mode for mode, index_id in recent if index_id == index.pk and mode in at_desk][:between]
    return len(modes) == between and Decision.Mode.AUDIT not in modes


@prepared
def _last_decisions(expert_id: Argument, *, count: int) -> QuerySet[Decision, tuple[str, int]]:
    return Decision.objects.filter(expert=expert_id).order_by("-pk").values_list("mode", "unit__index")[:count]
