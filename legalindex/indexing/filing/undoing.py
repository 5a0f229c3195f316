"""Taking decisions back, and the one rule of which may be taken back."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.formats import date_format
from django.utils.timezone import localtime
from django.utils.translation import gettext as _

from legalindex.accounts.models import User
from legalindex.hints import listed
from legalindex.indexing.filing.facts import decisions_in_effect
from legalindex.indexing.filing.retraining import request_refreshes
from legalindex.indexing.filing.writer import changing_units
from legalindex.indexing.models import Decision, Origin
from legalindex.topics.models import Index

OBSTACLES_NAMED = 3


def undo_decision(*, decision: Decision, expert: User) -> None:
    """Take a decision back, so that things stand as if it had not been made. Undoing twice is undoing once."""
    _undo(decision.unit.index, [decision], expert)


def undo_batch(*, index: Index, batch: UUID, expert: User) -> list[Decision]:
    """All or none. Returns the decisions that it took back, without those that were undone already."""
    return _undo(index, list(expert.decisions.filter(batch=batch, unit__index=index)), expert)


def undo_obstacles(decisions: Collection[Decision]) -> dict[int, str]:
    """By id, why some of these decisions cannot be undone: only an expert's latest answer on a unit can be."""
    answers = decisions_in_effect().filter(unit__in=listed({each.unit_id for each in decisions}), origin=Origin.EXPERT)
    answers_on: defaultdict[int, list[Decision]] = defaultdict(list)
    for answer in answers.select_related("expert").defer("shortlist").order_by("pk"):
        answers_on[answer.unit_id].append(answer)
    obstacles = {}
    for decision in decisions:
        in_effect = answers_on[decision.unit_id]
        if decision in in_effect and (obstacle := _obstacle(decision, in_effect[-1])):
            obstacles[decision.pk] = obstacle
    return obstacles


def is_final(decision: Decision) -> bool:
    """A second answer in double review reveals the first, so it could never be given blindly again."""
    return decision.first_answer_id is not None


def _obstacle(decision: Decision, latest: Decision) -> str:
    if latest != decision:
        when = date_format(localtime(latest.made_at), "DATETIME_FORMAT")
        obstacle = _("%(unit)s has been decided again since, by %(expert)s on %(date)s.")
        return obstacle % {"unit": decision.unit, "expert": latest.expert, "date": when}
    if is_final(decision):
        return _("Your answer on %s was the second in double review, and has revealed the first.") % decision.unit
    return ""


def _undo(index: Index, decisions: Sequence[Decision], expert: User) -> list[Decision]:
    with changing_units(index, [decision.unit_id for decision in decisions]) as (_tree, units):
        if obstacles := list(undo_obstacles(decisions).values()):
            if more := obstacles[OBSTACLES_NAMED:]:
                obstacles[OBSTACLES_NAMED:] = [_("Further decisions that cannot be undone: %d.") % len(more)]
            raise ValidationError([*obstacles, _("Nothing was undone.")])
        left = list(decisions_in_effect().filter(pk__in=[decision.pk for decision in decisions]).order_by("pk"))
        Decision.objects.bulk_create(Decision(unit_id=each.unit_id, expert=expert, undoes=each) for each in left)
    request_refreshes(units.values())
    return left
