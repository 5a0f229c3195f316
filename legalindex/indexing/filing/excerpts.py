"""Provisions that are filed as they once stood, such as those that a judgment ruled on, and without their whole code.

Such a unit is pinned: later editions never change its text or retire it. All of this runs after `lock_codes`.
"""

from collections.abc import Collection

from legalindex.bulk import update_rows
from legalindex.indexing.filing.alignment import units_for
from legalindex.indexing.filing.parts import Span, named_paragraph, paragraph_unit
from legalindex.indexing.filing.pins import add_date, in_force, is_taken
from legalindex.indexing.filing.retraining import request_refresh
from legalindex.indexing.filing.texts import text_of
from legalindex.indexing.filing.writer import changing_units
from legalindex.indexing.models import ProvisionalFiling, Shortlist, Unit
from legalindex.legislation.memberships import withhold_public_codes
from legalindex.legislation.models import Code, IndexedCode, Placement
from legalindex.topics.models import Index


def excerpt_unit(*, index: Index, placement: Placement, paragraph: str = "", replacing: Unit | None = None) -> Unit:
    """The unit for this wording, or for its paragraph if it has one with that label. Asking again gives the same.

    In a code that is wholly in the index, the wording in force has its ordinary unit. `replacing` is an excerpt whose
    text has turned out to be the wrong one. It takes this text and keeps its decisions, to be checked again.
    """
    excerpts_only, current = _membership(index, placement.code).excerpts_only, in_force(placement)
    if current and current.key == placement.key:
        placement = current
    if current and not excerpts_only:
        article = units_for(index, [current])[placement.article_id]
        return (paragraph and paragraph_unit(article, paragraph)) or article
    text = placement.wording.text
    span = named_paragraph(text, paragraph) if paragraph else None
    if span and text[span.start : span.end].strip() == text.strip():
        span = None
    for known in index.units.filter(code=placement.code_id, article=placement.article_id, pinned=True):
        if _is_same(known, placement, span):
            if not known.live:
                _revive(index, known)
            return known
    unit = Unit(index=index, code_id=placement.code_id, article_id=placement.article_id, pinned=True)
    if replacing and replacing.article_id == placement.article_id:
        unit.pk = replacing.pk
    unit.placement, unit.position = placement, placement.position
    if span:
        unit.paragraph, unit.start, unit.end = span
    if not excerpts_only or is_taken(unit):
        add_date(unit)
    if unit.pk:
        with changing_units(index, [unit.pk]):
            unit.save(update_fields=["placement", "position", "paragraph", "start", "end", "as_of", "serial"])
            for guesses in (Shortlist, ProvisionalFiling):
                guesses.objects.filter(unit=unit).delete()
        unit.refresh_from_db()
    else:
        unit.save()
    request_refresh(unit)
    return unit


def whole_act_unit(*, index: Index, code: Code) -> Unit:
    """The unit for an act as a whole. Unless it is decided already, it is queued even if the act is repealed."""
    pinned = _membership(index, code).excerpts_only or code.repealed
    unit, created = index.units.get_or_create(code=code, article=None, defaults={"pinned": pinned})
    if created:
        request_refresh(unit)
    elif not unit.live and (unit.pinned or unit.decision_id is None):
        _revive(index, unit)
    return unit


def withdraw_excerpts(units: Collection[Unit]) -> None:
    """Take pinned units out of the queue and the index. They keep their history."""
    for index in Index.objects.filter(pk__in={unit.index_id for unit in units}).order_by("pk"):
        with changing_units(index, [unit.pk for unit in units if unit.index_id == index.pk]) as (_tree, locked):
            update_rows(Unit, ["live"], [(False, pk) for pk in locked])


def _revive(index: Index, unit: Unit) -> None:
    with changing_units(index, [unit.pk]):
        Unit.objects.filter(pk=unit.pk).update(live=True, pinned=True)
    unit.refresh_from_db()
    request_refresh(unit)


def _membership(index: Index, code: Code) -> IndexedCode:
    membership, joined = IndexedCode.objects.get_or_create(index=index, code=code, defaults={"excerpts_only": True})
    if joined:
        withhold_public_codes(index=index, code_ids=[code.pk])
    return membership


def _is_same(unit: Unit, placement: Placement, span: Span | None) -> bool:
    if span:
        return unit.paragraph == span.label and text_of(unit) == placement.wording.text[span.start : span.end]
    return not unit.paragraph and unit.placement is not None and unit.placement.wording_id == placement.wording_id
