"""The locks that keep changes to filings apart on PostgreSQL. On SQLite the transaction alone does that.

Every transaction takes them in this order, so that none can deadlock:

1. the library (`lock_library`), for an import, a reversal, or any other change to codes;
2. the tree of each index concerned: alone to edit it (`editing_tree`), and otherwise shared (`hold_tree`);
3. units, in the order of their ids and all in one statement (this module);
4. whatever else it writes, such as codes, shortlists and jobs.

So experts wait for each other only on the same unit, and for an import only in the codes that it changes.
"""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db import connection
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from legalindex.hints import listed, numbers
from legalindex.indexing.models import Unit
from legalindex.legislation.models import IndexedCode
from legalindex.prepared import Argument, prepared
from legalindex.topics.locks import hold_tree
from legalindex.topics.models import Index


def lock_units(unit_ids: Collection[int], *, missing_ok: bool = False) -> dict[int, Unit]:
    """The units as they are now, by id. Refuses if one has gone since the caller read it."""
    units = {unit.pk: unit for unit in _locking(unit_ids)}
    if len(units) < len(set(unit_ids)) and not missing_ok:
        raise ValidationError(_("This has just been removed from the index. Nothing was saved."))
    return units


@prepared
def _locking(unit_ids: Argument) -> QuerySet[Unit]:
    there = Unit.objects.filter(pk__in=unit_ids, code__arriving=False)
    return there.order_by("pk").select_for_update(no_key=True, of=["self"])


def lock_codes(code_ids: Collection[int], *, joining: Index | None = None) -> None:
    """Keep everyone else off these codes' units, in every index. `joining` is an index that they are about to join."""
    having = IndexedCode.objects.filter(code__in=listed(code_ids)).values("index")
    for index in sorted({*Index.objects.filter(pk__in=having), *filter(None, [joining])}, key=lambda each: each.pk):
        hold_tree(index)
    if connection.vendor == "postgresql":
        units = Unit.objects.filter(code__in=listed(code_ids))
        locking = units.order_by("pk").select_for_update().values_list("pk")
        # While the statement waited for an article, an expert may have split it into units that it did not see.
        while len(locking.all()) < units.count():
            pass


def keep_units(index: Index, unit_ids: Collection[int]) -> set[int]:
    """Keep these units from being deleted before the commit, without holding up a decision. Gives those that exist."""
    hold_tree(index)
    if not unit_ids:
        return set()
    lock = "FOR KEY SHARE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT id FROM indexing_unit WHERE id IN ({numbers(unit_ids)}) ORDER BY id {lock}")
        return {pk for (pk,) in cursor.fetchall()}
