"""Asking for a second look. The units go to the front of the queue, and keep their topics until they are decided."""

from django.db.models import QuerySet

from legalindex.accounts.models import User
from legalindex.bulk import insert_rows
from legalindex.hints import listed
from legalindex.indexing.filing.retraining import request_training
from legalindex.indexing.filing.writer import changing_units
from legalindex.indexing.models import SecondLook, Unit
from legalindex.topics.models import Index


def send_back(*, index: Index, units: QuerySet[Unit], by: User | None) -> int:
    """Ask for a second look at those of these units that are decided. Returns for how many that is news.

    A unit that is in the queue for another reason gets the request too, in case that reason is taken back.
    """
    decided = units.filter(live=True, decision__isnull=False, code__arriving=False)
    decided = decided.exclude(recheck=Unit.Recheck.SECOND_LOOK)
    with changing_units(index, list(decided.values_list("pk", flat=True))) as (_tree, locked):
        # Asked again, since a colleague may have decided before the units were locked.
        wanted = decided.filter(pk__in=listed(locked)).values_list("pk", flat=True)
        rows = [(pk, locked[pk].latest_decision_id, by and by.pk) for pk in wanted]
        requests = insert_rows(SecondLook, ["unit", "asked_after", "made_by"], rows)
        if requests:
            request_training(index)
    return len(requests)


def ask_second_look(*, index: Index, expert: User, by: User | None) -> int:
    """Send back every unit on which this person's decision stands. Returns how many."""
    return send_back(index=index, units=index.units.filter(decision__expert=expert), by=by)
