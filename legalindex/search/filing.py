"""The units through which an expert files what a search has found."""

from collections import defaultdict
from collections.abc import Sequence

from legalindex.indexing.models import Unit
from legalindex.search.queries import Result
from legalindex.topics.models import Index


def units_of(index: Index, results: Sequence[Result]) -> dict[int, Unit]:
    """By placement id: the article, its whole code, or the paragraph of a split article in which the passage begins."""
    units = Unit.objects.filter(live=True).exclude(stage=Unit.Stage.OUT).select_related("code", "placement")
    if index.unit == Index.UnitKind.CODE:
        codes = {result.placement.code_id for result in results}
        by_code = {unit.code_id: unit for unit in units.filter(index=index, code__in=codes, article=None)}
        return {
            each.placement.pk: by_code[each.placement.code_id] for each in results if each.placement.code_id in by_code
        }
    parts = defaultdict(list)
    for unit in units.filter(placement__in=[result.placement for result in results]).order_by("start", "pk"):
        # Not in the query, where a condition on the index would lead SQLite to read all of that index's units.
        if unit.index_id == index.pk:
            parts[unit.placement_id].append(unit)
    found = {}
    for result in results:
        reaching = (unit for unit in parts[result.placement.pk] if unit.end is None or unit.end > result.excerpt.start)
        if chosen := next(reaching, None):
            found[result.placement.pk] = chosen
    return found
