"""What to ask next."""

from django.db.models import Q, QuerySet

from legalindex.indexing.models import Shortlist, Unit
from legalindex.indexing.units import units_of
from legalindex.topics.models import Index


def open_units(index: Index) -> QuerySet[Unit]:
    """Units that wait for an expert: the undecided, and those sent back."""
    return units_of(index).filter(Q(decision=None) | ~Q(recheck=""))


def next_unit(index: Index) -> Unit | None:
    """The unit that the model would learn most from; before there is a model, the first in reading order."""
    waiting = Shortlist.objects.filter(Q(unit__decision=None) | ~Q(unit__recheck=""), index=index, unit__live=True)
    best = waiting.order_by("-priority").values_list("unit", flat=True).first()
    return units_of(index).get(pk=best) if best else open_units(index).order_by("pk").first()
