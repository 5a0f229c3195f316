"""How pinned units keep addresses of their own beside a code's ordinary units, and stay with their text."""

from collections.abc import Collection

from legalindex.bulk import update_rows
from legalindex.indexing.filing.parts import named_paragraph
from legalindex.indexing.filing.texts import text_of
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


def follow_unchanged_texts(index: Index, code_ids: Collection[int]) -> list[int]:
    """An excerpt whose very text is in the edition in force moves there, so that it is not taken for replaced law.

    One in a reversed edition moves to any other that has its text. Returns the ids of those that moved.
    """
    behind = index.units.filter(code__in=code_ids, pinned=True, placement__current=False)
    moved = []
    for unit in behind.select_related("placement__edition", "placement__wording"):
        assert unit.placement
        places = Placement.objects.filter(article=unit.article_id, key=unit.placement.key, edition__reversed=False)
        if not unit.placement.edition.reversed:
            places = places.filter(current=True)
        for placement in places.filter(repealed=False).select_related("wording").order_by("-current", "-pk"):
            if span := _same_text_at(unit, placement):
                moved.append((placement.pk, placement.position, *span, unit.pk))
                break
    update_rows(Unit, ["placement", "position", "start", "end"], moved)
    return [pk for *_place, pk in moved]


def _same_text_at(unit: Unit, placement: Placement) -> tuple[int | None, int | None] | None:
    assert unit.placement
    if placement.wording_id == unit.placement.wording_id:
        return unit.start, unit.end
    # The article that was supplied in part may have gained other paragraphs.
    text = placement.wording.text
    span = named_paragraph(text, unit.paragraph) if unit.paragraph and unit.placement.edition.partial else None
    return (span.start, span.end) if span and text[span.start : span.end] == text_of(unit) else None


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
