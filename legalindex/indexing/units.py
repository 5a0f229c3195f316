"""Which units an index has."""

from collections.abc import Iterable

from django.db.models import QuerySet

from legalindex.indexing.models import Unit
from legalindex.indexing.parts import align_parts
from legalindex.indexing.texts import mark_if_reworded
from legalindex.legislation.models import Code, Import, Placement
from legalindex.topics.models import Index, IndexedCode

FILED_KINDS = (Placement.Kind.ARTICLE, Placement.Kind.ANNEX, Placement.Kind.SCHEDULE)


def units_of(index: Index) -> QuerySet[Unit]:
    """The live units, with all that is needed to show them."""
    return index.units.filter(live=True).select_related(
        "code", "placement__code", "placement__wording", "placement__chapter"
    )


def find_unit(index: Index, *, code: str, article: str | None, part: str = "") -> Unit | None:
    if article is None:
        return units_of(index).filter(code__key=code, article=None).first()
    edition = Code.objects.filter(key=code).values("edition")
    placement = Placement.objects.filter(edition__in=edition, key=article).values("article")
    return units_of(index).filter(article__in=placement, part=part).first()


def join_index(*, index: Index, code: Code, source: Import | None = None, also: Iterable[str] = ()) -> bool:
    """True if the code is new to the index. `also` gives the keys of preambles or recitals that are to be filed."""
    _, joined = IndexedCode.objects.get_or_create(index=index, code=code, defaults={"source": source})
    align_units(index=index, code=code, also=also)
    return joined


def align_units(*, index: Index, code: Code, also: Iterable[str] = ()) -> None:
    """Make a code's units follow its edition in force: add the new, retire the repealed, recheck the reworded.

    It also follows a step back, when an edition is reversed: call it before that edition's rows are deleted.
    """
    if index.unit == Index.UnitKind.CODE:
        _align_whole_code(index, code)
        return
    current = {p.article_id: p for p in code.placements.filter(current=True).order_by("position")}
    units = list(index.units.filter(code=code).exclude(article=None).select_related("decision").order_by("pk"))
    articles = [unit for unit in units if not unit.part]
    changed = []
    for unit in articles:
        before = (unit.live, unit.placement_id, unit.recheck)
        placement = current.get(unit.article_id or 0)
        unit.live = placement is not None
        if placement and placement.pk != unit.placement_id:
            unit.placement, unit.position = placement, placement.position
            mark_if_reworded(unit)
        if before != (unit.live, unit.placement_id, unit.recheck):
            changed.append(unit)
    Unit.objects.bulk_update(changed, ["live", "placement", "position", "recheck"], batch_size=200)
    with_parts = {unit.article_id for unit in units if unit.part}
    for unit in changed:
        if unit.article_id in with_parts:
            align_parts(unit)
    known, wanted = {unit.article_id for unit in articles}, set(also)
    Unit.objects.bulk_create(
        Unit(index_id=index.pk, code_id=code.pk, article_id=article, placement_id=p.pk, position=p.position)
        for article, p in current.items()
        if article not in known and (p.kind in FILED_KINDS or p.key in wanted)
    )


def _align_whole_code(index: Index, code: Code) -> None:
    unit, created = Unit.objects.get_or_create(index=index, code=code, article=None)
    if not created:
        unit.code = code
        unit.live = code.placements.filter(current=True).exists()
        mark_if_reworded(unit)
        unit.save(update_fields=["live", "recheck"])
