"""How pinned units keep addresses of their own beside a code's ordinary units."""

from legalindex.indexing.models import Unit
from legalindex.legislation.models import Placement
from legalindex.topics.models import Index


def make_way_for_whole_codes(index: Index, code_ids: set[int]) -> None:
    """Before codes with excerpts join in full: those in force become ordinary units, and the others get a date."""
    for unit in index.units.filter(code__in=code_ids, pinned=True).select_related("code", "placement__edition"):
        if unit.placement is None:
            unit.pinned = unit.code.repealed
        elif unit.as_of:
            continue
        elif current := in_force(unit.placement):
            unit.placement, unit.position, unit.pinned = current, current.position, False
        else:
            add_date(unit)
        unit.save(update_fields=["placement", "position", "pinned", "as_of", "serial"])


def in_force(placement: Placement) -> Placement | None:
    """Where this very wording stands today, if it is still law."""
    return Placement.objects.filter(
        wording=placement.wording_id, current=True, repealed=False, code__repealed=False
    ).first()


def is_taken(unit: Unit) -> bool:
    """Whether another unit has this one's address, or is the same part of the same article."""
    assert unit.placement
    rivals = Unit.objects.filter(index=unit.index_id, code=unit.code_id, **unit.part._asdict()).exclude(pk=unit.pk)
    return rivals.filter(article=unit.article_id).exists() or rivals.filter(placement__key=unit.placement.key).exists()


def add_date(unit: Unit) -> None:
    assert unit.placement
    unit.as_of = unit.placement.edition.in_force_from
    if is_taken(unit):
        # Two editions of one day.
        unit.serial = unit.placement.pk
