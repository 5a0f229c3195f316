"""Sending decided units back to the front of the queue. They keep their topics until they are decided again."""

from django.db import transaction
from django.db.models import QuerySet

from legalindex.accounts.models import User
from legalindex.indexing.models import Unit
from legalindex.indexing.retraining import request_training
from legalindex.topics.models import Index


def send_back(*, units: QuerySet[Unit]) -> int:
    """Ask for a second look at those of these units that are settled. Returns how many."""
    settled = Unit.objects.filter(pk__in=units.values("pk"), stage=Unit.Stage.SETTLED)
    with transaction.atomic():
        touched = lock_in_order(settled)
        sent = settled.update(recheck=Unit.Recheck.SECOND_LOOK)
        for index in Index.objects.filter(pk__in=touched):
            request_training(index)
    return sent


def lock_in_order(units: QuerySet[Unit]) -> set[int]:
    """Before a statement that touches many units in no set order, which could deadlock with an expert's batch.

    Returns the ids of their indexes.
    """
    return set(units.order_by("pk").select_for_update(no_key=True).values_list("index", flat=True))


def ask_second_look(*, expert: User, index: Index | None = None) -> int:
    """Send back every unit on which this person's decision stands, in one index or in all. Returns how many."""
    return send_back(units=(index.units if index else Unit.objects).filter(decision__expert=expert))
