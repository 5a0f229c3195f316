"""Makes an index's units follow the editions in force: adds the new, retires the repealed, rechecks the reworded."""

from collections.abc import Collection

from legalindex.bulk import in_batches, insert_rows, update_rows
from legalindex.indexing.models import IndexEntry, Origin, Shortlist, Unit
from legalindex.indexing.parts import align_parts
from legalindex.indexing.pins import make_way_for_whole_codes
from legalindex.indexing.texts import mark_if_reworded
from legalindex.indexing.units import FILED_KINDS
from legalindex.legislation.models import Code, Import, Placement
from legalindex.topics.models import Index, IndexedCode
from legalindex.topics.services import withhold_public_codes

_MOVED = ["live", "placement", "position", "recheck"]


def join_index(
    *, index: Index, code_ids: Collection[int], source: Import | None = None, excerpts_only: bool = False
) -> set[int]:
    """Returns the ids of the codes that were new to the index."""
    joining = set(code_ids) - set(index.indexed_codes.values_list("code", flat=True))
    IndexedCode.objects.bulk_create(
        IndexedCode(index=index, code_id=pk, source=source, excerpts_only=excerpts_only) for pk in sorted(joining)
    )
    withhold_public_codes(index=index, code_ids=joining)
    if not excerpts_only and (partial := _excerpted(index) & set(code_ids)):
        index.indexed_codes.filter(code__in=partial).update(excerpts_only=False)
        make_way_for_whole_codes(index, partial)
        joining |= partial
    align_units(index=index, code_ids=joining)
    return joining


def align_units(*, index: Index, code_ids: Collection[int]) -> None:
    """It also follows a step back, when an edition is reversed: call it before that edition's rows are deleted."""
    for batch in in_batches(sorted(set(code_ids) - _excerpted(index)), 200):
        _align_articles(index, batch)
        _align_whole_codes(index, batch)


def units_for(index: Index, placements: Collection[Placement]) -> dict[int, Unit]:
    """By article id. Whatever is filed becomes a unit, a preamble too."""
    articles = {placement.article_id: placement for placement in placements}
    units: dict[int, Unit] = {}
    for batch in in_batches(articles):
        found = index.units.filter(article__in=batch, part="").select_related("decision")
        units |= {unit.article_id or 0: unit for unit in found}
    for article, placement in articles.items():
        if article not in units:
            live = placement.current and not (placement.repealed or placement.code.repealed)
            units[article] = index.units.create(
                code_id=placement.code_id,
                article_id=article,
                placement=placement,
                position=placement.position,
                live=live,
            )
        elif units[article].placement_id == placement.pk:
            units[article].placement = placement
    return units


def _excerpted(index: Index) -> set[int]:
    return set(index.indexed_codes.filter(excerpts_only=True).values_list("code", flat=True))


def _align_articles(index: Index, code_ids: Collection[int]) -> None:
    in_force = Placement.objects.filter(code__in=code_ids, current=True, repealed=False, code__repealed=False)
    units = list(index.units.filter(code__in=code_ids).exclude(article=None).select_related("decision", "placement"))
    units = [unit for unit in units if not unit.pinned]
    current = {placement.article_id: placement for placement in in_force} if units else {}
    changed, reworded = [], []
    for unit in (unit for unit in units if not unit.part):
        before = (unit.live, unit.placement_id, unit.recheck)
        placement = current.get(unit.article_id or 0)
        unit.live = placement is not None
        if placement and unit.placement and placement.pk != unit.placement_id:
            if placement.wording_id != unit.placement.wording_id:
                reworded.append(unit.pk)
            unit.placement, unit.position = placement, placement.position
            mark_if_reworded(unit)
        if before != (unit.live, unit.placement_id, unit.recheck):
            changed.append(unit)
    update_rows(Unit, _MOVED, [(u.live, u.placement_id, u.position, str(u.recheck), u.pk) for u in changed])
    for batch in in_batches(reworded):
        # What the machine made of the old wording says nothing of the new.
        Shortlist.objects.filter(unit__in=batch).delete()
        IndexEntry.objects.filter(unit__in=batch, origin=Origin.MACHINE).delete()
    with_parts = {unit.article_id for unit in units if unit.part}
    for unit in changed:
        if unit.article_id in with_parts:
            align_parts(unit)
    if index.unit == Index.UnitKind.ARTICLE:
        known = {unit.article_id for unit in units if not unit.part}
        wanted = in_force.filter(kind__in=FILED_KINDS).order_by("code", "position")
        rows = wanted.values_list("article", "code", "pk", "position")
        names = ["index", "article", "code", "placement", "position"]
        insert_rows(Unit, names, [(index.pk, *row) for row in rows if row[0] not in known])


def _align_whole_codes(index: Index, code_ids: Collection[int]) -> None:
    units = list(index.units.filter(code__in=code_ids, article=None).select_related("code", "decision"))
    for unit in (unit for unit in units if not unit.pinned):
        unit.live = not unit.code.repealed
        mark_if_reworded(unit)
    update_rows(Unit, ["live", "recheck"], [(unit.live, str(unit.recheck), unit.pk) for unit in units])
    if index.unit == Index.UnitKind.CODE:
        lacking = Code.objects.filter(pk__in=set(code_ids) - {unit.code_id for unit in units}).order_by("pk")
        rows = [(index.pk, pk, not repealed) for pk, repealed in lacking.values_list("pk", "repealed")]
        insert_rows(Unit, ["index", "code", "live"], rows)
