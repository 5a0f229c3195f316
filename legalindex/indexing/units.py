"""Which units an index has, and what they say."""

from collections.abc import Iterable

from django.db.models import QuerySet

from legalindex.indexing.models import Unit
from legalindex.legislation.models import Code, Import, Placement
from legalindex.legislation.queries import placements_in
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


def text_of(unit: Unit) -> str:
    if unit.placement:
        return unit.placement.wording.text
    wordings = placements_in(unit.code.edition_id).values_list("wording__heading", "wording__text")
    return "\n".join(line for wording in wordings for line in wording if line)


def join_index(*, index: Index, code: Code, source: Import | None = None, also: Iterable[str] = ()) -> bool:
    """True if the code is new to the index. `also` gives the keys of preambles or recitals that are to be filed."""
    _, joined = IndexedCode.objects.get_or_create(index=index, code=code, defaults={"source": source})
    align_units(index=index, code=code, also=also)
    return joined


def align_units(*, index: Index, code: Code, also: Iterable[str] = ()) -> None:
    """Make a code's units follow its edition in force: add the new, retire the repealed, recheck the reworded."""
    if index.unit == Index.UnitKind.CODE:
        Unit.objects.get_or_create(index=index, code=code, article=None)
        return
    placements = code.placements.filter(current=True).order_by("position")
    current = {placement.article_id: placement for placement in placements}
    units = list(index.units.filter(code=code).exclude(article=None).select_related("decision"))
    changed = []
    for unit in units:
        before = (unit.live, unit.placement_id, unit.recheck)
        placement = current.get(unit.article_id or 0)
        unit.live = placement is not None
        if placement and placement.pk != unit.placement_id:
            unit.placement_id = placement.pk
            if unit.decision and unit.decision.wording_id != placement.wording_id:
                unit.recheck = Unit.Recheck.AMENDED
        if before != (unit.live, unit.placement_id, unit.recheck):
            changed.append(unit)
    Unit.objects.bulk_update(changed, ["live", "placement", "recheck"], batch_size=200)
    known, wanted = {unit.article_id for unit in units}, set(also)
    Unit.objects.bulk_create(
        Unit(index_id=index.pk, code_id=code.pk, article_id=article, placement_id=placement.pk)
        for article, placement in current.items()
        if article not in known and (placement.kind in FILED_KINDS or placement.key in wanted)
    )
